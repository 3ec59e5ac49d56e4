package ingest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aspectmill/internal/store"
	"aspectmill/schemas"
)

// File is one input.
type File struct {
	Name  string
	Stamp string // changes when the content does; empty for what can be read only once
	Open  func(context.Context) (io.ReadCloser, error)
}

// dataExtensions are those of the files taken from a folder, so that its README is not mined.
var dataExtensions = []string{
	"", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".tab", ".txt", ".gz", ".zst", ".zstd",
	".parquet", ".arrow", ".arrows", ".feather", ".ipc", ".xlsx",
}

// Find expands each input, which is a file, a folder, a glob, an s3:// object or prefix, or "-".
// It leaves out what aspectmill wrote in the output.
func Find(ctx context.Context, inputs []string, stdin io.Reader, out store.Store) ([]File, error) {
	var files []File
	seen := map[string]bool{}
	for _, input := range inputs {
		found, err := find(ctx, input, stdin, out)
		if err == nil && len(found) == 0 {
			err = fmt.Errorf("%s: no such file, or no data file in it", input)
		}
		if err != nil {
			return nil, schemas.InputError{Err: err}
		}
		for _, file := range found {
			if !seen[file.Name] {
				seen[file.Name], files = true, append(files, file)
			}
		}
	}
	return files, nil
}

func find(ctx context.Context, input string, stdin io.Reader, out store.Store) ([]File, error) {
	if input == "-" {
		return []File{{Name: "stdin", Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(stdin), nil }}}, nil
	}
	if store.IsS3(input) {
		return findInBucket(ctx, input, out)
	}
	paths := []string{input}
	if _, err := os.Stat(input); err != nil {
		if paths, err = filepath.Glob(input); err != nil {
			return nil, fmt.Errorf("%s: %w", input, err)
		}
	}
	var files []File
	for _, path := range paths {
		found, err := findLocal(ctx, filepath.Clean(path), out)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func findLocal(ctx context.Context, name string, out store.Store) ([]File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []File{localFile(name, info)}, nil
	}
	folder, err := store.Open(name)
	if err != nil {
		return nil, err
	}
	var files []File
	err = eachDataFile(ctx, folder, out, func(object store.Object) error {
		linked, err := findLocal(ctx, filepath.Join(name, object.Key), out)
		files = append(files, linked...)
		return err
	})
	return files, err
}

func localFile(name string, info fs.FileInfo) File {
	file := File{Name: name, Open: func(context.Context) (io.ReadCloser, error) { return os.Open(name) }}
	if absolute, err := filepath.Abs(name); err == nil && info.Mode().IsRegular() {
		file.Stamp = fmt.Sprint(absolute, info.Size(), info.ModTime().UnixNano())
	}
	return file
}

func findInBucket(ctx context.Context, input string, out store.Store) ([]File, error) {
	bucket, err := store.Open(input)
	if err != nil {
		return nil, err
	}
	var files []File
	add := func(object store.Object) error {
		files = append(files, File{
			Name: bucket.URL() + "/" + object.Key, Stamp: fmt.Sprint(object.Size, object.ETag),
			Open: func(ctx context.Context) (io.ReadCloser, error) { return bucket.Open(ctx, object.Key) },
		})
		return nil
	}
	if err := eachDataFile(ctx, bucket, out, add); err != nil || len(files) > 0 || strings.Count(bucket.URL(), "/") < 3 {
		return files, err
	}

	// It is no folder, so it may be an object.
	folder, name := path.Split(bucket.URL())
	if bucket, err = store.Open(folder); err != nil {
		return nil, err
	}
	for object, err := range bucket.List(ctx, name) {
		if err == nil && object.Key == name {
			err = add(object)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func eachDataFile(ctx context.Context, folder, out store.Store, visit func(store.Object) error) error {
	for object, err := range folder.List(ctx, "") {
		key, inOutput := strings.CutPrefix(folder.URL()+"/"+object.Key, out.URL()+"/")
		if err == nil && isDataFile(object.Key) && (!inOutput || !schemas.IsReserved(key)) {
			err = visit(object)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isDataFile also passes over hidden files, markers such as _SUCCESS, and Excel's ~$ lock files.
func isDataFile(key string) bool {
	for name := range strings.SplitSeq(key, "/") {
		if name == "" || strings.ContainsAny(name[:1], "._~") || strings.HasPrefix(strings.ToUpper(name), "README") {
			return false
		}
	}
	return slices.Contains(dataExtensions, strings.ToLower(path.Ext(key)))
}
