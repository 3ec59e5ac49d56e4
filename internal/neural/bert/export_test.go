package bert

import "aspectmill/internal/neural/onnx"

// WatchBatches calls watch with the size of each batch that e tries from now on.
func (e *Encoder) WatchBatches(watch func(windows, length int)) {
	inputs := e.network.inputs
	e.network.inputs = func(batch []Window) onnx.Tensors {
		watch(len(batch), Longest(batch))
		return inputs(batch)
	}
}
