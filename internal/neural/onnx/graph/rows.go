package graph

import (
	"math"

	"github.com/viterin/vek/vek32"

	"aspectmill/internal/neural/onnx"
)

// RoundRows returns a table in signed bytes, and the scale that takes each row back to floats.
func RoundRows(table onnx.Tensor) (rounded, scales onnx.Tensor) {
	scales, bytes := onnx.Zeros(table.Shape[0]), make([]byte, 0, len(table.Floats))
	for i := range scales.Floats {
		scales.Floats[i] = max(vek32.Max(vek32.Abs(table.Row(i))), 1e-12) / math.MaxInt8
		for _, x := range vek32.Round(vek32.DivNumber(table.Row(i), scales.Floats[i])) {
			bytes = append(bytes, byte(int8(x)))
		}
	}
	return onnx.Tensor{Type: onnx.Int8, Shape: table.Shape, Bytes: bytes}, scales
}

// WidenRows undoes RoundRows.
func WidenRows(rounded, scales onnx.Tensor) onnx.Tensor {
	wide, width := onnx.Zeros(rounded.Shape...), rounded.Shape[1]
	for row, scale := range scales.Floats {
		into := wide.Floats[row*width:][:width]
		for i, b := range rounded.Bytes[row*width:][:width] {
			into[i] = float32(int8(b)) * scale
		}
	}
	return wide
}
