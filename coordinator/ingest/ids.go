package ingest

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadIDs reads a file with an id on each line, perhaps under the header "review_id" or "user_id".
func ReadIDs(path string) (ids []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	reader := csv.NewReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	reader.FieldsPerRecord = 1
	lines, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; put one id on each line, in double quotes if it has a comma", path, err)
	}
	for i, line := range lines {
		if id := strings.TrimSpace(line[0]); id != "" && (i > 0 || !strings.EqualFold(id, "review_id") && !strings.EqualFold(id, "user_id")) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
