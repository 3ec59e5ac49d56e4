package statements

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/statements/labels"
)

// example is a clause to learn from.
type example struct {
	pieces  []int32
	meaning []float32 // the multilingual encoder's vector, if that is what the network reads
	target  []float32
	stars   float64

	// Only if it is labelled.
	tokens []float32
	kinds  []string
	reason int // counted from 1
}

// course is all that a training goes through.
type course struct {
	unlabelled, labelled []example
	words                []example // each piece of the vocabulary by itself, in order
	goods                goods
	reasonKinds          []string // the kind of each known reason
}

// longestUnlabelled is in bytes. Longer clauses cost the teacher much and add little.
const longestUnlabelled = 160

// longestExample is in pieces. Each greater length would have a batch of its own, with next to nothing in it.
const longestExample = 36

func (t *teachers) prepare(ctx context.Context, recipe Recipe, vocabulary []byte, random *rand.Rand) (c course, err error) {
	var texts []string
	var all []example
	add := func(s string, e example) {
		e.pieces = pieceIDs(t.encoder.Tokenizer, s, text.Whole(s))
		e.pieces = e.pieces[:min(len(e.pieces), longestExample)]
		texts, all = append(texts, s), append(all, e)
	}
	tokens, err := t.tokens(ctx, recipe.Labelled)
	if err != nil {
		return c, err
	}
	numbers := numberReasons(recipe.Labelled)
	for i, clause := range recipe.Labelled {
		add(clause.Text(), example{tokens: tokens[i], kinds: clause.Kinds, reason: numbers[clause.Reason]})
	}
	for _, review := range recipe.Unlabelled {
		for _, span := range Cut(review.Text) {
			if span.End-span.Start <= longestUnlabelled {
				add(span.In(review.Text), example{stars: review.Stars})
			}
		}
	}
	c.reasonKinds = make([]string, len(numbers))
	for _, e := range all {
		if e.reason > 0 {
			c.reasonKinds[e.reason-1] = e.kinds[0]
		}
	}
	if recipe.Multilingual {
		c.labelled, c.unlabelled = all[:len(tokens)], all[len(tokens):]
		return c, t.aimAtShipped(ctx, texts, all)
	}
	clauseCount := len(all)
	for piece := range strings.Lines(string(vocabulary)) {
		texts = append(texts, strings.TrimPrefix(strings.TrimSpace(piece), "##"))
		all = append(all, example{pieces: []int32{int32(len(all) - clauseCount)}})
	}

	vectors, err := t.embed(ctx, texts)
	if err != nil {
		return c, err
	}
	wordings := make([][][]float32, len(numbers))
	for i, e := range all {
		if e.reason > 0 {
			wordings[e.reason-1] = append(wordings[e.reason-1], vectors[i])
		}
	}
	space, err := fitSpace(spaceSample(vectors[:clauseCount], slices.Concat(wordings...), random), wordings, random)
	if err != nil {
		return c, err
	}
	for i := range all {
		all[i].target = unit(space.apply(vectors[i]))
	}
	c.labelled, c.unlabelled, c.words = all[:len(tokens)], all[len(tokens):clauseCount], all[clauseCount:]
	if c.goods, err = t.goods(ctx, space); err != nil {
		return c, err
	}
	for i, e := range all[:clauseCount] {
		all[i].target = c.goods.playDown(e)
	}
	return c, nil
}

// aimAtShipped gives each example its meaning, and each English one the shipped model's direction as its target.
// The encoder carries that over to other languages. A target of zero pulls nowhere.
func (t *teachers) aimAtShipped(ctx context.Context, texts []string, all []example) error {
	meanings, err := t.embed(ctx, texts)
	for i, meaning := range meanings {
		if all[i].meaning = meaning; language.MayBeEnglish(texts[i]) {
			all[i].target = Shipped().direction(Shipped().readText(texts[i]))
		}
	}
	return err
}

// spaceSample takes as many clauses with a reason as without, since the space is for telling reasons apart.
func spaceSample(all, reasoned [][]float32, random *rand.Rand) [][]float32 {
	return slices.Concat(reasoned, bert.Pick(all, random.Perm(len(all))[:min(len(all), len(reasoned))]))
}

