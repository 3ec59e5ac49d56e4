package statements

import (
	"context"
	_ "embed"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/bert"
)

//go:embed multilingual.safetensors
var shippedMultilingual []byte

// MultilingualDigest identifies the shipped weights for other languages.
var MultilingualDigest = sync.OnceValue(func() string { return strconv.FormatUint(xxhash.Sum64(shippedMultilingual), 16) })

// Multilingual finds and embeds statements in other languages, in the same space as [Model]. It has the same heads,
// but reads a clause's words through a whole sentence encoder, since only that puts all languages' wordings together.
// It is safe for concurrent use.
type Multilingual struct {
	heads   *Model
	encoder *bert.Encoder
}

// NewMultilingual puts the shipped heads on the multilingual encoder.
func NewMultilingual(encoder *bert.Encoder) (*Multilingual, error) {
	heads, err := Load(shippedMultilingual)
	return &Multilingual{heads, encoder}, err
}

// Find returns each text's statements in order. A text has only foreign sentences, and the multilingual tagger's encoding.
func (m *Multilingual) Find(ctx context.Context, texts []Text) ([][]Statement, error) {
	cut, words := make([][]clause, len(texts)), []string(nil)
	for i, t := range texts {
		cut[i] = clauses(t.Doc)
		for _, clause := range cut[i] {
			words = append(words, clause.In(t.Text))
		}
	}
	meanings, err := m.encoder.Embed(ctx, words)
	if err != nil {
		return nil, err
	}
	found := make([][]Statement, len(texts))
	for i, t := range texts {
		found[i] = m.heads.settle(t.Doc, cut[i], t.Sections, func(c clause) ([]float32, Vector, float32) {
			reading := m.heads.readMeaning(meanings[0])
			meanings = meanings[1:]
			return m.heads.weigh(reading, tokensIn(t.Encoding, c.Span))
		})
	}
	return found, nil
}

// Embed returns the vector that a statement of each text's words would have.
func (m *Multilingual) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	meanings, err := m.encoder.Embed(ctx, texts)
	vectors := make([]Vector, len(meanings))
	for i, meaning := range meanings {
		vectors[i], _ = m.heads.vector(m.heads.readMeaning(meaning))
	}
	return vectors, err
}

// meaningLength makes the elements of the encoder's vector about 1.
const meaningLength = 16

func (m *Model) readMeaning(meaning []float32) reading {
	bag := vek32.MulNumber(meaning, meaningLength)
	return reading{bag, relu(m.gist.apply(bag))}
}
