// Package store keeps named objects in a folder or in an S3 bucket.
package store

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
)

// Store is a flat set of objects with slash-separated keys. Every write is atomic, and durable
// once it returns. A missing key gives fs.ErrNotExist. All methods are safe to call at once.
type Store interface {
	// URL is an absolute path or s3://bucket/prefix.
	URL() string
	Get(ctx context.Context, key string) ([]byte, error)
	// Open reads an object too large to hold in memory.
	Open(ctx context.Context, key string) (io.ReadCloser, error)
	Put(ctx context.Context, key string, data []byte) error
	// Create is Put, but fails with fs.ErrExist if the key is taken. It may also fail so after its
	// own write, if the reply was lost.
	Create(ctx context.Context, key string, data []byte) error
	// Copy gives an object a second, unused name without passing it through this process.
	Copy(ctx context.Context, from, to string) error
	// Delete succeeds for a missing key too.
	Delete(ctx context.Context, key string) error
	// List yields every object under a folder, which is "" or ends in a slash. Given a key instead,
	// it yields that object if it exists, and perhaps others.
	List(ctx context.Context, folder string) iter.Seq2[Object, error]
	// Names returns the names of the objects and folders directly in a folder, in no order.
	Names(ctx context.Context, folder string) ([]string, error)

	// SetLatest points readers at a folder, in one step.
	SetLatest(ctx context.Context, folder string) error
	// Latest returns that folder, or fs.ErrNotExist if there is no sound pointer.
	Latest(ctx context.Context) (string, error)

	// Lock takes the store for one owner, or fails with ErrLocked. The context it returns is
	// cancelled if the hold is lost, and SetLatest and Delete then fail.
	Lock(ctx context.Context) (held context.Context, unlock func(), err error)
}

// Object describes one key.
type Object struct {
	Key  string
	Size int64
	ETag string // empty in a folder
}

// ErrLocked means that another process holds the store.
var ErrLocked = errors.New("another run holds this output; wait for it to end, or choose another --out")

const s3Scheme = "s3://"

// IsS3 reports whether a location names a bucket.
func IsS3(location string) bool { return strings.HasPrefix(location, s3Scheme) }

// Open returns the store at a path or at s3://bucket/prefix. It creates nothing.
func Open(location string) (Store, error) {
	if IsS3(location) {
		return openS3(location)
	}
	return openFolder(location)
}

// Contains reports whether inner is outer or lies under it.
func Contains(outer, inner Store) bool {
	return strings.HasPrefix(inner.URL()+"/", strings.TrimSuffix(outer.URL(), "/")+"/")
}
