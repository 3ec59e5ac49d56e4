package spill

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGroupsComeBackWholeAndInOrder(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	t.Setenv("TMPDIR", dir)
	var groups Groups
	want, got := map[string][]string{}, map[string][]string{}
	for i := range 40_000 {
		key := fmt.Sprint(random.IntN(5000))
		record := fmt.Sprint(key, " ", i, strings.Repeat("x", random.IntN(1500)))
		if i%10_000 == 0 {
			record += strings.Repeat("y", 2*heldBytes)
		}
		groups.Add([]byte(key), []byte(record))
		want[key] = append(want[key], record)
	}
	require.Greater(t, groups.size, int64(10<<20), "the test must reach the file")
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, left, "a kill would leave the file behind")

	require.NoError(t, groups.Drain(t.Context(), func(records [][]byte) error {
		key, _, _ := strings.Cut(string(records[0]), " ")
		require.Empty(t, got[key])
		for _, record := range records {
			got[key] = append(got[key], string(record))
		}
		return nil
	}))
	require.Equal(t, want, got)
}

func TestAFailedWriteIsAnErrorNotALoss(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	var groups Groups
	for range 3 {
		groups.Add([]byte("key"), make([]byte, heldBytes/2))
	}
	err := groups.Drain(t.Context(), func([][]byte) error {
		require.Fail(t, "part of a group was given")
		return nil
	})
	require.ErrorContains(t, err, "TMPDIR")
}
