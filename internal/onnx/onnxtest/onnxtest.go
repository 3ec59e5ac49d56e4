// Package onnxtest gives tests the real ONNX Runtime.
package onnxtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"aspectmill/internal/onnx"
)

// Runtime opens ONNX Runtime on the processor, after downloading it if need be.
func Runtime(t testing.TB) *onnx.Runtime {
	t.Helper()
	rt, err := onnx.Open(t.Context(), onnx.CPU)
	require.NoError(t, err)
	return rt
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
