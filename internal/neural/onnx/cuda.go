package onnx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	ort "github.com/yalue/onnxruntime_go"
)

// cudaProvider is the part of onnxruntime-gpu that ONNX Runtime looks for beside its own library.
const cudaProvider = "libonnxruntime_providers_cuda.so"

// supportedCards are those that the wheel of [Version] is compiled for. It has no PTX that a driver could compile for others.
const supportedCards = "compute capability 7.5, 8.x, 9.0 or 12.0 (T4, A100, A10, L4, L40, H100, H200, RTX 20 to 50, RTX PRO; not V100, B200 or B300)"

// openCUDA checks each thing that a card needs in turn, so that the error names the first one missing.
func openCUDA(ctx context.Context, device Device) (*Runtime, error) {
	if os.Getenv(LibraryVariable) == "" && !hasDriver() { // spares a download of 250 MB
		return nil, fmt.Errorf("no NVIDIA driver: %s is missing (a container needs --gpus or a GPU request)", driverFiles[0])
	}
	library, err := load(ctx, CUDA)
	if err != nil {
		return nil, err
	}
	if !exists(filepath.Join(filepath.Dir(library), cudaProvider)) {
		return nil, fmt.Errorf("%s is for the processor only: it has no %s beside it, as onnxruntime-gpu's library does", library, cudaProvider)
	}
	rt := &Runtime{device: CUDA + ":" + Device(device.card()), library: library}
	if err := rt.probe(); err != nil {
		return nil, fmt.Errorf("card %s does not start; it needs CUDA 13 and cuDNN 9 where the loader finds them (LD_LIBRARY_PATH), "+
			"and must be one that ONNX Runtime %s has code for: %s: %w", device.card(), Version, supportedCards, err)
	}
	return rt, nil
}

func appendCUDA(options *ort.SessionOptions, card string) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	err = cuda.Update(map[string]string{
		"device_id": card,
		"use_tf32":  "0", // TF32 keeps ten bits of a product, too few for training to agree with the processor
		// Every kernel for attention but cuDNN's (8), which builds a plan for each shape of batch.
		"sdpa_kernel": "55",
	})
	if err == nil {
		err = options.AppendExecutionProviderCUDA(cuda)
	}
	return errors.Join(err, cuda.Destroy())
}

// probeModel is an ONNX model of y = ReduceMax(Relu(x × x)). That takes cuBLAS, a kernel of ONNX Runtime's own,
// and cuDNN, which is loaded only when an operator asks for it.
const probeModel = "\x08\x09\x42\x02\x10\x14\x3a\x4d" +
	"\x0a\x11\x0a\x01x\x0a\x01x\x12\x01p\x22\x06MatMul" +
	"\x0a\x0c\x0a\x01p\x12\x01r\x22\x04Relu" +
	"\x0a\x11\x0a\x01r\x12\x01y\x22\x09ReduceMax" + "\x12\x01g" +
	"\x5a\x09\x0a\x01x\x12\x04\x0a\x02\x08\x01" + "\x62\x09\x0a\x01y\x12\x04\x0a\x02\x08\x01"

// probe proves that the device computes. A provider can load and yet have no code for the card.
func (r *Runtime) probe() error {
	session, err := r.NewSession([]byte(probeModel))
	if err != nil {
		return err
	}
	_, err = session.Run(Tensors{"x": Floats([]float32{1, 2, 3, 4}, 2, 2)})
	return errors.Join(err, session.Close())
}
