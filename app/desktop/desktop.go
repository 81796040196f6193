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
	"slices"
	"strings"
)

const appName = "htmlclay"

// LoginFlag is the argument that the program gets at login, when it should open no browser tab.
const LoginFlag = "--no-browser"

// OpenURL shows url in the browser that $BROWSER names, or else in the
// system's. It doesn't wait for the browser, which outlives this process.
func OpenURL(url string) error {
	browsers := filepath.SplitList(os.Getenv("BROWSER"))
	if len(browsers) == 0 {
		if err := openWithSystem(url); err != nil {
			return fmt.Errorf("can't open a browser (set $BROWSER to name one): %w", err)
		}
		return nil
	}
	for _, browser := range browsers {
		if words := browserCommand(browser, url); launch(exec.Command(words[0], words[1:]...)) == nil {
			return nil
		}
	}
	return fmt.Errorf("can't run $BROWSER, %q: name an installed browser, or unset it", os.Getenv("BROWSER"))
}

// browserCommand reads one entry of $BROWSER: a program, whose path may hold
// spaces, or a program and its arguments, where %s stands for the URL.
func browserCommand(entry, url string) []string {
	words := strings.Fields(entry)
	if _, err := exec.LookPath(entry); err == nil || len(words) == 0 {
		return []string{entry, url}
	}
	i := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "%s") })
	if i < 0 {
		return append(words, url)
	}
	words[i] = strings.ReplaceAll(words[i], "%s", url)
	return words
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
