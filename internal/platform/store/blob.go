package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"aspectmill/schemas"
)

// DamagedError means that a blob is missing or does not match its hash.
type DamagedError struct{ Blob schemas.Blob }

func (e DamagedError) Error() string { return e.Blob.Key() + " is missing or damaged in the store" }

// PutBlob stores data under its hash.
func PutBlob(ctx context.Context, s Store, data []byte) (schemas.Blob, error) {
	blob := schemas.BlobOf(data)
	return blob, s.Put(ctx, blob.Key(), data)
}

// GetBlob returns a blob's bytes, checked against its hash.
func GetBlob(ctx context.Context, s Store, blob schemas.Blob) ([]byte, error) {
	if !blob.Valid() {
		return nil, fmt.Errorf("%q is not the name of a blob", blob)
	}
	data, err := s.Get(ctx, blob.Key())
	if errors.Is(err, fs.ErrNotExist) || err == nil && schemas.BlobOf(data) != blob {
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
