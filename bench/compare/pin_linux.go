package main

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// pin starts this program again on one processor, which every process that it starts then inherits.
// Two virtual cores may share a real one, and a side that used both would pay more CPU-seconds for the same work.
func pin() {
	runtime.LockOSThread()
	var allowed, last unix.CPUSet
	check(unix.SchedGetaffinity(0, &allowed))
	if allowed.Count() == 1 {
		runtime.UnlockOSThread()
		return
	}
	for cpu, left := 0, allowed.Count(); left > 0; cpu++ {
		if allowed.IsSet(cpu) {
			if left--; left == 0 {
				last.Set(cpu)
			}
		}
	}
	check(unix.SchedSetaffinity(0, &last))
	check(unix.Exec(must(os.Executable()), os.Args, os.Environ()))
}
