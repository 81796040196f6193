//go:build unix

package desktop

import (
	"os"
	"path/filepath"
	"syscall"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

// StartsAtLogin reports whether the app starts when this user logs in.
func StartsAtLogin() bool {
	_, err := os.Stat(loginFile())
	return err == nil
}

// SetStartAtLogin makes this copy of the program start when this user logs in, or stops that.
func SetStartAtLogin(on bool) error {
	if !on {
		return unlessMissing(os.Remove(loginFile()))
	}
	self, err := LastingExecutable()
	if err != nil {
		return err
	}
	return writeFile(loginFile(), loginEntry(self))
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
