//go:build darwin || windows

package desktop

import (
	"os/exec"
	"strings"
)

// answer runs a program and returns the line that it printed.
func answer(cmd *exec.Cmd) (string, error) {
	var line strings.Builder
	cmd.Stdout = &line
	err := run(cmd)
	return strings.TrimRight(line.String(), "\r\n"), err
}
