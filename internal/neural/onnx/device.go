package onnx

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Device is where graphs run: one of the constants, or a card by its number, as in "cuda:1".
type Device string

// The devices. The zero value means Auto.
const (
	Auto      Device = "auto" // CUDA where a card works, else the processor
	CPU       Device = "cpu"
	CUDA      Device = "cuda"      // the first card or an error, never the processor
	Rehearsal Device = "rehearsal" // a card's graphs and batches on the processor, slowly, to check them where there is no card
)

var deviceName = regexp.MustCompile(`^(auto|cpu|cuda(:\d{1,3})?|rehearsal)$`)

// ParseDevice checks a device's name.
func ParseDevice(name string) (Device, error) {
	if name == "" {
		return Auto, nil
	}
	if !deviceName.MatchString(name) {
		return "", fmt.Errorf("unknown device %q: use auto, cpu or cuda, or cuda:N for the card with that number", name)
	}
	return Device(name), nil
}

// IsCUDA reports whether d names a card.
func (d Device) IsCUDA() bool { return strings.HasPrefix(string(d), string(CUDA)) }

// card returns the number of the card to try.
func (d Device) card() string {
	if _, number, ok := strings.Cut(string(d), ":"); ok {
		return number
	}
	return "0"
}

// build returns which build of the library is worth trying, CPU or CUDA.
func (d Device) build() Device {
	if d.IsCUDA() || (d == Auto || d == "") && hasDriver() {
		return CUDA
	}
	return CPU
}

// driverFiles are how Linux, and Linux under Windows, reach a card.
var driverFiles = []string{"/dev/nvidiactl", "/dev/dxg"}

func hasDriver() bool { return slices.ContainsFunc(driverFiles, exists) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
