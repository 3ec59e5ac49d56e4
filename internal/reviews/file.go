package reviews

import (
	"iter"
	"os"
)

// ReadFile yields the reviews of a local file, and passes over its rejected rows. An error ends it.
func ReadFile(path string) iter.Seq2[Review, error] {
	return func(yield func(Review, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(Review{}, err)
			return
		}
		defer func() { _ = file.Close() }() // only read
		reader, err := Open(path, file, Options{})
		if err != nil {
			yield(Review{}, err)
			return
		}
		defer func() { _ = reader.Close() }()
		for row, err := range reader.Rows() {
			if err != nil {
				yield(Review{}, err)
				return
			}
			if row.Reject == nil && !yield(row.Review, nil) {
				return
			}
		}
	}
}
