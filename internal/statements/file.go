package statements

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/viterin/vek/vek32"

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
	tokenizer                                       *bert.Tokenizer
	table                                           table
	reasons                                         knownReasons
	phrase, gist, project, cue, judge, class, guess linear
}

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
	tokenizer, err := bert.NewWordPiece(string(weights[vocabularyName].Bytes))
	if err != nil {
		return nil, fmt.Errorf("the statement model: %w", err)
	}
	layer := func(name string) linear { return newLinear(weights[name+".weight"], weights[name+".bias"]) }
	return &Model{
		Tagger: notes["tagger"], weights: weights, tokenizer: tokenizer, table: table{weights[tableName].Bytes, weights[scalesName].Floats},
		reasons: weights[reasonsName].Floats, phrase: layer(phraseLayer), gist: layer(gistLayer), project: layer(vectorLayer),
		cue: layer(cueLayer), judge: layer(judgeLayer), class: layer(classLayer), guess: layer(guessLayer),
	}, nil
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
	rows := trained[tableName]
	scales, bytes := make([]float32, rows.Shape[0]), make([]byte, 0, len(rows.Floats))
	for id := range scales {
		scales[id] = max(vek32.Max(vek32.Abs(rows.Row(id))), 1e-12) / math.MaxInt8
		for _, x := range vek32.Round(vek32.DivNumber(rows.Row(id), scales[id])) {
			bytes = append(bytes, byte(int8(x)))
		}
	}
	weights := graph.Weights{
		tableName:      {Type: onnx.Int8, Shape: rows.Shape, Bytes: bytes},
		reasonsName:    trained[reasonsName],
		scalesName:     onnx.Floats(scales),
		vocabularyName: {Type: onnx.Uint8, Shape: []int{len(vocabulary)}, Bytes: vocabulary},
	}
	for _, layer := range []string{phraseLayer, gistLayer, vectorLayer, cueLayer, judgeLayer, classLayer, guessLayer} {
		weights[layer+".weight"], weights[layer+".bias"] = trained[layer+".weight"], trained[layer+".bias"]
	}
	return weights.Marshal(map[string]string{"format": format, "tagger": taggerDigest})
}
