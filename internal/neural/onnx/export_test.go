package onnx

const ProbeModel = probeModel
