package onnx_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/neural/onnx/graph"
	"aspectmill/internal/neural/onnx/onnxtest"
)

func doubling() []byte {
	g := graph.New(nil)
	return g.Model(graph.Outputs{"y": g.Input("x", graph.Any).Scale(2)})
}

func TestOneSessionServesManyGoroutines(t *testing.T) {
	session := onnxtest.Session(t, doubling())
	var group errgroup.Group
	group.SetLimit(64)
	for i := range 5000 {
		group.Go(func() error {
			x, want := onnx.Zeros(1+i%50), onnx.Zeros(1+i%50)
			x.Floats[i%50], want.Floats[i%50] = float32(i), float32(2*i)
			got, err := session.Run(onnx.Tensors{"x": x})
			assert.Equal(t, want, got["y"])
			return err
		})
	}
	require.NoError(t, group.Wait())
}

func TestBadCallsAreErrors(t *testing.T) {
	session := onnxtest.Session(t, doubling())
	_, err := session.Run(nil)
	require.ErrorContains(t, err, `needs the input "x"`)
	_, err = session.Run(onnx.Tensors{"x": onnx.Floats([]float32{1, 2}, 3)})
	require.ErrorContains(t, err, "do not fill the shape [3]")
	_, err = onnxtest.Runtime(t).NewSession(doubling()[:40])
	require.ErrorContains(t, err, "not an ONNX model")
}

func TestTheProbeForCUDAIsAValidModel(t *testing.T) {
	y := onnxtest.Run(t, []byte(onnx.ProbeModel), onnx.Tensors{"x": onnx.Floats([]float32{1, -2, 3, 4}, 2, 2)})["y"]
	require.Equal(t, onnx.Floats([]float32{15}, 1, 1), y)
}

func TestDeviceNames(t *testing.T) {
	for name, card := range map[string]bool{"": false, "auto": false, "cpu": false, "rehearsal": false, "cuda": true, "cuda:3": true} {
		device, err := onnx.ParseDevice(name)
		require.NoError(t, err)
		assert.Equal(t, card, device.IsCUDA(), name)
	}
	for _, name := range []string{"gpu", "cuda:", "cuda:-1", "cuda:one", "cpu:1", "cuda:0,1"} {
		_, err := onnx.ParseDevice(name)
		assert.ErrorContains(t, err, "use auto, cpu or cuda", name)
	}
}

func TestCUDAWithAProcessorLibraryIsAnError(t *testing.T) {
	library, err := onnx.Library(t.Context(), onnx.CPU)
	require.NoError(t, err)
	t.Setenv(onnx.LibraryVariable, library)
	for _, device := range []onnx.Device{onnx.CUDA, "cuda:1"} {
		rt, err := onnx.Open(t.Context(), device)
		require.Nil(t, rt)
		require.ErrorContains(t, err, "cannot use CUDA")
		require.ErrorContains(t, err, library+" is for the processor only")
	}
}

func TestAWheelWithAnotherChecksumIsRefused(t *testing.T) {
	sh, err := exec.LookPath("sh")
	require.NoError(t, err)
	dir := t.TempDir()
	pip := "#!" + sh + "\nwhile [ $1 != --dest ]; do shift; done; echo damaged > $2/onnxruntime.whl\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pip3"), []byte(pip), 0o755))
	for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, dir)
	}
	t.Setenv(onnx.LibraryVariable, "")
	_, err = onnx.Library(t.Context(), onnx.CPU)
	require.ErrorContains(t, err, "not the pinned")
}
