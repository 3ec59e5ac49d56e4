package ingest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"aspectmill/internal/platform/store"
)

// lakeLog matches the log of a table whose folder also keeps the rows that were deleted or replaced.
var lakeLog = regexp.MustCompile(`^(.*/)?(_delta_log/|\.hoodie/|metadata/[^/]*\.metadata\.json)`)

// lakeLogFolders are where, under a table's root, lakeLog may match.
var lakeLogFolders = []string{"_delta_log", ".hoodie", "metadata"}

// refuseLakeTable returns an error if a path is part of such a log.
func refuseLakeTable(file string) error {
	match := lakeLog.FindStringSubmatch(file)
	if match == nil {
		return nil
	}
	format := map[byte]string{'_': "a Delta", '.': "a Hudi", 'm': "an Iceberg"}[match[2][0]]
	return fmt.Errorf("%s is %s table, whose files also hold deleted and replaced rows: export its live rows as Parquet, and name those", match[1], format)
}

// tableRoot returns the folder that would have the log, if a folder held a table's data files.
func tableRoot(folder string) string {
	for strings.Contains(path.Base(folder), "=") {
		folder = folder[:max(strings.LastIndexByte(folder, '/'), 0)]
	}
	return strings.TrimSuffix(folder, "/data")
}

// refuseLakeTableAt looks for a log under an s3:// prefix. Keys that open only the data may not list it.
func refuseLakeTableAt(ctx context.Context, root string) error {
	bucket, err := store.Open(root)
	if err != nil {
		return err
	}
	for _, folder := range lakeLogFolders {
		for object, err := range bucket.List(ctx, folder+"/") {
			if errors.Is(err, store.ErrUnavailable) {
				return err
			}
			if err := refuseLakeTable(root + "/" + object.Key); err != nil {
				return err
			}
		}
	}
	return nil
}
