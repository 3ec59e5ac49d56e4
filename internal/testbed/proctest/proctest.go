// Package proctest runs real processes for tests, and waits on what they write.
package proctest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Patience is how long a test waits before it calls something stuck. It measures no speed.
const Patience = 3 * time.Minute

// Log is output that a test can read and wait on while it grows. The zero value is empty.
type Log struct {
	mu    sync.Mutex
	text  bytes.Buffer
	grown chan struct{}
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.grown != nil {
		close(l.grown)
		l.grown = nil
	}
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Tail returns the last lines, for a failure's message.
func (l *Log) Tail() string {
	lines := strings.SplitAfter(l.String(), "\n")
	return strings.Join(lines[max(0, len(lines)-40):], "")
}

// Until waits for the log to hold a phrase n times, and reports false if ctx ends first.
func (l *Log) Until(ctx context.Context, phrase string, n int) bool {
	for {
		l.mu.Lock()
		if l.grown == nil {
			l.grown = make(chan struct{})
		}
		grown, found := l.grown, bytes.Count(l.text.Bytes(), []byte(phrase)) >= n
		l.mu.Unlock()
		if found {
			return true
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return strings.Count(l.String(), phrase) >= n
		}
	}
}

// Await waits for a phrase, and fails the test if it does not come.
func (l *Log) Await(t testing.TB, phrase string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	require.True(t, l.Until(ctx, phrase, 1), "no %q in:\n%s", phrase, l)
}

// Process is a running or ended program.
type Process struct {
	*exec.Cmd
	Log   Log             // its standard output and error
	Alive context.Context // ends with the process
}

// Start runs a command until the test ends. Its output goes to its Log, and to any others.
func Start(t testing.TB, command *exec.Cmd, others ...io.Writer) *Process {
	t.Helper()
	alive, ended := context.WithCancel(context.Background())
	p := &Process{Cmd: command, Alive: alive}
	command.Stdout = io.MultiWriter(append(others, &p.Log)...)
	command.Stderr = command.Stdout
	require.NoError(t, command.Start())
	go func() {
		defer ended()
		_ = command.Wait() // ExitCode tells
	}()
	t.Cleanup(p.Kill)
	return p
}

// Await waits for the process to write a phrase.
func (p *Process) Await(t testing.TB, phrase string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(p.Alive, Patience)
	defer cancel()
	require.True(t, p.Log.Until(ctx, phrase, 1), "no %q from %s:\n%s", phrase, p.Args, &p.Log)
}

// ExitCode waits for the process to end.
func (p *Process) ExitCode(t testing.TB) int {
	t.Helper()
	select {
	case <-p.Alive.Done():
	case <-time.After(Patience):
		require.FailNow(t, "stuck", "%s:\n%s", p.Args, &p.Log)
	}
	return p.ProcessState.ExitCode()
}

// Signal signals the process, if it lives.
func (p *Process) Signal(signal syscall.Signal) { _ = p.Process.Signal(signal) }

// Kill is kill -9, and returns when the process is gone.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.Alive.Done()
}

// Address returns a free loopback address. Its port lies below those that the system hands out,
// so that a server can come back on it after a kill.
func Address(t testing.TB) string {
	t.Helper()
	for range 100 {
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", 20_000+rand.N(12_000))); err == nil {
			require.NoError(t, listener.Close())
			return listener.Addr().String()
		}
	}
	require.FailNow(t, "no free port")
	return ""
}

// Need skips a test that lacks something, or fails it if ASPECTMILL_TEST_ALL=1.
func Need(t testing.TB, what string, lack error) {
	t.Helper()
	if lack != nil && os.Getenv("ASPECTMILL_TEST_ALL") != "1" {
		t.Skipf("needs %s: %v", what, lack)
	}
	require.NoError(t, lack, "needs %s", what)
}
