package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"time"

	"github.com/minio/minio-go/v7"
)

// On S3 the lock is a lease: one object that its holder rewrites several times a term, each time
// on condition that nobody else has. A newcomer watches it for a whole term. If it changes, the
// holder lives; if not, the newcomer overwrites it on the same condition. The holder stops a
// renewal early, so no two hosts need agree on the time.
var leaseTerm = 20 * time.Second

const (
	leaseKey      = "lock"
	renewsPerTerm = 10
)

var errLeaseLost = errors.New("lost the lease on the output: the store was out of reach, or another run took over")

func (b *bucket) Lock(ctx context.Context) (context.Context, func(), error) {
	etag, err := b.acquire(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := refusesSecondCreate(ctx, b, leaseKey); err != nil {
		return nil, nil, errors.Join(err, b.Delete(ctx, leaseKey))
	}
	held, cancel := context.WithCancelCause(ctx)
	released := make(chan struct{})
	go func() {
		defer close(released)
		cancel(b.hold(held, etag))
	}()
	return held, func() { cancel(nil); <-released }, nil
}

func (b *bucket) acquire(ctx context.Context) (etag string, err error) {
	_, seen, err := b.get(ctx, leaseKey)
	for waited := 0; err == nil && waited < renewsPerTerm; waited++ {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(leaseTerm / renewsPerTerm):
		}
		if _, etag, err = b.get(ctx, leaseKey); err == nil && etag != seen {
			return "", ErrLocked
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if etag, err = b.swapLease(ctx, etag); errors.Is(err, errChanged) {
		return "", ErrLocked
	}
	return etag, err
}

// hold renews the lease until ctx ends, and then gives it up.
func (b *bucket) hold(ctx context.Context, etag string) error {
	renewal := leaseTerm / renewsPerTerm
	for trusted := time.Now().Add(leaseTerm - renewal); ; {
		// A renewal is never cut short, since its outcome would be unknown.
		inTime, cancel := context.WithDeadline(context.WithoutCancel(ctx), trusted)
		select {
		case <-ctx.Done():
			defer cancel()
			return b.Delete(inTime, leaseKey)
		case <-time.After(renewal):
		}
		started := time.Now()
		renewed, err := b.swapLease(inTime, etag)
		cancel()
		if err != nil {
			return errLeaseLost
		}
		etag, trusted = renewed, started.Add(leaseTerm-renewal)
	}
}

// swapLease replaces the lease that has the given ETag, or none.
func (b *bucket) swapLease(ctx context.Context, etag string) (string, error) {
	var options minio.PutObjectOptions
	if etag == "" {
		options.SetMatchETagExcept("*")
	} else {
		options.SetMatchETag(etag)
	}
	token := []byte(rand.Text())
	renewed, err := b.put(ctx, leaseKey, token, options)
	if errors.Is(err, errChanged) { // perhaps by this very write, whose first reply was lost
		if stored, etag, err := b.get(ctx, leaseKey); err == nil && bytes.Equal(stored, token) {
			return etag, nil
		}
	}
	return renewed, err
}
