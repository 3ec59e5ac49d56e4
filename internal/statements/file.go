package statements

import (
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
)

//go:embed weights.safetensors
var shipped []byte

const (
	format         = "aspectmill-statements-1"
	scalesName     = "table.scale"
	vocabularyName = "vocabulary"
)

// Model finds and embeds statements. It is safe for concurrent use.
type Model struct {
	// Tagger is the digest of the tagger whose token vectors the model has learnt to read.
	Tagger string

	weights                                         graph.Weights
	tokenizer                                       *bert.Tokenizer // only the English model has this, the table and phrase
	table                                           table
	reasons                                         knownReasons
	phrase, gist, project, cue, judge, class, guess linear
}

// isMultilingual is true of the heads of a [Multilingual], which read an encoder's vector in place of the pieces.
func (m *Model) isMultilingual() bool { return m.tokenizer == nil }

// Shipped returns the embedded model. The first call takes a few milliseconds.
var Shipped = sync.OnceValue(func() *Model {
	m, err := Load(shipped)
	if err != nil {
		panic(err) // a test loads it
	}
	return m
})

// Digest identifies the shipped weights. Vectors, and the themes fitted on them, compare only under one digest.
var Digest = sync.OnceValue(func() string { return strconv.FormatUint(xxhash.Sum64(shipped), 16) })

// Load reads a file that [Train] made.
func Load(file []byte) (*Model, error) {
	weights, notes, err := graph.UnmarshalWeights(file)
	if err != nil {
		return nil, err
	}
	if notes["format"] != format {
		return nil, errors.New("it is not a file that `aspectmill train statements` writes")
	}
	layer := func(name string) linear { return newLinear(weights[name+".weight"], weights[name+".bias"]) }
	m := &Model{
		Tagger: notes["tagger"], weights: weights, reasons: weights[reasonsName].Floats, gist: layer(gistLayer), project: layer(vectorLayer),
		cue: layer(cueLayer), judge: layer(judgeLayer), class: layer(classLayer), guess: layer(guessLayer),
	}
	if vocabulary, ok := weights[vocabularyName]; ok {
		m.table, m.phrase = table{weights[tableName].Bytes, weights[scalesName].Floats}, layer(phraseLayer)
		if m.tokenizer, err = bert.NewWordPiece(string(vocabulary.Bytes)); err != nil {
			return nil, fmt.Errorf("the statement model: %w", err)
		}
	}
	return m, nil
}

// newLinear takes weights as the graph has them: [in, out].
func newLinear(weight, bias onnx.Tensor) linear {
	in, out := weight.Shape[0], weight.Shape[1]
	l := linear{in: in, rows: make([]float32, in*out), bias: bias.Floats}
	for i, x := range weight.Floats {
		l.rows[i%out*in+i/out] = x
	}
	return l
}

// marshal writes what Load reads. It leaves out the layers that only training uses.
func marshal(trained graph.Weights, vocabulary []byte, taggerDigest string) ([]byte, error) {
	weights := graph.Weights{reasonsName: trained[reasonsName]}
	for _, layer := range []string{phraseLayer, gistLayer, vectorLayer, cueLayer, judgeLayer, classLayer, guessLayer} {
		if _, has := trained[layer+".weight"]; has {
			weights[layer+".weight"], weights[layer+".bias"] = trained[layer+".weight"], trained[layer+".bias"]
		}
	}
	if rows, ok := trained[tableName]; ok {
		weights[tableName], weights[scalesName] = graph.RoundRows(rows)
		weights[vocabularyName] = onnx.Tensor{Type: onnx.Uint8, Shape: []int{len(vocabulary)}, Bytes: vocabulary}
	}
	return weights.Marshal(map[string]string{"format": format, "tagger": taggerDigest})
}
