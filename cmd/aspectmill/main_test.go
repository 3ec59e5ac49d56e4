package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/schemas"
)

type call struct {
	stdout, stderr string
	exit           int
}

// aspectmill runs a command line, whose words have no spaces in them, in this process.
func aspectmill(t *testing.T, stdin, line string) call {
	var stdout, stderr strings.Builder
	root := newRootCommand()
	root.SetArgs(strings.Fields(line))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	err := execute(t.Context(), root)
	if err != nil {
		stderr.WriteString(err.Error())
	}
	return call{stdout.String(), stderr.String(), exitCode(err)}
}

func succeed(t *testing.T, stdin, line string) string {
	t.Helper()
	done := aspectmill(t, stdin, line)
	require.Zero(t, done.exit, done.stderr)
	return done.stdout
}

// inFolder moves the test to an empty folder with the given files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

const (
	rulesRun = "run --out out --steps pairs --extractor rules "
	shop     = "review_id,text\na,The strap is soft.\nb,The clip is flimsy.\n"
)

func TestExitCodes(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": shop, "short.csv": "review_id,text\na,The strap is soft.\n", "stars.csv": "stars,sku\n5,x\n", "typo.yaml": "stepz: pairs"})
	succeed(t, "", rulesRun+"shop.csv")
	require.NoError(t, os.WriteFile("gold.jsonl", []byte(`{"text":"Nice tone.","pairs":[{"aspect":[5,9],"opinion":[0,4],"polarity":"positive"}]}`), 0o600))
	for line, want := range map[string]call{
		"rnu":                                     {exit: 2, stderr: "unknown command"},
		"run shop.csv":                            {exit: 2, stderr: "--out"},
		"run shop.csv --out out --steps paris":    {exit: 2, stderr: `no step "paris"`},
		"run shop.csv --out out --device tpu":     {exit: 2, stderr: "tpu"},
		"run shop.csv --config typo.yaml":         {exit: 2, stderr: `"stepz", which is not a flag`},
		rulesRun + "missing.csv":                  {exit: 2, stderr: "missing.csv"},
		rulesRun + "stars.csv":                    {exit: 2, stderr: "--column"},
		rulesRun + "short.csv":                    {exit: 4, stderr: "--accept-loss"},
		rulesRun + "shop.csv --keep text,Text":    {exit: 2, stderr: `"Text" twice`},
		"export out nothing":                      {exit: 2, stderr: "item_aspects"},
		"export elsewhere pairs":                  {exit: 2, stderr: "no finished run"},
		"train tagger gold.jsonl --out no/t":      {exit: 2, stderr: "--out"},
		"train tagger gold.jsonl --freeze 7":      {exit: 2, stderr: "freeze (7) is too many"},
		"train tagger gold.jsonl --from out/lock": {exit: 2, stderr: "out/lock: read the tagger's file"},
		"setup --encoder ./no/such/bert":          {exit: 2, stderr: "neither a folder"},
		"worker --role tpu":                       {exit: 2, stderr: "--role cpu|gpu"},
	} {
		got := aspectmill(t, "", line)
		require.Equal(t, want.exit, got.exit, line)
		require.Contains(t, got.stderr, want.stderr, line)
		require.Empty(t, got.stdout, line)
	}

	out, err := store.Open("out")
	require.NoError(t, err)
	_, unlock, err := out.Lock(t.Context())
	require.NoError(t, err)
	defer unlock()
	require.Equal(t, 3, aspectmill(t, "", rulesRun+"shop.csv").exit)
	require.Equal(t, 3, aspectmill(t, "", "gc out").exit)
}

func TestABadKeepRunsIsRefusedBeforeTheRun(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": shop})
	refused := aspectmill(t, "", rulesRun+"shop.csv --gc --keep-runs 0")
	require.Equal(t, 2, refused.exit)
	require.Contains(t, refused.stderr, "--keep-runs")
	require.NoDirExists(t, "out")
}

func TestFlagsOverruleVariablesWhichOverruleTheFile(t *testing.T) {
	inFolder(t, map[string]string{
		"shop.csv": "Said,Nr\nNice tone.,1\n",
		"job.yaml": "out: from-file\nsteps: [pairs]\nextractor: rules\ncolumn: {text: Said}\npmi-terms: 1\npmi-window: 3\nmin-mentions: 1\n",
	})
	t.Setenv("ASPECTMILL_CONFIG", "job.yaml")
	t.Setenv("ASPECTMILL_PMI_TERMS", "2")
	t.Setenv("ASPECTMILL_PMI_WINDOW", "4")
	var manifest struct {
		Settings struct{ Pairs struct{ Q, Window, C int } }
	}
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "", "run shop.csv --json --pmi-window 6")), &manifest))
	require.Equal(t, struct{ Q, Window, C int }{2, 6, 1}, manifest.Settings.Pairs)
	require.FileExists(t, filepath.Join("from-file", "latest", "report.html"))
}

