// Package desktop is the app's edge toward the user's desktop: the browser,
// notifications, pickers, the file type and starting at login. Each function
// has one signature and a file per operating system.
package desktop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const appName = "htmlclay"

// LoginFlag is the argument that the program gets at login, when it should open no browser tab.
const LoginFlag = "--no-browser"

// StartedByFinder reports whether the files of a double click will come through the tray's event loop, not as arguments.
func StartedByFinder() bool {
	const launchd = 1
	return runtime.GOOS == "darwin" && len(os.Args) == 1 && os.Getppid() == launchd && Installed() && TrayProblem() == nil
}

// StartDetached runs this program in the background: in a session of its own,
// with no console and none of our pipes. The caller waits for it or releases it.
func StartDetached(args ...string) (*os.Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, args...)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("can't start the app in the background: %w", err)
	}
	return cmd.Process, nil
}

// launch starts a program that Ctrl+C in our terminal doesn't reach, and reaps it when it ends.
func launch(cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// run waits for a program; its error holds the program's complaint.
func run(cmd *exec.Cmd) error {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w %s", cmd.Args[0], err, strings.TrimSpace(complaint.String()))
	}
	return nil
}

// LastingExecutable is the path of this program, for entries that must still work tomorrow.
func LastingExecutable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// `go run` leaves its program in go-buildNNN/bNNN/exe or, cached, in go-build/XX/HASH-d.
	folder := filepath.Dir(self)
	if strings.Contains(folder, "go-build") && (filepath.Base(folder) == "exe" || strings.HasSuffix(folder, "-d")) {
		return "", fmt.Errorf("%s is a temporary build: run `go install ./app/htmlclay` and use that copy", self)
	}
	return self, nil
}

// unlessMissing excuses the failure to find something that we were about to remove.
func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
