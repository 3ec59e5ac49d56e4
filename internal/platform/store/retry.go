package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/minio/minio-go/v7"
	"golang.org/x/time/rate"
)

const (
	// outage is how long a call keeps trying a store that is down or overloaded.
	outage = 2 * time.Minute
	// transferTime bounds a transfer that stalls with its connection open.
	transferTime = 15 * time.Minute
)

// errChanged means that a write's condition did not hold.
var errChanged = fs.ErrExist

// ErrUnavailable marks a failure that outlasted the retries, and may still pass.
var ErrUnavailable = errors.New("the store is unavailable")

// outageWarnings keeps many failing calls from flooding the log.
var outageWarnings = rate.Sometimes{Interval: 15 * time.Second}

// retry repeats a call while its failure may pass, and turns S3's errors into this package's.
func retry[T any](ctx context.Context, b *bucket, key string, call func() (T, error)) (T, error) {
	var passing error
	var lasting bool
	started := time.Now()
	result, err := backoff.Retry(ctx,
		func() (T, error) {
			used := b.regional.Load()
			result, err := call()
			if b.follow(err, used) {
				result, err = call()
			}
			err = classify(err)
			_, lasting = errors.AsType[*backoff.PermanentError](err)
			return result, err
		},
		backoff.WithMaxElapsedTime(outage),
		backoff.WithBackOff(&backoff.ExponentialBackOff{
			InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: 3 * time.Second,
		}),
		backoff.WithNotify(func(err error, _ time.Duration) {
			if passing = err; time.Since(started) > time.Second {
				outageWarnings.Do(func() { slog.WarnContext(ctx, "cannot reach the store; still trying", "store", b.URL(), "error", err) })
			}
		}),
	)
	if err == nil {
		return result, nil
	}
	if ctx.Err() != nil && passing != nil { // "deadline exceeded" alone would hide the cause
		err = fmt.Errorf("%w, after: %s", err, passing.Error())
	}
	if !lasting {
		err = fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return result, fmt.Errorf("%s/%s: %w", b.URL(), key, err)
}

// classify marks the errors that another try cannot mend.
func classify(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	response := minio.ToErrorResponse(err)
	switch status := response.StatusCode; {
	case response.Code == minio.NoSuchKey:
		return backoff.Permanent(fs.ErrNotExist)
	case status == http.StatusPreconditionFailed:
		return backoff.Permanent(errChanged)
	case status == http.StatusConflict, status == http.StatusTooManyRequests, response.Code == "RequestTimeout":
		return err
	case status >= 300 && status < 500, status == http.StatusNotImplemented, status == http.StatusInsufficientStorage,
		untrusted, errors.Is(err, http.ErrSchemeMismatch):
		return backoff.Permanent(err)
	}
	return err
}
