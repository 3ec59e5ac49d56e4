package hub_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/hub"
)

// serve starts a hub whose files hold their own names, with an empty cache. It returns the count of requests.
func serve(t *testing.T, failures int32, fail http.HandlerFunc) *atomic.Int32 {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case requests.Add(1) <= failures:
			fail(w, r)
		case strings.HasPrefix(r.URL.Path, "/team/absent/"):
			http.NotFound(w, r)
		case strings.HasPrefix(r.URL.Path, "/team/misspelt/"):
			w.WriteHeader(http.StatusUnauthorized)
		default:
			_, err := w.Write([]byte(path.Base(r.URL.Path)))
			assert.NoError(t, err)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return &requests
}

func TestAModelIsDownloadedOnceThroughAFailure(t *testing.T) {
	requests := serve(t, 1, status(http.StatusServiceUnavailable))
	model, err := hub.Fetch(t.Context(), "team/bert")
	require.NoError(t, err)
	again, err := hub.Fetch(t.Context(), "team/bert")
	require.NoError(t, err)
	require.Equal(t, model, again)
	require.EqualValues(t, 1+len(hub.Files{}), requests.Load())

	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(model.Dir)))
	copied, err := hub.Fetch(t.Context(), folder)
	require.NoError(t, err)
	require.Equal(t, model.Digest, copied.Digest)

	require.NoError(t, os.WriteFile(filepath.Join(folder, hub.WeightsFile), nil, 0o600))
	changed, err := hub.Fetch(t.Context(), folder)
	require.NoError(t, err)
	require.NotEqual(t, model.Digest, changed.Digest)
}

func TestErrorsNameTheCause(t *testing.T) {
	serve(t, 0, nil)
	for name, want := range map[string]string{
		hub.Default:     "not the pinned",
		"team/absent":   "404 Not Found",
		"team/misspelt": "check the model's name",
		"../no/such":    "neither a folder nor a model's name",
		t.TempDir():     "a model's folder needs config.json",
	} {
		_, err := hub.Fetch(t.Context(), name)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, name != hub.Default, errors.As(err, new(hub.NameError)), name)
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func TestARateLimitIsWaitedOutAndAnOutageIsNot(t *testing.T) {
	serve(t, 10, status(http.StatusTooManyRequests))
	_, err := hub.Fetch(t.Context(), "team/bert")
	require.NoError(t, err)
	serve(t, 10, status(http.StatusServiceUnavailable))
	_, err = hub.Fetch(t.Context(), "team/bert")
	require.ErrorContains(t, err, "503")
}

func TestAStalledDownloadStartsAgain(t *testing.T) {
	serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("half"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	model, err := hub.Fetch(t.Context(), "team/bert")
	require.NoError(t, err)
	config, err := os.ReadFile(filepath.Join(model.Dir, hub.ConfigFile))
	require.NoError(t, err)
	require.Equal(t, hub.ConfigFile, string(config))
}
