package aspe

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func file(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "words.txt")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestReadLexicon(t *testing.T) {
	words, err := ReadLexicon(file(t, "\ufeff# ours\r\nBoomy\tnegative\r\nzingy,positive # new\n\nvintage neutral"))
	require.NoError(t, err)
	assert.Equal(t, map[string]Polarity{"boomy": Negative, "zingy": Positive, "vintage": Neutral}, words)
}

func TestReadAspectEdits(t *testing.T) {
	edits, err := ReadAspectEdits(file(t, "Controls: Knobs, volume dials\n- boxes, Amazon\n"))
	require.NoError(t, err)
	assert.Equal(t, AspectEdits{
		Merges: map[string]string{"control": "Controls", "knob": "Controls", "volume dial": "Controls"},
		Bans:   []string{"amazon", "box"},
	}, edits)
}

func TestBadFilesNameTheLineAndTheFix(t *testing.T) {
	for content, want := range map[string]string{
		"good positive\nboomy":           `:2: "boomy": write one word`,
		"good positive\ngood negative":   `:2: "good" is both positive and negative`,
		"good positive":                  "at least one positive and one negative",
		"\xff\xfeg\x00o\x00o\x00d\x00\n": "not UTF-8",
	} {
		_, err := ReadSeeds(file(t, content))
		assert.ErrorContains(t, err, want)
	}
	for content, want := range map[string]string{
		"price cost":               `:1: "price cost": write a merge as`,
		"price: cost\nvalue: cost": `:2: "cost" is merged into both "price" and "value"`,
		"staff: front desk staff":  "two words at most",
		"product: ItemTok":         "cannot be merged",
		"-":                        "names no aspect",
	} {
		_, err := ReadAspectEdits(file(t, content))
		assert.ErrorContains(t, err, want)
	}
}

func TestValidate(t *testing.T) {
	require.NoError(t, DefaultSettings().Validate())
	for want, settings := range map[string]Settings{
		`unknown extractor "bert"`: {Extractor: "bert", Window: 5},
		"quota is -1":              {Extractor: Both, Window: 5, Q: -1},
		"window is 1":              {Extractor: Both, Window: 1},
		"aspect is -1":             {Extractor: Both, Window: 5, C: -1},
	} {
		assert.ErrorContains(t, settings.Validate(), want)
	}
}

func FuzzReadAspectEdits(f *testing.F) {
	f.Add("price: cost, price tag\n-amazon")
	f.Fuzz(func(t *testing.T, content string) {
		if edits, err := ReadAspectEdits(file(t, content)); err == nil {
			for lemma, name := range edits.Merges {
				assert.NotEmpty(t, lemma)
				assert.NotEmpty(t, name)
			}
		}
	})
}
