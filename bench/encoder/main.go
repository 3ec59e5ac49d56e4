// Command encoder times the tagger's pass over some reviews, from WordPiece to pairs and token vectors, loading aside.
// On a card the vectors stay there, as they do in a run.
// It prints the CPU seconds and the seconds on the clock, and describes the work for bench/encoder_torch.py.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"aspectmill/internal/neural/bert"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/tagger"
	"aspectmill/internal/nlp/text"
	"aspectmill/internal/testbed/cputime"
)

func main() {
	log.SetFlags(0)
	device := flag.String("device", "cpu", "where the graph runs")
	reviews := flag.String("text", "", "`file` with a review on each line")
	workload := flag.String("workload", "", "JSON `file` to write the layers' shapes and the windows' lengths to")
	flag.Parse()
	if err := run(context.Background(), onnx.Device(*device), *reviews, *workload); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, device onnx.Device, reviews, workload string) error {
	lines, err := os.ReadFile(reviews)
	if err != nil {
		return err
	}
	var docs []text.Doc
	for line := range strings.Lines(string(lines)) {
		docs = append(docs, text.Segment(line))
	}
	rt, err := onnx.Open(ctx, device)
	if err != nil {
		return err
	}
	model, err := tagger.Open(ctx, rt, tagger.Options{})
	if err != nil {
		return err
	}
	read := func(docs []text.Doc) error {
		_, _, err := model.Encode(ctx, docs)
		return err
	}
	if rt.Device() != onnx.CPU {
		pass, err := model.NewPass(rt)
		if err != nil {
			return err
		}
		read = func(docs []text.Doc) error {
			_, _, err := pass.Run(model.Cover(docs), onnx.Tensors{})
			return err
		}
	}
	perCall := max(1, len(docs)*bert.TextAtOnce(rt.Device())/max(1, len(lines)))
	if rt.Device().IsCUDA() { // its first calls load kernels and claim memory
		err = encode(read, docs, perCall)
	}

	cpu, clock := cputime.Seconds(), time.Now()
	if err := errors.Join(err, encode(read, docs, perCall)); err != nil {
		return err
	}
	fmt.Println(cputime.Seconds()-cpu, time.Since(clock).Seconds())
	return describe(workload, model, docs)
}

// encode keeps a call going on every core, as a worker does.
func encode(read func([]text.Doc) error, docs []text.Doc, perCall int) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(docs, perCall) {
		group.Go(func() error { return read(some) })
	}
	return group.Wait()
}

func describe(path string, model *tagger.Tagger, docs []text.Doc) error {
	var work struct {
		Config  bert.Config
		Shapes  []bert.Shape
		Lengths []int
	}
	work.Config, work.Shapes = model.Shapes()
	for _, window := range model.Cover(docs).Windows {
		work.Lengths = append(work.Lengths, len(window))
	}
	file, err := json.Marshal(work)
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o600)
}
