// Package onnxtest gives tests the real ONNX Runtime.
package onnxtest

import (
	"testing"

	"github.com/stretchr/testify/require"
	ort "github.com/yalue/onnxruntime_go"

	"aspectmill/internal/neural/onnx"
)

// Runtime opens ONNX Runtime on the processor, after downloading it if need be.
func Runtime(t testing.TB) *onnx.Runtime {
	t.Helper()
	return On(t, onnx.CPU)
}

// On is Runtime for any device.
func On(t testing.TB, device onnx.Device) *onnx.Runtime {
	t.Helper()
	rt, err := onnx.Open(t.Context(), device)
	require.NoError(t, err)
	return rt
}

// LimitMemory makes the sessions that the test loads from now on share so many bytes, from the kind of arena that a card uses.
func LimitMemory(t testing.TB, bytes int) {
	t.Helper()
	Runtime(t)
	memory, err := ort.GetMemoryInfo()
	require.NoError(t, err)
	arena, err := ort.NewArenaCfgV2(map[string]int{"max_mem": bytes})
	require.NoError(t, err)
	defer arena.Destroy()
	require.NoError(t, ort.CreateAndRegisterAllocator(memory, arena))
	t.Cleanup(func() { require.NoError(t, ort.UnregisterAllocator(memory)) })
}

// Session loads a model for the length of the test.
func Session(t testing.TB, model []byte) *onnx.Session {
	t.Helper()
	session, err := Runtime(t).NewSession(model)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, session.Close()) })
	return session
}

// Run loads a model and runs it once.
func Run(t testing.TB, model []byte, inputs onnx.Tensors) onnx.Tensors {
	t.Helper()
	outputs, err := Session(t, model).Run(inputs)
	require.NoError(t, err)
	return outputs
}