func TestExportedCSVHoldsNoFormula(t *testing.T) {
	inFolder(t, nil)
	succeed(t, `{"review_id":"@a","rating":4,"text":"=1+1 is a \"bad\"\nsum","title":" -2"}`, rulesRun+"-")
	rows, err := csv.NewReader(strings.NewReader(succeed(t, "", "export out reviews --format csv"))).ReadAll()
	require.NoError(t, err)
	require.Equal(t, []string{"review_id", "user_id", "item_id", "rating", "time", "title", "text"}, rows[0][:7])
	require.Equal(t, []string{"'@a", "", "", "4", "", "' -2", "'=1+1 is a \"bad\"\nsum"}, rows[1][:7])
	require.Contains(t, succeed(t, "", "export out reviews"), `"text":"=1+1 is a \"bad\"\nsum"`)
	require.Equal(t, "file,line,reason,excerpt\n", succeed(t, "", "export out rejects --format csv"))
}

func TestAppendDeleteAndStatus(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": shop, "new.csv": "review_id,text\nc,Nice tone.\n", "gone.txt": "a\n"})
	succeed(t, "", rulesRun+"shop.csv")
	require.Contains(t, succeed(t, "", rulesRun+"new.csv --append --dry-run"), "3 reviews: 1 added")
	require.Contains(t, succeed(t, "", rulesRun+"new.csv --append"), "Rows: 1 taken, 0 rejected\n  Reviews in the corpus: 3\n")
	succeed(t, "", rulesRun+"--delete gone.txt --gc --keep-runs 2")
	require.JSONEq(t, `{"review_id":"a","change":"removed"}`, succeed(t, "", "export out delta"))
	require.Equal(t, 2, strings.Count(succeed(t, "", "export out reviews"), "\n"))
	require.Regexp(t, `(?s)^run .*\n\S+ +\S+ +2 +0 +0 +1 .*\n\S+ +\S+ +3 +1 +0 +0 [^\n]*\n\n`, succeed(t, "", "status out"))
}

func TestAnEmptiedCorpusKeepsItsColumns(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": "review_id,text,brand\na,The strap is soft.,Acme\n", "gone.txt": "a\n"})
	succeed(t, "", rulesRun+"--keep brand shop.csv")
	succeed(t, "", rulesRun+"--keep brand --delete gone.txt --gc")
	for _, table := range []string{"reviews", "pairs"} {
		require.Regexp(t, `^review_id,.*,brand\n$`, succeed(t, "", "export out "+table+" --format csv"))
	}
}

func TestATableOfAStepLeftOutHasTheKeptColumns(t *testing.T) {
	inFolder(t, map[string]string{"shop.csv": "text,brand\nThe strap is soft.,Acme\n"})
	succeed(t, "", "run shop.csv --out out --keep brand --steps categories --category-method paper --categories strap,clip")
	require.Regexp(t, `^review_id,.*,brand\n$`, succeed(t, "", "export out pairs --format csv"))
}

func TestExtractNumbersLinesAndKeepsTheirOrder(t *testing.T) {
	input := "\ufeff😍 The strap is soft.\r\n\n" + strings.Repeat("The clip is flimsy.\n", 300)
	for _, extractor := range []string{"rules", "both"} {
		var ids []string
		for line := range strings.Lines(succeed(t, input, "extract --extractor "+extractor)) {
			var pair schemas.Pair
			require.NoError(t, json.Unmarshal([]byte(line), &pair))
			if ids = append(ids, pair.ReviewID); len(ids) == 1 {
				require.Equal(t, []int32{6, 11}, []int32{*pair.AspectStart, *pair.AspectEnd})
			} else {
				require.Equal(t, strconv.Itoa(len(ids)+1), pair.ReviewID)
			}
		}
		require.Len(t, ids, 301)
	}
	refused := aspectmill(t, "Nice tone.\ncaf\xe9\n", "extract --extractor rules")
	require.Equal(t, 2, refused.exit)
	require.Contains(t, refused.stderr, "line 2 is not UTF-8")
}

func TestDemo(t *testing.T) {
	inFolder(t, nil)
	summary := succeed(t, "", "demo")
	require.Contains(t, summary, "battery")
	require.Contains(t, summary, filepath.Join("demo-out", "latest", "report.html"))
	var manifest schemas.Manifest
	data, err := os.ReadFile(filepath.Join("demo-out", "latest", "run.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &manifest))
	for _, table := range []string{"reviews", "pairs", "terms", "aspects", "item_aspects", "user_aspects", "categories", "category_terms", "predictions", "changes"} {
		require.Positive(t, manifest.Tables[table].Rows, table)
	}
}
