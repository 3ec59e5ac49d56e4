//go:build linux

package clustertest

import (
	"flag"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var benchReviews = flag.Int("reviews", 65_536, "that BenchmarkTwoWorkers gives the tagger; the rules get twice as many")

// onCore confines a command to one core.
func onCore(core int, command *exec.Cmd) *exec.Cmd {
	pinned := exec.Command("taskset", append([]string{"--cpu-list", strconv.Itoa(core)}, command.Args...)...)
	pinned.Env = command.Env
	return pinned
}

// BenchmarkTwoWorkers times whole runs, ingest and report included, on one core and on two. Each
// core has a worker of each role.
func BenchmarkTwoWorkers(b *testing.B) {
	for name, j := range map[string]job{
		"rules":  demoJob(b, *benchReviews*2, byRules),
		"tagger": demoJob(b, *benchReviews, "--steps pairs"),
	} {
		b.Run(name, func(b *testing.B) {
			var seconds [2]float64
			for b.Loop() {
				c := onFolder(b)
				for core := range seconds {
					c.hire(onCore(core, c.worker("cpu")), onCore(core, c.worker("gpu")))
					started := time.Now()
					c.run(b, j).succeeds()
					seconds[core] += time.Since(started).Seconds()
				}
				require.NotContains(b, c.log.String(), "task not done")
			}
			b.ReportMetric(seconds[0]/float64(b.N), "s-on-one")
			b.ReportMetric(seconds[0]/seconds[1], "x-one-worker")
		})
	}
}