// numberReasons counts from 1 the reasons that several clauses give.
func numberReasons(labelled []labels.Clause) map[string]int {
	counts, numbers := map[string]int{}, map[string]int{}
	for _, clause := range labelled {
		counts[clause.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if reason != "" && counts[reason] > 1 {
			numbers[reason] = len(numbers) + 1
		}
	}
	return numbers
}

// reasonCentres returns the direction of each reason's mean vector: [reasons, Dimensions].
func (c course) reasonCentres(vector func(example) []float32) onnx.Tensor {
	centres := onnx.Zeros(len(c.reasonKinds), Dimensions)
	for _, e := range c.labelled {
		if e.reason > 0 && e.target != nil {
			vek32.Add_Inplace(centres.Row(e.reason-1), vector(e))
		}
	}
	for i := range c.reasonKinds {
		copy(centres.Row(i), unit(centres.Row(i)))
	}
	return centres
}

// firstTable starts each piece at the encoder's vector for it, shortened if the piece is common (Arora et al. 2017).
func (c course) firstTable() onnx.Tensor {
	counts, total := make([]float32, len(c.words)), float32(1)
	for _, e := range slices.Concat(c.unlabelled, c.labelled) {
		for _, id := range e.pieces {
			counts[id]++
			total++
		}
	}
	var targets [][]float32
	for _, word := range c.words {
		targets = append(targets, word.target)
	}
	const common = 1e-3
	centre, table := mean(targets), onnx.Zeros(len(c.words), pieceWidth)
	for id, word := range c.words {
		length := bagLength * (0.15 + 0.85*common/(common+counts[id]/total))
		copy(table.Row(id), vek32.MulNumber(unit(vek32.Sub(word.target, centre)), length))
	}
	return table
}

// batches shuffles examples into batches of one length, with about so many pieces in each.
func batches(examples []example, pieces int, random *rand.Rand) (all [][]example) {
	var byLength [longestExample + 1][]example
	for _, i := range random.Perm(len(examples)) {
		byLength[len(examples[i].pieces)] = append(byLength[len(examples[i].pieces)], examples[i])
	}
	for length := 1; length <= longestExample; length++ {
		all = slices.AppendSeq(all, slices.Chunk(byLength[length], pieces/max(length, 6)))
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// inputs lays out a batch. It replaces a share of the pieces with padding, so that no one word is relied on.
func inputs(batch []example, hidden float64, random *rand.Rand) onnx.Tensors {
	n, length := len(batch), len(batch[0].pieces)
	windows := make([]int64, 0, n*length*3)
	target, tone, rated := onnx.Zeros(n, Dimensions), onnx.Zeros(n, 1), onnx.Zeros(n, 1)
	meanings := onnx.Zeros(n, len(batch[0].meaning))
	for i, e := range batch {
		copy(meanings.Row(i), e.meaning)
		padded := slices.Concat([]int32{padding}, e.pieces, []int32{padding})
		for j := range padded {
			if length > 3 && random.Float64() < hidden {
				padded[j] = padding
			}
		}
		for j := range length {
			windows = append(windows, int64(padded[j]), int64(padded[j+1]), int64(padded[j+2]))
		}
		copy(target.Row(i), e.target)
		if e.stars > 0 {
			tone.Floats[i], rated.Floats[i] = float32(e.stars-3)/2, 1
		}
	}
	return onnx.Tensors{piecesInput: onnx.Ints(windows, n, length, 3), meaningInput: meanings, targetInput: target, toneInput: tone, ratedInput: rated}
}

// addLabels adds what the kind and reason losses read.
func (c course) addLabels(tensors onnx.Tensors, batch []example, taggerWidth int) onnx.Tensors {
	n := len(batch)
	tokens := onnx.Zeros(n, len(batch[0].pieces), taggerWidth)
	allowed, weight, reason := onnx.Zeros(n, int(classCount)), onnx.Zeros(n, 1), onnx.Zeros(n, 1+len(c.reasonKinds))
	for i, e := range batch {
		copy(tokens.Row(i), e.tokens)
		for class := range classes {
			if slices.Contains(e.kinds, classes[class].label) {
				allowed.Row(i)[class] = 1
			}
		}
		weight.Floats[i] = float32(min(1, len(e.kinds)))
		reason.Row(i)[e.reason] = 1
		for j, kind := range c.reasonKinds {
			if e.reason == 0 && slices.Contains(e.kinds, kind) { // it may be one that its label does not name
				reason.Row(i)[1+j] = 1
			}
		}
	}
	tensors[tokensInput], tensors[allowedInput], tensors[weightInput], tensors[reasonInput] = tokens, allowed, weight, reason
	return tensors
}
