package workers_test

import (
	"net/http"
	"net/http/httptest"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/hub"
	"aspectmill/schemas"
	"aspectmill/workers"
)

func TestADownloadedModelIsNotCopiedIntoTheCacheAgain(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(path.Base(r.URL.Path))) }))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	downloaded, err := hub.Fetch(t.Context(), "team/bert")
	require.NoError(t, err)
	model := schemas.Model{}
	for _, file := range []string{hub.ConfigFile, hub.VocabularyFile, hub.WeightsFile} {
		model[file] = schemas.BlobOf([]byte(file))
	}
	dir, err := new(workers.Job).ModelDir(t.Context(), model)
	require.NoError(t, err)
	require.Equal(t, downloaded.Dir, dir)
}
