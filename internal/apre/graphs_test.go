package apre

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/apre/planted"
	"aspectmill/internal/apre/ratings"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/onnxtest"
)

func TestPublishedGraphs(t *testing.T) {
	f := newFixture(t, planted.New(6, 80, 20, 8).Reviews)
	f.Epochs = 2
	network, _ := f.trained(t)
	network.Trust = Channels{Explicit: 0.9, Implicit: 0.5}

	type call struct {
		Model  []byte
		Inputs onnx.Tensors
	}
	target, models := f.Sample.Test[0], network.Models()
	calls := []call{{f.layers.Model(), (&tokenFeeder{layers: f.layers}).reviews("", []Halves{ToHalves(embed("The strap is superb.").Floats)})}}
	profiles := onnx.Tensors{}
	for _, side := range ratings.Sides {
		histories := f.Sample.heldOutBatch([]*ratings.Row{target}).histories[side]
		tower := call{models[side.String()+".onnx"], towerInputs(side, histories, f.Width, f.AspectCount)}
		for name, output := range onnxtest.Run(t, tower.Model, tower.Inputs) {
			profiles[side.String()+"."+name] = output
		}
		calls = append(calls, tower)
	}
	calls = append(calls, call{models["heads.onnx"], profiles})

	t.Run("give what is served", func(t *testing.T) {
		model, owners := f.serve(t, network, ratings.Training)
		user, item := owners[ratings.User][target.User], owners[ratings.Item][target.Item]
		e, out := model.Explain(user, item), onnxtest.Run(t, models["heads.onnx"], profiles)
		assert.InDelta(t, e.Implicit-model.Base.Joint(user.Bias, item.Bias), out["implicit"].Floats[0], 1e-5)
		require.NotZero(t, e.Aspects[0].Personal)
		for _, reason := range e.Aspects {
			assert.InDelta(t, reason.Personal, out["contributions"].Floats[slices.Index(planted.Aspects, reason.Aspect)], 1e-5)
		}
	})

	t.Run("give the same in Python", func(t *testing.T) {
		python := cmp.Or(os.Getenv("PYTHON"), "python3")
		if os.Getenv("PYTHON") == "" && exec.CommandContext(t.Context(), python, "-c", "import onnxruntime").Run() != nil {
			t.Skip("set PYTHON to an interpreter that has onnxruntime")
		}
		request, err := json.Marshal(calls)
		require.NoError(t, err)
		command := exec.CommandContext(t.Context(), python, "../../bench/run_graphs.py")
		command.Stdin, command.Stderr = bytes.NewReader(request), t.Output()
		reply, err := command.Output()
		require.NoError(t, err)
		var theirs []map[string][]float32
		require.NoError(t, json.Unmarshal(reply, &theirs))
		for i, call := range calls {
			for name, ours := range onnxtest.Run(t, call.Model, call.Inputs) {
				assert.InDeltaSlice(t, ours.Floats, theirs[i][name], 1e-5, name)
			}
		}
	})
}
