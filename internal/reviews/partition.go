package reviews

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// partition is a column whose value is in the name of a folder, as Hive and Spark write it: item_id=P1/part-0.parquet.
type partition struct{ name, value string }

// partitionsOf returns the partitions in a file's path, but for those that the file has a column of its own for.
func partitionsOf(file string, columns []string) (all []partition) {
	values := map[string]string{}
	for _, folder := range slices.Backward(strings.Split(path.Dir(filepath.ToSlash(file)), "/")) {
		name, value, found := strings.Cut(folder, "=")
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = strings.TrimPrefix(unescaped, "__HIVE_DEFAULT_PARTITION__") // a null
		}
		if _, again := values[fold(name)]; found && name != "" && !again && find(columns, name) == absent {
			all, values[fold(name)] = append(all, partition{name, strings.ToValidUTF8(value, "\uFFFD")}), value
		}
	}
	if year, month, day := values["year"], values["month"], values["day"]; year != "" && month != "" && day != "" && find(columns, "date") == absent {
		all = append(all, partition{"date", strings.ToValidUTF8(year+"-"+month+"-"+day, "")})
	}
	return all
}
