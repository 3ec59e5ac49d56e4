package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// Blob names bytes by their hash, as "sha256:" and 64 hex digits. Blobs never change, so two
// writers of one blob cannot damage each other.
type Blob string

// BlobFolder holds every blob.
const BlobFolder = "objects/"

const blobScheme = "sha256:"

var blobPattern = regexp.MustCompile(blobScheme + "[0-9a-f]{64}")

// BlobOf returns the name that data has as a blob.
func BlobOf(data []byte) Blob { return Blob(fmt.Sprintf("%s%x", blobScheme, sha256.Sum256(data))) }

// Key is where the blob lies. Blobs are spread over 256 folders.
func (b Blob) Key() string {
	hash := strings.TrimPrefix(string(b), blobScheme)
	return fmt.Sprintf("%s%.2s/%s", BlobFolder, hash, hash)
}

// BlobsIn returns the blobs that a JSON document names.
func BlobsIn(document []byte) []Blob {
	var blobs []Blob
	for _, name := range blobPattern.FindAll(document, -1) {
		blobs = append(blobs, Blob(name))
	}
	return blobs
}

// ReplaceBlobs returns a JSON document with another name for each blob that BlobsIn finds in it.
func ReplaceBlobs(document []byte, replace func(position int, blob Blob) Blob) []byte {
	position := -1
	return blobPattern.ReplaceAllFunc(document, func(name []byte) []byte {
		position++
		return []byte(replace(position, Blob(name)))
	})
}

// DamagedError means that a blob is missing or does not match its hash.
type DamagedError struct{ Blob Blob }

func (e DamagedError) Error() string { return e.Blob.Key() + " is missing or damaged in the store" }

// PutBlob stores data under its hash.
func PutBlob(ctx context.Context, s Store, data []byte) (Blob, error) {
	blob := BlobOf(data)
	return blob, s.Put(ctx, blob.Key(), data)
}

// GetBlob returns a blob's bytes, checked against its hash.
func GetBlob(ctx context.Context, s Store, blob Blob) ([]byte, error) {
	if !blobPattern.MatchString(string(blob)) || len(blob) != len(blobScheme)+2*sha256.Size {
		return nil, fmt.Errorf("%q is not the name of a blob", blob)
	}
	data, err := s.Get(ctx, blob.Key())
	if errors.Is(err, fs.ErrNotExist) || err == nil && BlobOf(data) != blob {
		return nil, DamagedError{blob}
	}
	return data, err
}

// GetJSON decodes the object at key into value.
func GetJSON(ctx context.Context, s Store, key string, value any) error {
	data, err := s.Get(ctx, key)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s/%s: %w", s.URL(), key, err)
	}
	return nil
}

// PutJSON stores value at key, indented for people to read.
func PutJSON(ctx context.Context, s Store, key string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return s.Put(ctx, key, append(data, '\n'))
}
