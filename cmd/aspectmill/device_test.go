package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/neural/onnx"
)

func TestCUDAWithAProcessorLibraryFailsBeforeAnyWork(t *testing.T) {
	library, err := onnx.Library(t.Context(), onnx.CPU)
	require.NoError(t, err)
	t.Setenv(onnx.LibraryVariable, library)
	inFolder(t, map[string]string{"shop.csv": shop})
	for _, line := range []string{
		"run shop.csv --out out --device cuda",
		"worker --nats nats://127.0.0.1:0 --store lake --role gpu --device cuda:1", // it never gets as far as connecting
		"extract --device cuda",
		"doctor --device cuda",
	} {
		got := aspectmill(t, "The strap is soft.\n", line)
		assert.Equal(t, 1, got.exit, line)
		assert.Contains(t, got.stdout+got.stderr, "is for the processor only", line)
	}
	assert.NoDirExists(t, "out")
}
