// Package gpu holds the stages that run ONNX graphs: with CUDA where the worker has a card, on
// the processor otherwise.
package gpu

import "aspectmill/workers"

// Stages lists them all.
var Stages = []workers.AnyStage{
	Choose, Teach,
	Adapt, Encode, Train, Evaluate, EndToEnd, Profile,
}
