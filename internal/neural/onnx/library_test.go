package onnx

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPythonEnvironmentsLibraryIsUsedIfItFits(t *testing.T) {
	for name, fits := range map[string]bool{"libonnxruntime.so.1.31.2": true, "libonnxruntime.1.40.0.dylib": true, "libonnxruntime.so.1.22.0": false} {
		environment := t.TempDir()
		want := filepath.Join(environment, "lib/python3.12/site-packages/onnxruntime/capi", name)
		require.NoError(t, os.MkdirAll(filepath.Dir(want), 0o755))
		require.NoError(t, os.WriteFile(want, nil, 0o600))
		library, found := installed(environment, CPU)
		require.Equal(t, fits, found && library == want, name)
		_, found = installed(environment, CUDA)
		require.False(t, found, "a card needs the CUDA build")
	}
}
