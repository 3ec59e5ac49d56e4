// Package workers takes tasks from the queue and runs them. Packages cpu and gpu hold the stages.
package workers

import (
	"context"
	"encoding/json"

	"aspectmill/schemas"
)

// Role is a kind of worker, and the name of its queue.
type Role string

// The roles.
const (
	CPU Role = "cpu"
	GPU Role = "gpu" // runs ONNX graphs: on a card if it has one, else on the processor
)

// Stage is a pure function from Args to Result. Both are small and go through JSON; data lies in
// the blobs that they name. Run may be called twice for one task, even at once.
type Stage[Args, Result any] struct {
	Name string
	Role Role
	// Version must rise whenever the same arguments would give another result.
	Version int
	// Models returns a digest of the embedded weights that the stage uses, if it uses any.
	Models func() string
	// RowForRow promises that every blob in the result is a schemas.Rows with one row for each row
	// of the shard in Args, dead rows too, and that Args holds no tombstones. Such a result
	// outlives edits to its shard, and gc compacts the two together.
	RowForRow bool

	Run func(ctx context.Context, job *Job, args Args) (Result, error)
}

// Info describes a stage apart from its types.
type Info struct {
	Name      string
	Role      Role
	Version   int
	Models    string
	RowForRow bool
}

// AnyStage is a Stage of any types.
type AnyStage interface {
	Info() Info
	run(ctx context.Context, job *Job, args json.RawMessage) (json.RawMessage, error)
}

// Info implements AnyStage.
func (s Stage[Args, Result]) Info() Info {
	info := Info{Name: s.Name, Role: s.Role, Version: s.Version, RowForRow: s.RowForRow}
	if s.Models != nil {
		info.Models = s.Models()
	}
	return info
}

func (s Stage[Args, Result]) run(ctx context.Context, job *Job, encoded json.RawMessage) (json.RawMessage, error) {
	var args Args
	if err := json.Unmarshal(encoded, &args); err != nil {
		return nil, err
	}
	result, err := s.Run(ctx, job, args)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// Task returns the task that calls the stage with args.
func (i Info) Task(args any) (schemas.Task, error) {
	encoded, err := json.Marshal(args)
	return schemas.Task{Stage: i.Name, Version: i.Version, Models: i.Models, Args: encoded}, err
}
