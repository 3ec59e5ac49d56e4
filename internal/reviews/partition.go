package reviews

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// partition is a column whose value is in the name of a folder, as Hive and Spark write it: item_id=P1/part-0.parquet.
type partition struct {
	name, value string
	ofDump      bool // the whole corpus is in this folder
}

// partitionsOf returns the partitions in a file's path, but for those that the file has a column of its own for.
func partitionsOf(file string, columns, dumpFolders []string) (all []partition) {
	found := map[string]partition{}
	for _, folder := range slices.Backward(strings.Split(path.Dir(filepath.ToSlash(file)), "/")) {
		name, value, named := strings.Cut(folder, "=")
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = strings.TrimPrefix(unescaped, "__HIVE_DEFAULT_PARTITION__") // a null
		}
		if _, again := found[fold(name)]; named && name != "" && !again && find(columns, name) == absent {
			p := partition{name, strings.ToValidUTF8(value, "\uFFFD"), slices.Contains(dumpFolders, folder)}
			all, found[fold(name)] = append(all, p), p
		}
	}
	if year, month, day := found["year"], found["month"], found["day"]; year.value != "" && month.value != "" && day.value != "" && find(columns, "date") == absent {
		all = append(all, partition{"date", year.value + "-" + month.value + "-" + day.value, day.ofDump})
	}
	return all
}
