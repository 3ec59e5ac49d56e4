package onnx_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"aspectmill/internal/onnx"
	"aspectmill/internal/onnx/graph"
	"aspectmill/internal/onnx/onnxtest"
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
	_, err = onnx.Open(t.Context(), "gpu")
	require.ErrorContains(t, err, "use auto, cpu or cuda")
}

func TestTheProbeForCUDAIsAValidModel(t *testing.T) {
	x := onnx.Floats([]float32{1, 2})
	require.Equal(t, x, onnxtest.Run(t, []byte(onnx.IdentityModel), onnx.Tensors{"x": x})["y"])
}

func TestCUDAWithAProcessorLibraryIsAnError(t *testing.T) {
	library, err := onnx.Library(t.Context(), onnx.CPU)
	require.NoError(t, err)
	t.Setenv(onnx.LibraryVariable, library)
	_, err = onnx.Open(t.Context(), onnx.CUDA)
	require.ErrorContains(t, err, "cannot use CUDA")
	require.ErrorContains(t, err, "onnxruntime-gpu")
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
