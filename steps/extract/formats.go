package extract

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"

	"github.com/apache/arrow/go/v17/arrow/ipc"

	"aspectmill/internal/platform/columnar"
	"aspectmill/schemas"
)

// Formats says how reviews come in and pairs go out. The zero value is plain lines in, and JSON lines out.
type Formats struct {
	JSONIn   bool // each line is a JSON string, so a review may hold line breaks
	ArrowOut bool
}

func (f Formats) text(line []byte) (text string, err error) {
	if !f.JSONIn || len(line) == 0 {
		return string(line), nil
	}
	err = json.Unmarshal(line, &text)
	return text, err
}

func (f Formats) writer(out io.Writer) func([]schemas.Pair) error {
	if f.ArrowOut {
		stream := ipc.NewWriter(out, ipc.WithSchema(columnar.Schema(reflect.TypeFor[schemas.Pair]())))
		return func(pairs []schemas.Pair) error { return stream.Write(columnar.Record(pairs)) }
	}
	return func(pairs []schemas.Pair) error {
		var lines bytes.Buffer
		encoder := json.NewEncoder(&lines)
		for _, pair := range pairs {
			if err := encoder.Encode(pair); err != nil {
				return err
			}
		}
		_, err := lines.WriteTo(out)
		return err
	}
}
