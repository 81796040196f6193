//go:build linux || darwin

package site

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// isMounted reports whether the folder is on another device than its parent.
func isMounted(folder string, info fs.FileInfo) bool {
	parent, err := os.Stat(filepath.Dir(folder))
	return err == nil && parent.Sys().(*syscall.Stat_t).Dev != info.Sys().(*syscall.Stat_t).Dev
}
