package onnx

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"aspectmill/internal/neural/cache"
)

// Version is the release of ONNX Runtime that is fetched.
const Version = "1.32.0"

// LibraryVariable names the environment variable that points at a library to use instead of fetching one.
const LibraryVariable = "ASPECTMILL_ONNXRUNTIME"

// A wheel is one of the Python packages in which ONNX Runtime's makers ship the library.
type wheel struct{ project, platform, library, sha256 string }

const (
	linuxLibrary = "libonnxruntime.so." + Version
	macLibrary   = "libonnxruntime." + Version + ".dylib"
	// wheelPython picks one of the wheels that differ only in their Python binding, so one hash a platform is enough.
	wheelPython = "3.12"
)

var wheels = map[string]wheel{
	"linux/amd64 cpu":  {"onnxruntime", "manylinux_2_28_x86_64", linuxLibrary, "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8"},
	"linux/amd64 cuda": {"onnxruntime-gpu", "manylinux_2_28_x86_64", linuxLibrary, "09637f3e38a1addc308dec5ef825a36eeb786e9615f45ec76aa29909df5cdd36"},
	"linux/arm64 cpu":  {"onnxruntime", "manylinux_2_28_aarch64", linuxLibrary, "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054"},
	"darwin/arm64 cpu": {"onnxruntime", "macosx_14_0_arm64", macLibrary, "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e"},
}

// Library returns the path of the ONNX Runtime library for a device, and downloads it on first use.
// It does not load the library, so a machine without a card can fetch the CUDA build for one that has.
func Library(ctx context.Context, device Device) (string, error) {
	if given := os.Getenv(LibraryVariable); given != "" {
		return filepath.Abs(given)
	}
	if program, err := os.Executable(); err == nil {
		if library, found := installed(filepath.Dir(filepath.Dir(program)), device); found {
			return library, nil
		}
	}
	target := fmt.Sprintf("%s/%s %s", runtime.GOOS, runtime.GOARCH, device.build())
	w, ok := wheels[target]
	if !ok {
		return "", fmt.Errorf("no ONNX Runtime download is known for %s: set %s to the library's path", target, LibraryVariable)
	}
	dir, err := cache.Ensure(ctx, w.project+"-"+Version+"-"+w.platform, func(dir string) error { return w.fetch(ctx, dir) })
	if err != nil {
		return "", fmt.Errorf("fetch ONNX Runtime (or set %s to the library's path): %w", LibraryVariable, err)
	}
	return filepath.Join(dir, w.library), nil
}

// installed finds the library of a Python environment's onnxruntime package. Our wheel depends on
// that package, and puts this program in the environment's bin.
func installed(environment string, device Device) (library string, found bool) {
	const oldestMinor = 31
	libraries, _ := fs.Glob(os.DirFS(environment), "lib*/python*/*-packages/onnxruntime/capi/libonnxruntime.*") // the pattern is sound
	for _, name := range libraries {
		var minor int
		_, err := fmt.Sscanf(strings.TrimLeftFunc(path.Base(name), func(r rune) bool { return !unicode.IsDigit(r) }), "1.%d", &minor)
		library = filepath.Join(environment, name)
		if err == nil && minor >= oldestMinor && (device.build() == CPU || exists(filepath.Join(filepath.Dir(library), cudaProvider))) {
			return library, true
		}
	}
	return "", false
}

// fetch leaves the wheel's shared libraries in dir. Going through pip honours the user's index, proxy and certificates.
func (w wheel) fetch(ctx context.Context, dir string) error {
	slog.InfoContext(ctx, "downloading ONNX Runtime, once", "package", w.project, "version", Version)
	pip := exec.CommandContext(ctx, "pip3", "download", "--quiet", "--no-deps", "--only-binary", ":all:",
		"--python-version", wheelPython, "--platform", w.platform, "--dest", dir, w.project+"=="+Version)
	if output, err := pip.CombinedOutput(); err != nil {
		return fmt.Errorf("pip3 download: %w\n%s", err, output)
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return fmt.Errorf("pip3 download left %d files, not one wheel", len(files))
	}
	file := filepath.Join(dir, files[0].Name())
	if err := cache.Verify(file, w.sha256); err != nil {
		return err
	}
	return errors.Join(unpackLibraries(file, dir), os.Remove(file))
}

func unpackLibraries(wheelFile, dir string) (err error) {
	archive, err := zip.OpenReader(wheelFile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	names, err := fs.Glob(archive, "onnxruntime/capi/libonnxruntime*")
	if err != nil {
		return err
	}
	for _, name := range names {
		library, err := archive.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(cache.Save(filepath.Join(dir, path.Base(name)), library), library.Close()); err != nil {
			return err
		}
	}
	return nil
}
