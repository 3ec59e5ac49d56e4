//go:build linux

package clustertest

import (
	"errors"
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/testbed/proctest"
)

const roomy = "size=2g"

// disk is a folder that is, where the system allows, a file system of its own.
type disk struct {
	path      string
	unmounted error // why it is not
}

func newDisk(t testing.TB) disk {
	d := disk{t.TempDir(), errors.New("no user namespaces")}
	if *isolated {
		d.unmounted = syscall.Mount("tmpfs", d.path, "tmpfs", 0, roomy)
	}
	if d.unmounted == nil {
		t.Cleanup(func() { assert.NoError(t, syscall.Unmount(d.path, syscall.MNT_DETACH)) })
	}
	return d
}

// fill shrinks the disk to what it holds, so that the kernel refuses to write more.
func (d disk) fill(t testing.TB) {
	proctest.Need(t, "a disk to fill", d.unmounted)
	var err error
	for range 100 { // a write between the two calls fails the second
		var usage syscall.Statfs_t
		require.NoError(t, syscall.Statfs(d.path, &usage))
		if err = d.resize(fmt.Sprint("nr_blocks=", usage.Blocks-usage.Bfree)); err == nil {
			break
		}
	}
	require.NoError(t, err)
}

func (d disk) free(t testing.TB) { require.NoError(t, d.resize(roomy)) }

func (d disk) resize(size string) error {
	return syscall.Mount("", d.path, "", syscall.MS_REMOUNT, size)
}
