package graph

import (
	"fmt"
	"math"
	"slices"

	"aspectmill/internal/neural/onnx"
)

// Add returns v + w. Like Sub, Mul and Div, it broadcasts as NumPy does.
func (v *Value) Add(w *Value) *Value {
	return v.binary("Add", w, func(grad *Value, _ int) *Value { return grad })
}

// Sub returns v - w.
func (v *Value) Sub(w *Value) *Value {
	return v.binary("Sub", w, func(grad *Value, arg int) *Value {
		if arg == 0 {
			return grad
		}
		return grad.Scale(-1)
	})
}

// Mul returns v * w, element by element.
func (v *Value) Mul(w *Value) *Value {
	return v.binary("Mul", w, func(grad *Value, arg int) *Value {
		if arg == 0 {
			return grad.Mul(w)
		}
		return grad.Mul(v)
	})
}

// Div returns v / w.
func (v *Value) Div(w *Value) *Value {
	return v.binary("Div", w, func(grad *Value, arg int) *Value {
		if arg == 0 {
			return grad.Div(w)
		}
		return grad.Div(w).Mul(v.Div(w)).Scale(-1)
	})
}

// Equal returns 1 where v equals w, and else 0. No gradient flows through it.
func (v *Value) Equal(w *Value) *Value {
	return v.apply("Equal", broadcast(v.shape, w.shape), nil, w).as(onnx.Bool).Cast(onnx.Float32)
}

// Greater returns 1 where v is greater than w, and else 0. No gradient flows through it.
func (v *Value) Greater(w *Value) *Value {
	return v.apply("Greater", broadcast(v.shape, w.shape), nil, w).as(onnx.Bool).Cast(onnx.Float32)
}

// Cast changes the type of the elements. No gradient flows through it.
func (v *Value) Cast(typ onnx.Type) *Value {
	return v.apply("Cast", v.shape, attrs{"to": int(typ)}).as(typ)
}

// Scale returns v * factor.
func (v *Value) Scale(factor float32) *Value { return v.Mul(v.graph.Scalar(factor)) }

// Shift returns v + term.
func (v *Value) Shift(term float32) *Value { return v.Add(v.graph.Scalar(term)) }

// Square returns v * v.
func (v *Value) Square() *Value { return v.Mul(v) }

// Relu returns max(v, 0).
func (v *Value) Relu() *Value {
	return v.unary("Relu", func(y *Value) *Value { return y.apply("Sign", y.shape, nil) })
}

// Tanh returns the hyperbolic tangent.
func (v *Value) Tanh() *Value {
	return v.unary("Tanh", func(y *Value) *Value { return v.graph.Scalar(1).Sub(y.Square()) })
}

// Sigmoid returns 1 / (1 + exp(-v)).
func (v *Value) Sigmoid() *Value {
	return v.unary("Sigmoid", func(y *Value) *Value { return y.Sub(y.Square()) })
}

// Softplus returns log(1 + exp(v)), without overflow.
func (v *Value) Softplus() *Value {
	return v.unary("Softplus", func(*Value) *Value { return v.Sigmoid() })
}

// Exp returns e to the power v.
func (v *Value) Exp() *Value { return v.unary("Exp", func(y *Value) *Value { return y }) }

// Log returns the natural logarithm.
func (v *Value) Log() *Value {
	return v.unary("Log", func(*Value) *Value { return v.graph.Scalar(1).Div(v) })
}

// Sqrt returns the square root.
func (v *Value) Sqrt() *Value {
	return v.unary("Sqrt", func(y *Value) *Value { return v.graph.Scalar(0.5).Div(y) })
}

// Gelu returns v * Φ(v), where Φ is the normal distribution function.
func (v *Value) Gelu() *Value {
	return v.unary("Gelu", func(*Value) *Value {
		scaled := v.Scale(1 / math.Sqrt2)
		bell := scaled.Square().Scale(-1).Exp().Mul(scaled).Scale(2 / math.SqrtPi)
		return scaled.apply("Erf", v.shape, nil).Add(bell).Shift(1).Scale(0.5) // Φ(v) + v φ(v)
	})
}

// Detach returns v as a constant: no gradient flows back through it.
func (v *Value) Detach() *Value { return v.apply("Identity", v.shape, nil) }

// unary adds an operator whose derivative is slope(result).
func (v *Value) unary(operator string, slope func(y *Value) *Value) *Value {
	y := v.apply(operator, v.shape, nil)
	return y.withGradient(func(grad *Value, _ int) *Value { return grad.Mul(slope(y)) })
}

// binary adds a broadcasting operator. backward need not undo the broadcast.
func (v *Value) binary(operator string, w *Value, backward func(grad *Value, arg int) *Value) *Value {
	y := v.apply(operator, broadcast(v.shape, w.shape), nil, w)
	return y.withGradient(func(grad *Value, arg int) *Value { return backward(grad, arg).sumTo(y.args[arg].shape) })
}

func broadcast(a, b []int) []int {
	if len(a) < len(b) {
		a, b = b, a
	}
	shape := slices.Clone(a)
	tail := shape[len(a)-len(b):]
	for i, dim := range b {
		switch {
		case dim == 1 || dim == tail[i]:
		case tail[i] == 1 || tail[i] == Any:
			tail[i] = dim
		case dim != Any:
			panic(fmt.Sprintf("graph: shapes %v and %v do not broadcast", a, b))
		}
	}
	return shape
}

// sumTo undoes a broadcast from shape: it sums the axes that were added or stretched.
func (v *Value) sumTo(shape []int) *Value {
	for len(v.shape) > len(shape) {
		v = v.Sum(0).Squeeze(0)
	}
	for axis, dim := range shape {
		if dim == 1 && v.shape[axis] != 1 {
			v = v.Sum(axis)
		}
	}
	return v
}
