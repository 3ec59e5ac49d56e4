package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/cenkalti/backoff/v5"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"aspectmill/internal/neural/cache"
)

const downloadTries = 4

// Download saves one file of a model into dir. It honours HF_ENDPOINT and HF_TOKEN, as Hugging Face's own tools do.
func Download(ctx context.Context, name, file, dir string) error {
	pin := pins[name]
	endpoint := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	address, err := url.JoinPath(endpoint, name, "resolve", cmp.Or(pin.commit, "main"), file)
	if err != nil {
		return errors.New("HF_ENDPOINT is not a URL") // it may hold a password, so it is not quoted
	}
	target := filepath.Join(dir, path.Base(file))
	attempt := func() (struct{}, error) { return struct{}{}, get(ctx, address, target) }
	if _, err := backoff.Retry(ctx, attempt, backoff.WithMaxTries(downloadTries)); err != nil {
		return fmt.Errorf("download %s: %w", file, err)
	}
	if checksum, pinned := pin.checksums[file]; pinned {
		return cache.Verify(target, checksum)
	}
	return nil
}

func get(ctx context.Context, address, target string) error {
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

	if status := response.StatusCode; status != http.StatusOK {
		err := fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
		if status == http.StatusNotFound {
			err = NameError{err}
		}
		if status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
			return backoff.Permanent(err)
		}
		return err
	}
	var body io.Reader = response.Body
	if term.IsTerminal(int(os.Stderr.Fd())) {
		body = io.TeeReader(body, progressbar.DefaultBytes(response.ContentLength, "downloading "+filepath.Base(target)))
	}
	return cache.Save(target, body)
}
