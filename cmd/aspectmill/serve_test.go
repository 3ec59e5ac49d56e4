package main

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/proctest"
)

func TestServeFollowsTheOutputAndLeavesNothingBehind(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": shop, "more.csv": shop + "c,The case is bulky.\n"})
	succeed(t, "", rulesRun+"shop.csv")
	t.Setenv("TMPDIR", t.TempDir())

	var out, log proctest.Log
	root := newRootCommand()
	root.SetArgs([]string{"serve", "out", "--listen", "127.0.0.1:0"})
	root.SetOut(&out)
	root.SetErr(&log)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- execute(ctx, root) }()
	out.Await(t, "Ctrl-C")

	succeed(t, "", rulesRun+"more.csv")
	log.Await(t, "showing a new run")
	response, err := http.Get(strings.Fields(out.String())[1] + "api/reviews")
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Contains(t, string(body), "The case is bulky.")

	stop()
	require.NoError(t, <-ended)
	left, err := filepath.Glob(filepath.Join(os.TempDir(), "aspectmill-serve-*"))
	require.NoError(t, err)
	require.Empty(t, left)
}
