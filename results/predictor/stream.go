package predictor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"aspectmill/internal/reviews"
	"aspectmill/schemas"
)

// Stream reads pairs of a user and an item, in any format that reviews may have, and writes a prediction for each
// as a line of JSON, in order. A row that cannot be read stops it, since skipping one would shift all that follow.
func (p *Predictor) Stream(ctx context.Context, name string, in io.Reader, options reviews.Options, out io.Writer) (err error) {
	options.Require = []reviews.Role{reviews.User, reviews.Item}
	rows, err := reviews.Open(name, withHeader(in, options), options)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	defer func() { err = errors.Join(err, buffered.Flush(), rows.Close()) }()
	encoder := json.NewEncoder(buffered)
	for row, err := range rows.Rows() {
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		if row.Reject != nil {
			return schemas.InputError{Err: fmt.Errorf("%s, line %d: %s", name, row.Reject.Line, row.Reject.Reason)}
		}
		prediction, err := p.Predict(ctx, row.UserID, row.ItemID)
		if err != nil {
			return err
		}
		if err := encoder.Encode(prediction); err != nil {
			return err
		}
	}
	return nil
}

// withHeader names the columns of bare "user,item" rows: two on the first line, neither with a name that is known.
func withHeader(in io.Reader, options reviews.Options) io.Reader {
	buffered := bufio.NewReader(in)
	start, _ := buffered.Peek(buffered.Size()) // an error comes again with the first read
	first, _, _ := bytes.Cut(start, []byte("\n"))
	if len(options.Columns) > 0 || bytes.Count(first, []byte(",")) != 1 || bytes.ContainsAny(first, "\x00{[\uFFFD") {
		return buffered
	}
	for _, role := range []reviews.Role{reviews.User, reviews.Item, reviews.Text, reviews.ID, reviews.Rating} {
		if header, err := reviews.Open("", bytes.NewReader(first), reviews.Options{Require: []reviews.Role{role}}); err == nil && header.Close() == nil {
			return buffered
		}
	}
	return io.MultiReader(strings.NewReader("user_id,item_id\n"), buffered)
}
