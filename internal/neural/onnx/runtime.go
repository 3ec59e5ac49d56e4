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

// Runtime is the loaded library and a device that is known to work.
type Runtime struct {
	device  Device
	library string
}

// Device returns CPU, Rehearsal, or a card with its number.
func (r *Runtime) Device() Device { return r.device }

// String says which library runs on which device.
func (r *Runtime) String() string {
	return fmt.Sprintf("ONNX Runtime %s on %s, from %s", ort.GetVersion(), r.device, r.library)
}

// process is the state that ONNX Runtime forces on us: it loads only once.
var process = struct {
	sync.Mutex
	library  string
	runtimes map[Device]*Runtime // by the device that was asked for
}{runtimes: map[Device]*Runtime{}}

// Open loads ONNX Runtime, after downloading it if need be. It is cheap to call again.
// A process holds one copy of the library, the one that its first call chose.
func Open(ctx context.Context, device Device) (*Runtime, error) {
	device, err := ParseDevice(string(device))
	if err != nil {
		return nil, err
	}
	process.Lock()
	defer process.Unlock()
	if process.runtimes[device] == nil {
		process.runtimes[device], err = open(ctx, device)
	}
	return process.runtimes[device], err
}

func open(ctx context.Context, device Device) (*Runtime, error) {
	if device.build() == CUDA {
		rt, err := openCUDA(ctx, device)
		if err == nil {
			return rt, nil
		}
		if device.IsCUDA() {
			return nil, fmt.Errorf("cannot use CUDA (--device cpu runs without it): %w", err)
		}
		slog.WarnContext(ctx, "this machine has an NVIDIA driver but CUDA does not work: using the processor", "error", err)
	}
	library, err := load(ctx, CPU)
	if err != nil {
		return nil, err
	}
	if device == Auto {
		device = CPU
	}
	return &Runtime{device, library}, nil
}

// load returns the path of the library that the process holds.
func load(ctx context.Context, build Device) (string, error) {
	if process.library != "" {
		return process.library, nil
	}
	library, err := Library(ctx, build)
	if err != nil {
		return "", err
	}
	// The library reads this as it loads, before DisableTelemetry can be called.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return "", err
	}
	ort.SetSharedLibraryPath(library)
	// Every error also comes back from its call, so the library need not print it.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return "", fmt.Errorf("load %s, which must be ONNX Runtime 1.31 or later: %w", library, err)
	}
	process.library = library
	return library, ort.DisableTelemetry()
}

// configure gives a session one thread, the caller's. Callers run sessions side by side instead,
// which wastes nothing on spinning and keeps sums in one order.
func (r *Runtime) configure(options *ort.SessionOptions) error {
	err := errors.Join(
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		options.AddSessionConfigEntry("session.use_env_allocators", "1"), // there is none, unless a test limits memory
		options.SetMemPattern(false),                                     // it would keep a plan for every input shape
	)
	if err != nil || !r.device.IsCUDA() {
		return err
	}
	return appendCUDA(options, r.device.card())
}
