package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestErasingScopingAndALostColumn(t *testing.T) {
	const header = "review_id,user_id,text\n"
	inFolder(t, map[string]string{
		"a.csv": header + "1,ann,The strap is soft.\n", "b.csv": header + "1,bob,The clip is flimsy.\n",
		"short.csv": "review_id,text\n2,The lid is loose.\n", "users.txt": "user_id\nann\n",
	})
	refused := aspectmill(t, "", rulesRun+"a.csv b.csv")
	require.Equal(t, 2, refused.exit)
	require.Contains(t, refused.stderr, "--id-scope")

	const scoped = rulesRun + "--id-scope file "
	require.Contains(t, succeed(t, "", scoped+"a.csv b.csv"), "2 added")
	require.Contains(t, succeed(t, "", "run --out out --delete-users users.txt --gc"), "1 removed")
	require.Contains(t, succeed(t, "", scoped+"a.csv b.csv"), "0 added, 0 changed, 0 removed, 1 suppressed")
	succeed(t, "", "run --out out --restore users.txt")
	require.Contains(t, succeed(t, "", scoped+"a.csv b.csv"), "1 added")
	require.Equal(t, 4, aspectmill(t, "", scoped+"short.csv --append").exit)
}
