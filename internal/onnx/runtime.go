// Package onnx runs ONNX models on ONNX Runtime, with plain Go tensors in and out.
//
// [Open] finds or fetches the library and checks the device; [Runtime.NewSession] loads a model.
// Package graph builds and trains the models.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Device is where graphs run.
type Device string

// The devices. The zero value means Auto.
const (
	Auto Device = "auto" // CUDA where a card works, else the processor
	CPU  Device = "cpu"
	CUDA Device = "cuda" // CUDA or an error, never the processor
)

// ParseDevice checks a device's name.
func ParseDevice(name string) (Device, error) {
	switch device := Device(name); device {
	case Auto, CPU, CUDA:
		return device, nil
	case "":
		return Auto, nil
	}
	return "", fmt.Errorf("unknown device %q: use auto, cpu or cuda", name)
}

// resolve turns Auto into the device that is worth trying.
func (d Device) resolve() Device {
	if d == CUDA || d != CPU && hasDriver() {
		return CUDA
	}
	return CPU
}

const driverFile = "/dev/nvidiactl"

func hasDriver() bool {
	_, err := os.Stat(driverFile)
	return err == nil
}

// Runtime is the loaded library and a device that is known to work.
type Runtime struct{ device Device }

// Device returns CPU or CUDA.
func (r *Runtime) Device() Device { return r.device }

// Open loads ONNX Runtime, after downloading it if need be. It is cheap to call again.
// A process holds one copy of the library, the one that its first call chose.
func Open(ctx context.Context, device Device) (*Runtime, error) {
	device, err := ParseDevice(string(device))
	if err != nil {
		return nil, err
	}
	if device.resolve() == CUDA {
		rt, err := openCUDA(ctx)
		if err == nil {
			return rt, nil
		}
		if device == CUDA {
			return nil, fmt.Errorf("cannot use CUDA (--device cpu runs without it): %w", err)
		}
		slog.WarnContext(ctx, "this machine has an NVIDIA driver but CUDA does not work: using the processor", "error", err)
	}
	if err := load(ctx, CPU); err != nil {
		return nil, err
	}
	return &Runtime{CPU}, nil
}

// identityModel is an ONNX model of one Identity node. Loading it proves that a provider starts.
const identityModel = "\x08\x09\x42\x02\x10\x14\x3a\x2b\x0a\x10\x0a\x01x\x12\x01y\x22\x08Identity\x12\x01g" +
	"\x5a\x09\x0a\x01x\x12\x04\x0a\x02\x08\x01\x62\x09\x0a\x01y\x12\x04\x0a\x02\x08\x01"

func openCUDA(ctx context.Context) (*Runtime, error) {
	if os.Getenv(LibraryVariable) == "" && !hasDriver() { // spares a download of 250 MB
		return nil, fmt.Errorf("no NVIDIA driver: %s is missing", driverFile)
	}
	if err := load(ctx, CUDA); err != nil {
		return nil, err
	}
	rt := &Runtime{CUDA}
	probe, err := rt.NewSession([]byte(identityModel))
	if err != nil {
		return nil, fmt.Errorf("it needs a card, the onnxruntime-gpu library, CUDA 13 and cuDNN 9: %w", err)
	}
	return rt, probe.Close()
}

var loading sync.Mutex

func load(ctx context.Context, device Device) error {
	loading.Lock()
	defer loading.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	library, err := Library(ctx, device)
	if err != nil {
		return err
	}
	// The library reads this as it loads, before DisableTelemetry can be called.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(library)
	// Every error also comes back from its call, so the library need not print it.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("load %s, which must be ONNX Runtime 1.31 or later: %w", library, err)
	}
	return ort.DisableTelemetry()
}

// configure gives a session one thread, the caller's. Callers run sessions side by side instead,
// which wastes nothing on spinning and keeps sums in one order.
func (r *Runtime) configure(options *ort.SessionOptions) error {
	err := errors.Join(
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		options.SetMemPattern(false), // it would keep a plan for every input shape
	)
	if err != nil || r.device != CUDA {
		return err
	}
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	// TF32 keeps ten bits of a product, too few to agree with the processor.
	return errors.Join(cuda.Update(map[string]string{"use_tf32": "0"}), options.AppendExecutionProviderCUDA(cuda), cuda.Destroy())
}
