package agent

import "syscall"

func withoutTerminal() *syscall.SysProcAttr { return nil }

func shellCommand(line string) []string {
	return []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", line}
}
