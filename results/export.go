package results

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"aspectmill/schemas"
)

// Export writes a table as "jsonl", "csv" or "arrow".
func (r *Run) Export(ctx context.Context, w io.Writer, table, format string) error {
	if _, ok := r.Tables[table]; !ok {
		names := strings.Join(slices.Sorted(maps.Keys(r.Tables)), ", ")
		return schemas.InputError{Err: fmt.Errorf("there is no table %q; choose from %s", table, names)}
	}
	out, err := newExporter(w, format)
	if err != nil {
		return err
	}
	for record, err := range r.records(ctx, table) {
		if err == nil {
			err = out.write(record)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// exporter writes the batches of one table.
type exporter struct {
	*bufio.Writer
	encode  func(w *bufio.Writer, record arrow.Record, header bool) error
	started bool
}

func newExporter(w io.Writer, format string) (*exporter, error) {
	encode, ok := map[string]func(*bufio.Writer, arrow.Record, bool) error{"jsonl": writeJSON, "csv": writeCSV, "arrow": arrowEncoder()}[format]
	if !ok {
		return nil, schemas.InputError{Err: fmt.Errorf("there is no format %q; choose jsonl, csv or arrow", format)}
	}
	return &exporter{Writer: bufio.NewWriterSize(w, 1<<16), encode: encode}, nil
}

func (e *exporter) write(record arrow.Record) error {
	first := !e.started
	e.started = true
	return e.encode(e.Writer, record, first)
}

// arrowEncoder writes an Arrow IPC stream, which the end of the output ends.
func arrowEncoder() func(*bufio.Writer, arrow.Record, bool) error {
	var stream *ipc.Writer
	return func(w *bufio.Writer, record arrow.Record, first bool) error {
		if first {
			stream = ipc.NewWriter(w, ipc.WithSchema(record.Schema()))
		}
		return stream.Write(record)
	}
}

// ExportFile writes one of the run's files, such as report.html.
func (r *Run) ExportFile(ctx context.Context, w io.Writer, name string) error {
	if !fs.ValidPath(name) {
		return schemas.InputError{Err: fmt.Errorf("%q is not the name of a run's file, such as %s", name, schemas.ReportKey)}
	}
	data, err := r.File(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return schemas.InputError{Err: err}
	} else if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

func writeJSON(w *bufio.Writer, record arrow.Record, _ bool) error {
	names := make([][]byte, record.NumCols())
	for c := range names {
		names[c] = append(appendJSON([]byte{"{,"[min(c, 1)]}, record.ColumnName(c)), ':')
	}
	var line []byte
	for row := range int(record.NumRows()) {
		line = line[:0]
		for c, column := range record.Columns() {
			line = appendJSON(append(line, names[c]...), cell(column, row))
		}
		if _, err := w.Write(append(line, '}', '\n')); err != nil {
			return err
		}
	}
	return nil
}

func writeCSV(w *bufio.Writer, record arrow.Record, header bool) error {
	out := csv.NewWriter(w)
	cells := make([]string, record.NumCols())
	if header {
		for c := range cells {
			cells[c] = spreadsheetText(record.ColumnName(c))
		}
		_ = out.Write(cells) // out.Error reports it
	}
	for row := range int(record.NumRows()) {
		for c, column := range record.Columns() {
			switch value := cell(column, row).(type) {
			case nil:
				cells[c] = ""
			case string:
				cells[c] = spreadsheetText(value)
			default:
				cells[c] = string(appendJSON(nil, value))
			}
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

// spreadsheetText keeps a spreadsheet from taking text for a formula.
func spreadsheetText(s string) string {
	if trimmed := strings.TrimLeft(s, " \t\r\n"); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") || strings.IndexAny(s, "\t\r") == 0 {
		return "'" + s
	}
	return s
}

func cell(column arrow.Array, row int) any {
	if times, ok := column.(*array.Timestamp); ok && column.IsValid(row) {
		return time.UnixMicro(int64(times.Value(row))).UTC().Format(time.RFC3339Nano)
	}
	return column.GetOneForMarshal(row)
}

func appendJSON(line []byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil { // NaN, which JSON lacks
		return append(line, "null"...)
	}
	return append(line, encoded...)
}
