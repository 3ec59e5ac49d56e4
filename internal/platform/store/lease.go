package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
)

// LeaseVariable names the environment variable that sets the term of the lock on S3. Shorter
// recovers sooner from a dead coordinator; longer lets a live one be silent for longer.
const LeaseVariable = "ASPECTMILL_S3_LEASE"

const (
	leaseKey      = "lock"
	defaultTerm   = "20s"
	renewsPerTerm = 10
	releaseTime   = 3 * time.Second
)

// lease is the lock on S3: one object that its holder rewrites several times a term, each time on
// condition that nobody else has. A newcomer watches it for a whole term. If it changes, the
// holder lives; if not, the newcomer overwrites it on the same condition. No two hosts need agree
// on the time.
//
// A holder that has been silent, in an outage or a pause, carries on if its next renewal succeeds.
// Until then it may neither publish nor delete; its other writes are safe beside a second holder's.
//
// A free lease is an empty object. It is never deleted, since MinIO lets any If-Match succeed on
// a missing key, and a holder that slept through another's whole run would take it back.
type lease struct {
	bucket *bucket

	mu      sync.Mutex
	record  leaseRecord
	etag    string    // as last seen; empty if there was no object
	trusted time.Time // nobody can have taken over before this
}

type leaseRecord struct {
	Holder  string        `json:"holder"`
	Term    time.Duration `json:"term"`
	Renewal int           `json:"renewal"` // gives each write a new ETag
}

func (b *bucket) Lock(ctx context.Context) (context.Context, func(), error) {
	term, err := time.ParseDuration(cmp.Or(os.Getenv(LeaseVariable), defaultTerm))
	if err != nil || term < 100*time.Millisecond {
		return nil, nil, fmt.Errorf("%s must be a time of at least 100ms, such as %s", LeaseVariable, defaultTerm)
	}
	host, _ := os.Hostname()
	l := &lease{bucket: b, record: leaseRecord{Holder: fmt.Sprintf("%s-%d-%.8s", host, os.Getpid(), rand.Text()), Term: term}}
	if err := l.acquire(ctx); err != nil {
		return nil, nil, err
	}
	b.lease.Store(l)

	held, cancel := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for sleep(held, term/renewsPerTerm) == nil {
			if err := l.renew(held); err != nil {
				cancel(err)
			}
		}
	})
	return held, func() {
		cancel(nil)
		renewing.Wait()
		l.release(ctx)
		b.lease.CompareAndSwap(l, nil)
	}, nil
}

func (l *lease) acquire(ctx context.Context) error {
	first, etag, err := l.read(ctx)
	if err == nil && first.Holder != "" {
		slog.InfoContext(ctx, "another run had this output; taking over unless it shows life", "holder", first.Holder, "within", first.Term)
	}
	for current, looks := first, 0; err == nil && current.Holder != "" && looks < renewsPerTerm; looks++ {
		if err := sleep(ctx, first.Term/renewsPerTerm); err != nil {
			return err
		}
		if current, etag, err = l.read(ctx); current.Holder != "" && current != first {
			return ErrLocked
		}
	}
	if err != nil {
		return err
	}
	l.etag = etag
	if err := l.renew(ctx); errors.Is(err, errTakenOver) {
		return ErrLocked
	} else if err != nil {
		return err
	}
	if err := checkConditions(ctx, l.bucket, leaseKey); err != nil {
		l.release(ctx)
		return err
	}
	return nil
}

// read gives the zero record for a lease that is free, missing or unreadable.
func (l *lease) read(ctx context.Context) (record leaseRecord, etag string, err error) {
	data, etag, err := l.bucket.get(ctx, leaseKey, minio.GetObjectOptions{})
	if errors.Is(err, fs.ErrNotExist) {
		return record, "", nil
	}
	_ = json.Unmarshal(data, &record)
	return record, etag, err
}

func (l *lease) renew(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	started := time.Now()
	l.record.Renewal++
	data, _ := json.Marshal(l.record) // cannot fail
	if err := l.write(ctx, data); err != nil {
		return fmt.Errorf("hold the lock on the output: %w", err)
	}
	l.trusted = started.Add(l.record.Term / 2) // the other half is for requests on their way
	return nil
}

// confirm succeeds only if nobody has taken over. A nil lease has nothing to lose.
func (l *lease) confirm(ctx context.Context) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	trusted := time.Now().Before(l.trusted)
	l.mu.Unlock()
	if trusted {
		return nil
	}
	return l.renew(ctx)
}

func (l *lease) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTime)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.write(ctx, nil) // at worst the next run waits a term
}

var errTakenOver = errors.New("another run took over while this one was silent")

// write replaces the lease, unless somebody else has.
func (l *lease) write(ctx context.Context, data []byte) error {
	for range 3 {
		etag, err := l.bucket.put(ctx, leaseKey, data, ifUnchanged(l.etag))
		if err == nil {
			l.etag = etag
			return nil
		} else if !errors.Is(err, errChanged) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		stored, etag, err := l.read(ctx)
		if err != nil {
			return err
		} else if stored.Holder != l.record.Holder {
			break
		}
		l.etag = etag // the change was an earlier write of ours, whose reply was lost
	}
	return errTakenOver
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
