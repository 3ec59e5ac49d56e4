"""Run .onnx files on Python's onnxruntime: a JSON list of calls on stdin, a list of their outputs on stdout."""

import base64
import json
import sys

import numpy as np
import onnxruntime

results = []
for call in json.load(sys.stdin):
    session = onnxruntime.InferenceSession(
        base64.b64decode(call["Model"]), providers=["CPUExecutionProvider"]
    )
    feed = {}
    for wanted in session.get_inputs():
        tensor = call["Inputs"][wanted.name]
        values = (
            np.array(tensor["Ints"], np.int64)
            if tensor["Ints"]
            else np.array(tensor["Floats"], np.float32)
        )
        feed[wanted.name] = values.reshape(tensor["Shape"])
    outputs = zip(session.get_outputs(), session.run(None, feed), strict=True)
    results.append({output.name: values.ravel().tolist() for output, values in outputs})
json.dump(results, sys.stdout)
