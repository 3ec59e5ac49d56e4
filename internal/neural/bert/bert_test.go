package bert_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/viterin/vek/vek32"
	"golang.org/x/sync/errgroup"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/cache"
	"aspectmill/internal/neural/hub"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
	"aspectmill/internal/nlp/text"
)

func encoder(t testing.TB, options bert.Options) *bert.Encoder {
	return encoderOn(t, onnx.CPU, options)
}

func encoderOn(t testing.TB, device onnx.Device, options bert.Options) *bert.Encoder {
	e, err := bert.NewEncoder(t.Context(), onnxtest.On(t, device), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, e.Close()) })
	return e
}

// doc joins sentences into a document.
func doc(sentences ...string) (d text.Doc) {
	for _, sentence := range sentences {
		start := len(d.Text)
		d.Text += sentence + " "
		d.Sentences = append(d.Sentences, text.Sentence{Span: text.Span{Start: int32(start), End: int32(start + len(sentence))}})
	}
	return d
}

func encode(t testing.TB, e *bert.Encoder, docs ...text.Doc) []bert.Encoding {
	encodings, err := e.Encode(t.Context(), docs)
	require.NoError(t, err)
	return encodings
}

func TestTheGraphMatchesTheReferenceModel(t *testing.T) {
	dir, err := cache.Ensure(t.Context(), "test/reference-onnx", func(dir string) error {
		return hub.Download(t.Context(), "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", dir)
	})
	require.NoError(t, err)
	reference, err := os.ReadFile(filepath.Join(dir, "model.onnx"))
	require.NoError(t, err)

	e := encoder(t, bert.Options{})
	review := doc("The tuner isn't accurate, but the strap is wonderfully soft.", "Would buy again!")
	var ids []int64
	for _, piece := range e.Windows(review, bert.MaxWindow)[0] {
		ids = append(ids, int64(piece.ID))
	}
	want := onnxtest.Run(t, reference, onnx.Tensors{
		"input_ids":      onnx.Ints(ids, 1, len(ids)),
		"attention_mask": onnx.Ints(slices.Repeat([]int64{1}, len(ids)), 1, len(ids)),
		"token_type_ids": onnx.Ints(make([]int64, len(ids)), 1, len(ids)),
	})["last_hidden_state"].Floats
	withoutSEP := want[:len(want)-e.Hidden]
	difference := vek32.Max(vek32.Abs(vek32.Sub(withoutSEP, encode(t, e, review)[0].Vectors.Floats)))
	t.Log("greatest difference:", difference)
	require.Less(t, difference, float32(1e-4))
}

func randomDocs(random *rand.Rand, count, pieces int) []text.Doc {
	words := strings.Fields("the strap tone is not very soft loud and cheap")
	docs := make([]text.Doc, count)
	for i := range docs {
		sentence := ""
		for range pieces - 2 {
			sentence += words[random.IntN(len(words))] + " "
		}
		docs[i] = doc(sentence)
	}
	return docs
}

func TestResultsDependOnNeitherBatchMatesNorEarlierBatches(t *testing.T) {
	for _, options := range []bert.Options{{Layers: 1}, {Layers: 1, Int8: true}} {
		used, random := encoder(t, options), rand.New(rand.NewPCG(1, 1))
		for _, shape := range [][2]int{{32, 100}, {3, 12}, {32, 100}, {40, 3}} {
			fresh, docs := encoder(t, options), randomDocs(random, shape[0], shape[1])
			for i, together := range encode(t, used, docs...) {
				require.True(t, slices.Equal(encode(t, fresh, docs[i])[0].Vectors.Floats, together.Vectors.Floats), "%+v %v", options, shape)
			}
		}
	}
}

func TestManyBatchesFromManyGoroutinesEqualTheSerialRunAndLeakNothing(t *testing.T) {
	e, random := encoder(t, bert.Options{Layers: 1, Int8: true}), rand.New(rand.NewPCG(1, 1))
	var docs []text.Doc
	for i := range 50 {
		docs = append(docs, randomDocs(random, 1, 3+i%6)...)
	}
	serial := encode(t, e, docs...)
	run := func(batches int) {
		var group errgroup.Group
		group.SetLimit(64)
		for i := range batches {
			group.Go(func() error {
				got, err := e.Encode(t.Context(), docs[i%50:][:1])
				assert.True(t, slices.Equal(serial[i%50].Vectors.Floats, got[0].Vectors.Floats))
				return err
			})
		}
		require.NoError(t, group.Wait())
	}
	run(1000)
	before := residentBytes(t)
	run(4000)
	assert.Less(t, residentBytes(t)-before, 16<<20, "one tensor lost at each call would make 34 MB")
}

// residentBytes counts what ONNX Runtime holds too, which Go's own figures do not.
func residentBytes(t *testing.T) int {
	debug.FreeOSMemory()
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip("only Linux says how much memory is resident")
	}
	pages, err := strconv.Atoi(strings.Fields(string(statm))[1])
	require.NoError(t, err)
	return pages * os.Getpagesize()
}

