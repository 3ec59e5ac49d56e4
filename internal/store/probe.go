package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
)

// Probe tries what a run needs of a store, on an object of its own that it then deletes.
func Probe(ctx context.Context, s Store) (err error) {
	name := rand.Text()
	key, data := Scratch+name, []byte(name)
	if err := s.Create(ctx, key, data); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Delete(ctx, key)) }()
	if err := refusesSecondCreate(ctx, s, key); err != nil {
		return err
	}
	stored, err := s.Get(ctx, key)
	if err == nil && !bytes.Equal(stored, data) {
		err = fmt.Errorf("%s gave back other bytes than it was given", s.URL())
	}
	return err
}

// refusesSecondCreate finds out the servers that accept a conditional put and ignore its condition.
func refusesSecondCreate(ctx context.Context, s Store, existing string) error {
	switch err := s.Create(ctx, existing, nil); {
	case err == nil:
		return fmt.Errorf("%s ignores conditional writes, so two runs could overwrite each other; use AWS S3, MinIO or a shared folder", s.URL())
	case errors.Is(err, fs.ErrExist):
		return nil
	default:
		return err
	}
}
