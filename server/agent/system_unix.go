//go:build unix

package agent

import "syscall"

// withoutTerminal keeps an interactive shell from taking over the terminal that the app was started in.
func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func shellCommand(line string) []string { return []string{"/bin/sh", "-c", line} }
