package schemas

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Task is one call of a stage. Its result depends on nothing else.
type Task struct {
	Stage   string          `json:"stage"`
	Version int             `json:"version"`
	Models  string          `json:"models,omitempty"` // digest of the embedded weights that the stage uses
	Args    json.RawMessage `json:"args"`             // settings, and the names of input blobs
}

// Digest names a task.
type Digest string

// Digest returns the task's name.
func (t Task) Digest() Digest {
	return Digest(fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%s\n%s", t.Stage, t.Version, t.Models, t.Args))))
}

// Key is where the task's commit record lies.
func (d Digest) Key() string { return fmt.Sprintf("%s%.2s/%s.json", TaskFolder, d, d) }

// Commit is the record of a finished task. It is written after every blob that it names, and a
// task whose record exists is done.
type Commit struct {
	Task
	Result    json.RawMessage `json:"result"`
	RowForRow bool            `json:"row_for_row,omitempty"` // see workers.Stage
}

// Message is a task on the queue. Arguments can outgrow a NATS message, so it only points at them.
type Message struct {
	Format int    `json:"format"`
	Store  string `json:"store"` // the run's output
	Plan   Blob   `json:"plan"`  // a Task on each line, as JSON
	Index  int    `json:"index"`
}

// Model is a pretrained model in the store, so that workers need no network. It names a blob for
// each of the model's files.
type Model map[string]Blob

// Outcome is how an attempt at a task ended.
type Outcome string

// The outcomes.
const (
	Done     Outcome = "done"
	Failed   Outcome = "failed"  // another attempt may succeed
	Fatal    Outcome = "fatal"   // no attempt will
	BadInput Outcome = "input"   // an InputError
	Damaged  Outcome = "damaged" // a blob that it needs is
	Refused  Outcome = "refused" // by a worker that is not fit for it
)

// Report tells a coordinator of an attempt. It is only a hint: the store has the truth.
type Report struct {
	Index   int             `json:"index"`
	Worker  string          `json:"worker"`
	Device  string          `json:"device,omitempty"` // the kind that ran its graphs, if it had any
	Outcome Outcome         `json:"outcome"`
	Seconds float64         `json:"seconds"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   string          `json:"error,omitempty"`
	Blob    Blob            `json:"blob,omitempty"` // the damaged one
}
