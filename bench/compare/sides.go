package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"aspectmill/coordinator/ingest"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/reviews"
	"aspectmill/internal/testbed/cputime"
	"aspectmill/schemas"
)

type bench struct {
	corpus, binary, python string
	sample                 int

	dir       string
	reviews   int
	spacyRate float64
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// prepare writes the sample, a review a line, with its title since aspectmill mines that too.
func (b *bench) prepare() {
	b.dir = must(os.MkdirTemp("", "aspectmill-bench-"))
	var texts []string
	for row, err := range reviews.ReadFile(b.corpus) {
		check(err)
		if reviews.TitleAdds(row.Title, row.Text) {
			row.Text = row.Title + ". " + row.Text
		}
		texts = append(texts, strings.Join(strings.Fields(row.Text), " "))
	}
	b.reviews, b.sample = len(texts), min(b.sample, len(texts))
	var sample strings.Builder
	for i := range b.sample {
		sample.WriteString(texts[i*len(texts)/b.sample] + "\n")
	}
	check(os.WriteFile(b.path("sample.txt"), []byte(sample.String()), 0o600))
	check(os.WriteFile(b.path("all.txt"), []byte(strings.Join(texts, "\n")), 0o600))
	check(os.WriteFile(b.path("one.txt"), []byte(texts[0]+"\n"), 0o600))
}

// run returns what a process printed, and the CPU seconds that all of it took.
func run(command *exec.Cmd) (output string, seconds float64) {
	var complaints strings.Builder
	command.Stderr = &complaints
	command.Env = append(command.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "NUMBA_NUM_THREADS=1")
	printed, err := command.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
	return string(printed), (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
}

// peer returns the number that a script prints first.
func (b *bench) peer(script string, args ...string) float64 {
	output, _ := run(exec.Command(b.python, append([]string{filepath.Join("bench", script)}, args...)...))
	return must(strconv.ParseFloat(strings.Fields(output)[0], 64))
}

func job(flags ...string) func(*bench) float64 {
	return func(b *bench) float64 {
		return float64(b.reviews) / b.runJob(b.corpus, must(os.MkdirTemp(b.dir, "out")), flags...)
	}
}

// runJob returns the CPU seconds of a run.
func (b *bench) runJob(input, out string, flags ...string) float64 {
	command := exec.Command(b.binary, append([]string{"run", input, "--out", out, "--device", "cpu"}, flags...)...)
	_, seconds := run(command)
	log.Printf("run %s %s: %.0f CPU-seconds, a peak of %d MB, and %d MB stored",
		filepath.Base(input), flags, seconds, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10, blobBytes(out)>>20)
	return seconds
}

// blobBytes is nearly all of a store, since a run's files are links to its blobs.
func blobBytes(out string) (size int64) {
	for object, err := range must(store.Open(out)).List(context.Background(), schemas.BlobFolder) {
		size += must(object, err).Size
	}
	return size
}

func (b *bench) spacy() float64 {
	if b.spacyRate == 0 {
		b.spacyRate = float64(b.sample) / b.peer("spacy_parse.py", b.path("sample.txt"))
	}
	return b.spacyRate
}

// bertopic gets the whole corpus, since its cost is not linear.
func (b *bench) bertopic() float64 {
	return float64(b.reviews) / b.peer("themes_bertopic.py", b.path("all.txt"))
}

// ingest is timed in this process, since no command stops after it.
func (b *bench) ingest() float64 {
	ctx, quiet, out := context.Background(), slog.New(slog.DiscardHandler), must(store.Open(must(os.MkdirTemp(b.dir, "shards"))))
	files, start := must(ingest.Find(ctx, []string{b.corpus}, nil, quiet)), cputime.Seconds()
	must(ingest.Run(ctx, out, quiet, schemas.Catalog{}, files, ingest.DefaultOptions()))
	return float64(b.reviews) / (cputime.Seconds() - start)
}

func (b *bench) pyarrow() float64 {
	return float64(b.reviews) / b.peer("ingest_pyarrow.py", b.corpus, b.path("peer.arrow"))
}

// encoder also writes down the layers and the windows that torch is given.
func (b *bench) encoder() float64 {
	output, _ := run(exec.Command("go", "run", "./bench/encoder", "-text", b.path("sample.txt"), "-workload", b.path("workload.json")))
	return float64(b.sample) / must(strconv.ParseFloat(strings.Fields(output)[0], 64))
}

func (b *bench) torch() float64 {
	return float64(b.sample) / b.peer("encoder_torch.py", b.path("workload.json"))
}

func (b *bench) word2vec() float64 {
	command := exec.Command("go", "test", "-run=^$", "-bench=^BenchmarkTrain$", "-benchtime=1x", "./internal/nlp/word2vec")
	command.Env = append(os.Environ(), fmt.Sprint("WORD2VEC_TEXT=", b.path("sample.txt")))
	output, _ := run(command)
	return must(strconv.ParseFloat(regexp.MustCompile(`(\S+) words/cpu-s`).FindStringSubmatch(output)[1], 64))
}

func (b *bench) gensim() float64 { return b.peer("word2vec_gensim.py", b.path("sample.txt")) }

func (b *bench) extract() float64 {
	command := exec.Command(b.binary, "extract")
	command.Stdin = must(os.Open(b.path("one.txt")))
	_, seconds := run(command)
	return 1 / seconds
}

func (b *bench) spacyStart() float64 {
	_, seconds := run(exec.Command(b.python, filepath.Join("bench", "spacy_parse.py"), b.path("one.txt")))
	return 1 / seconds
}
