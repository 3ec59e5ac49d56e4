// Package cputime is the clock of the benchmarks.
package cputime

import "syscall"

// Seconds returns the processor time that this process has used, user and system.
func Seconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a wrong argument
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
