//go:build linux

package clustertest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var (
	aspectmill = flag.String("aspectmill", "", "the program to test (default: build it)")
	natsServer = flag.String("nats-server", "", "the NATS server (default: the one in go.mod)")
	isolated   = flag.Bool("isolated", false, "set by TestMain, in the copy that has mounts of its own")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *isolated {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "clustertest-")
	if err == nil {
		err = build(dir)
	}
	code := 1
	if err == nil {
		code = runIsolated(m)
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func build(dir string) (err error) {
	if *aspectmill == "" {
		*aspectmill = filepath.Join(dir, "aspectmill")
		_, err = goCommand("build", "-o", *aspectmill, "aspectmill/cmd/aspectmill")
	}
	if *natsServer == "" && err == nil {
		*natsServer, err = goCommand("tool", "-n", "nats-server")
	}
	return err
}

func goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

// runIsolated runs the tests in namespaces of their own, where they may mount a disk to fill. If
// the system forbids that, they run as they are.
func runIsolated(m *testing.M) int {
	tests := exec.Command(os.Args[0], append(os.Args[1:], "-isolated", "-aspectmill", *aspectmill, "-nats-server", *natsServer)...)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if tests.Start() != nil {
		return m.Run()
	}
	_ = tests.Wait() // ExitCode tells
	return tests.ProcessState.ExitCode()
}
