//go:build unix

package client

import "syscall"

// errNoLoopback is what a network namespace without interfaces answers.
const errNoLoopback = syscall.ENETUNREACH

func alive(pid int) bool { return syscall.Kill(pid, 0) == nil }
