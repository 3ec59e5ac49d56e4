package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"aspectmill/internal/neural/cache"
)

const (
	downloadTries = 4
	// patience is how long a hub that answers 429 is waited for. Its limits are over five minutes.
	patience = 6 * time.Minute
)

var (
	stallTime = 30 * time.Second // how long a download may bring nothing
	firstWait = time.Second
)

var errStalled = errors.New("the download stalled")

// Download saves one file of a model into dir. It honours HF_ENDPOINT and HF_TOKEN, as Hugging Face's own tools do.
func Download(ctx context.Context, name, file, dir string) error {
	pin := pins[name]
	endpoint := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	address, err := url.JoinPath(endpoint, name, "resolve", cmp.Or(pin.commit, "main"), file)
	if err != nil {
		return errors.New("HF_ENDPOINT is not a URL") // it may hold a password, so it is not quoted
	}
	target := filepath.Join(dir, path.Base(file))
	failures, waits := 0, backoff.NewExponentialBackOff()
	waits.InitialInterval = firstWait
	attempt := func() (struct{}, error) {
		err := get(ctx, address, target)
		if _, limited := errors.AsType[rateLimit](err); err != nil && !limited {
			if failures++; failures == downloadTries {
				err = backoff.Permanent(err)
			}
		}
		return struct{}{}, err
	}
	if _, err := backoff.Retry(ctx, attempt, backoff.WithMaxElapsedTime(patience), backoff.WithBackOff(waits)); err != nil {
		return fmt.Errorf("download %s: %w", file, err)
	}
	if checksum, pinned := pin.checksums[file]; pinned {
		return cache.Verify(target, checksum)
	}
	return nil
}

func get(ctx context.Context, address, target string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := watchdog{time.AfterFunc(stallTime, func() { cancel(errStalled) })}
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }() // only read

	if response.StatusCode != http.StatusOK {
		return refusal(ctx, response)
	}
	body := io.TeeReader(response.Body, stall)
	if term.IsTerminal(int(os.Stderr.Fd())) {
		body = io.TeeReader(body, progressbar.DefaultBytes(response.ContentLength, "downloading "+filepath.Base(target)))
	}
	return cache.Save(target, body)
}

// watchdog puts off its timer whenever bytes come.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.Reset(stallTime)
	return len(p), nil
}

// rateLimit is an answer of 429, with the wait that it asks for, if any.
type rateLimit struct{ reason, wait error }

func (r rateLimit) Error() string {
	return r.reason.Error() + "; try later, or set HF_TOKEN for a higher limit"
}
func (r rateLimit) Unwrap() error { return r.wait }

// refusal says what a status means, and whether to try again.
func refusal(ctx context.Context, response *http.Response) error {
	err := fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	switch status := response.StatusCode; {
	case status == http.StatusNotFound, status == http.StatusUnauthorized: // the hub tells no stranger which names exist
		return backoff.Permanent(NameError{fmt.Errorf("%w: check the model's name, and HF_TOKEN if it is private", err)})
	case status == http.StatusTooManyRequests:
		slog.WarnContext(ctx, "the hub is limiting downloads; waiting")
		limit := rateLimit{reason: err}
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil && seconds > 0 {
			limit.wait = backoff.RetryAfter(seconds)
		}
		return limit
	case status < http.StatusInternalServerError:
		return backoff.Permanent(err)
	}
	return err
}