func TestALongTextIsCoveredWhole(t *testing.T) {
	long := doc(append(slices.Repeat([]string{"So it goes on and on."}, 100), "The zipper")...)
	encodings := encode(t, encoder(t, bert.Options{Layers: 1}), long, doc())
	assert.Equal(t, []int{1 + 7*100 + 2, 384}, encodings[0].Vectors.Shape)
	assert.Equal(t, "zipper", encodings[0].Spans[702].In(long.Text))
	assert.Equal(t, []int{1, 384}, encodings[1].Vectors.Shape)
}

func TestSentenceVectorsInInt8StayCloseAndKeepMeaning(t *testing.T) {
	sentences := []string{"The sushi was delicious.", "Tasty raw fish and rice!", "Its keyboard stopped responding after a BIOS update."}
	exact, err := encoder(t, bert.Options{}).Embed(t.Context(), sentences)
	require.NoError(t, err)
	fast, err := encoder(t, bert.Options{Int8: true}).Embed(t.Context(), sentences)
	require.NoError(t, err)
	for i := range sentences {
		assert.InDelta(t, 1, vek32.Dot(exact[i], fast[i]), 0.02)
		t.Log(vek32.Dot(exact[i], fast[i]))
	}
	assert.Greater(t, vek32.Dot(fast[0], fast[1]), vek32.Dot(fast[0], fast[2])+0.3)
}

// miniFolder writes random weights in the shape and under the names of the paper's BERT-mini.
func miniFolder(t *testing.T, edit func(config map[string]any, weights graph.Weights)) string {
	config := map[string]any{"model_type": "bert", "num_hidden_layers": 4, "hidden_size": 256, "num_attention_heads": 4, "intermediate_size": 1024}
	weights, random := graph.Weights{}, rand.New(rand.NewPCG(1, 1))
	add := func(name string, shape ...int) { weights["bert."+name] = graph.Normal(random, 0.05, shape...) }
	for name, rows := range map[string]int{"word": 5, "position": 512, "token_type": 2} {
		add("embeddings."+name+"_embeddings.weight", rows, 256)
	}
	norms := []string{"embeddings"}
	for layer := range 4 {
		prefix := fmt.Sprintf("encoder.layer.%d.", layer)
		norms = append(norms, prefix+"attention.output", prefix+"output")
		for name, shape := range map[string][]int{
			"attention.self.query": {256, 256}, "attention.self.key": {256, 256}, "attention.self.value": {256, 256},
			"attention.output.dense": {256, 256}, "intermediate.dense": {1024, 256}, "output.dense": {256, 1024},
		} {
			add(prefix+name+".weight", shape...)
			add(prefix+name+".bias", shape[0])
		}
	}
	for _, name := range norms {
		add(name+".LayerNorm.gamma", 256)
		add(name+".LayerNorm.beta", 256)
	}
	edit(config, weights)

	configFile, err := json.Marshal(config)
	require.NoError(t, err)
	weightsFile, err := weights.Marshal(nil)
	require.NoError(t, err)
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		hub.ConfigFile: configFile, hub.WeightsFile: weightsFile, hub.VocabularyFile: []byte("[UNK]\n[CLS]\n[SEP]\nnice\ntone\n"),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir
}

func TestBERTMiniLoadsFromAFolder(t *testing.T) {
	e := encoder(t, bert.Options{Name: miniFolder(t, func(map[string]any, graph.Weights) {})})
	vectors := encode(t, e, doc("Nice tone!"))[0].Vectors
	assert.Equal(t, []int{4, 256}, vectors.Shape)
	assert.NotEqual(t, vectors.Row(1), vectors.Row(2))
}

func TestOtherModelsAreRefusedWithTheReason(t *testing.T) {
	for want, edit := range map[string]func(map[string]any, graph.Weights){
		"it is roberta":                        func(config map[string]any, _ graph.Weights) { config["model_type"] = "roberta" },
		"no valid shape":                       func(config map[string]any, _ graph.Weights) { config["num_attention_heads"] = 0 },
		"dense.weight of shape [512 256]":      func(config map[string]any, _ graph.Weights) { config["intermediate_size"] = 512 },
		"embeddings.word_embeddings.weight of": func(_ map[string]any, w graph.Weights) { delete(w, "bert.embeddings.word_embeddings.weight") },
	} {
		_, err := bert.NewEncoder(t.Context(), onnxtest.Runtime(t), bert.Options{Name: miniFolder(t, edit)})
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkEncode(b *testing.B) {
	docs := randomDocs(rand.New(rand.NewPCG(1, 1)), 64, 20)
	for name, options := range map[string]bert.Options{"float32": {}, "int8": {Int8: true}} {
		b.Run(name, func(b *testing.B) {
			e := encoder(b, options)
			for b.Loop() {
				encode(b, e, docs...)
			}
			b.ReportMetric(float64(b.N*64*20)/b.Elapsed().Seconds(), "pieces/s")
		})
	}
}
