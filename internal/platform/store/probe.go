package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"

	"aspectmill/schemas"
)

// Probe tries what a run needs of a store, on an object of its own that it then deletes.
func Probe(ctx context.Context, s Store) (err error) {
	name := rand.Text()
	key, data := schemas.Scratch+name, []byte(name)
	if err := s.Put(ctx, key, data); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Delete(ctx, key)) }()
	if err := checkConditions(ctx, s, key); err != nil {
		return err
	}
	stored, err := s.Get(ctx, key)
	if err == nil && !bytes.Equal(stored, data) {
		err = fmt.Errorf("%s gave back other bytes than it was given", s.URL())
	}
	return err
}

// checkConditions finds out the servers that accept a conditional put and ignore its condition.
// It leaves the existing object empty on such a server.
func checkConditions(ctx context.Context, s Store, existing string) error {
	err := s.Create(ctx, existing, nil)
	if b, ok := s.(*bucket); ok && errors.Is(err, fs.ErrExist) {
		_, err = b.put(ctx, existing, nil, ifUnchanged("0123456789abcdef0123456789abcdef"))
	}
	switch {
	case err == nil:
		return fmt.Errorf("%s ignores conditional writes, so two runs could overwrite each other; use AWS S3, MinIO or a shared folder", s.URL())
	case errors.Is(err, fs.ErrExist):
		return nil
	default:
		return err
	}
}
