//go:build linux

package clustertest

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/platform/store"
	"aspectmill/internal/platform/store/storetest"
	"aspectmill/internal/testbed/proctest"
)

const (
	token   = "1-test-nats-token"
	ackWait = 3 * time.Second
	lease   = 3 * time.Second
)

// cluster is a NATS server that asks for a token, a store, and the workers that a test hires.
type cluster struct {
	disk    disk
	store   string
	minio   *storetest.MinIO // nil if the store is a folder
	nats    *proctest.Process
	natsAt  string
	workers []*proctest.Process
	log     proctest.Log // of every worker and coordinator

	// The processes end with this test, though one of its subtests may have started them.
	owner testing.TB
}

// onFolder starts a cluster whose store is a shared folder.
func onFolder(t testing.TB) *cluster {
	c := &cluster{owner: t, disk: newDisk(t), natsAt: proctest.Address(t)}
	c.store = c.disk.path
	c.startNATS()
	t.Cleanup(func() {
		for _, secret := range []string{token, storetest.SecretKey} {
			assert.NotContains(t, c.log.String(), secret)
		}
	})
	return c
}

// onMinIO starts a cluster whose store is a bucket.
func onMinIO(t testing.TB) *cluster {
	c := onFolder(t)
	c.minio, c.store = storetest.StartMinIO(t, c.disk.path), storetest.Bucket
	storetest.Setenv(t, storetest.Environment(c.minio.URL))
	return c
}

// startNATS starts a server with no data, on the configuration that the containers use.
func (c *cluster) startNATS() {
	host, port, _ := net.SplitHostPort(c.natsAt)
	command := exec.Command(*natsServer, "--config", "../nats.conf", "--addr", host, "--port", port, "--store_dir", c.owner.TempDir())
	command.Env = []string{`NATS_TOKEN="` + token + `"`}
	c.nats = proctest.Start(c.owner, command)
	c.nats.Await(c.owner, "Server is ready")
}

// command returns aspectmill, set up to reach the cluster.
func (c *cluster) command(args ...string) *exec.Cmd {
	command := exec.Command(*aspectmill, args...)
	command.Env = append(os.Environ(), "ASPECTMILL_NATS=nats://"+c.natsAt, "ASPECTMILL_NATS_TOKEN="+token, "ASPECTMILL_STORE="+c.store,
		"ASPECTMILL_ACK_WAIT="+ackWait.String(), store.LeaseVariable+"="+lease.String(), "ASPECTMILL_DEVICE=cpu", "ASPECTMILL_LOG_FORMAT=json")
	return command
}

func (c *cluster) start(command *exec.Cmd) *proctest.Process {
	return proctest.Start(c.owner, command, &c.log)
}

func (c *cluster) worker(role string, flags ...string) *exec.Cmd {
	return c.command(append([]string{"worker", "--role", role, "--workers", "1"}, flags...)...)
}

// hire starts workers and waits until they are ready.
func (c *cluster) hire(commands ...*exec.Cmd) []*proctest.Process {
	first := len(c.workers)
	for _, command := range commands {
		c.workers = append(c.workers, c.start(command))
	}
	for _, worker := range c.workers[first:] {
		worker.Await(c.owner, `"msg":"ready"`)
	}
	return slices.Clone(c.workers[first:])
}

func (c *cluster) hireThree() *cluster {
	c.hire(c.worker("cpu"), c.worker("cpu"), c.worker("cpu"))
	return c
}

const taskDone = `"msg":"task done"`

func (c *cluster) tasksDone() int { return strings.Count(c.log.String(), taskDone) }

// output runs a command that must succeed.
func output(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	process := proctest.Start(t, command)
	require.Zero(t, process.ExitCode(t), "%s", &process.Log)
	return process.Log.String()
}
