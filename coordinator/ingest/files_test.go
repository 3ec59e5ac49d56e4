package ingest_test

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/coordinator/ingest"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/schemas"
)

// contents finds the inputs and returns what their files hold.
func contents(t *testing.T, log io.Writer, inputs ...string) (all []string) {
	t.Helper()
	files, err := ingest.Find(t.Context(), inputs, strings.NewReader("piped"), slog.New(slog.NewTextHandler(log, nil)))
	require.NoError(t, err)
	for _, file := range files {
		r, err := file.Open(t.Context())
		require.NoError(t, err)
		content, err := io.ReadAll(r)
		require.NoError(t, err)
		require.NoError(t, r.Close())
		all = append(all, string(content))
	}
	return all
}

func TestFind(t *testing.T) {
	for kind, root := range map[string]string{"folder": t.TempDir(), "S3": storetest.S3(t)} {
		t.Run(kind, func(t *testing.T) {
			s, err := store.Open(root)
			require.NoError(t, err)
			for _, key := range []string{
				"in/a.csv", "in/b.dat", "in/day=2/c.CSV", "in/day=2/part-0", "in/runs/d.csv", "inbox/e.csv",
				"in/README.txt", "in/LICENSE", "in/_SUCCESS", "in/.hidden/x.csv", "in/~$a.xlsx",
				"in/out/" + schemas.MarkerKey, "in/out/runs/1/x.csv", "in/out/mine.csv",
			} {
				require.NoError(t, s.Put(t.Context(), key, []byte(filepath.Base(key))))
			}

			var log strings.Builder
			assert.Equal(t, []string{"a.csv", "c.CSV", "part-0", "mine.csv", "d.csv"}, contents(t, &log, root+"/in"))
			assert.Contains(t, log.String(), "b.dat", "a file left out is mentioned")
			for input, want := range map[string][]string{
				"/in/b.dat":       {"b.dat"},
				"/in/README.txt":  {"README.txt"},
				"/in/day=2/":      {"c.CSV", "part-0"},
				"/in/day=*":       {"c.CSV", "part-0"},
				"/in/*.{csv,dat}": {"a.csv", "b.dat"},
				"/**/*.csv":       {"a.csv", "mine.csv", "d.csv", "e.csv"},
				"/in/out/runs/1":  {"x.csv"},
			} {
				assert.Equal(t, want, contents(t, io.Discard, root+input), input)
			}
			assert.Equal(t, []string{"piped", "e.csv"}, contents(t, io.Discard, "-", root+"/inbox", root+"/inbox/e.csv"))

			for _, missing := range []string{"/in/a", "/nowhere/*.csv", "/in/a.csv/b"} {
				_, err = ingest.Find(t.Context(), []string{root + missing}, nil, slog.Default())
				require.ErrorAs(t, err, new(schemas.InputError))
				assert.ErrorContains(t, err, root+missing)
			}
		})
	}
}

func TestFindFollowsLinksAndTakesAFileOnce(t *testing.T) {
	data, folder := t.TempDir(), filepath.Join(t.TempDir(), "odd [name]")
	require.NoError(t, os.WriteFile(filepath.Join(data, "a.csv"), []byte("a"), 0o600))
	require.NoError(t, os.Mkdir(folder, 0o700))
	require.NoError(t, os.Symlink(data, filepath.Join(folder, "linked")))
	assert.Equal(t, []string{"a"}, contents(t, io.Discard, folder))
	assert.Equal(t, []string{"a"}, contents(t, io.Discard, folder, data))
}
