package main

import (
	"encoding/csv"
	"fmt"
	"strings"

	"aspectmill/internal/reviews"
)

// columnFlag is --column. It differs from pflag's map in that the text may be given more than once.
type columnFlag struct{ options *reviews.Options }

func (columnFlag) Type() string   { return "stringToString" }
func (columnFlag) String() string { return "" }

func (f columnFlag) Set(typed string) error {
	pairs := []string{typed}
	if strings.Count(typed, "=") > 1 { // as in text=Body,time=Day
		var err error
		if pairs, err = csv.NewReader(strings.NewReader(typed)).Read(); err != nil {
			return err
		}
	}
	for _, pair := range pairs {
		if len(pairs) == 1 {
			pair = strings.Trim(pair, `"`)
		}
		role, name, found := strings.Cut(pair, "=")
		if !found {
			return fmt.Errorf("write %q as role=name", pair)
		}
		switch first, again := f.options.Columns[role]; {
		case f.options.Columns == nil:
			f.options.Columns = map[string]string{role: name}
		case !again, first == name:
			f.options.Columns[role] = name
		case role == reviews.Text.String():
			f.options.MoreText = append(f.options.MoreText, name)
		default:
			return fmt.Errorf("the %s is already %q; only the text can have several columns", role, first)
		}
	}
	return nil
}
