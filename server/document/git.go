package document

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// gitPatience is the longest that one git command is taken to run. An older lock is from a crash.
const gitPatience = time.Minute

// gitWrote reports whether git was at work when the file was modified. Whenever git writes files
// it holds index.lock, and ends by renaming that to index. So they are looked at in that order.
func gitWrote(path string, modified time.Time) bool {
	folder := gitFolder(filepath.Dir(path))
	if folder == "" {
		return false
	}
	if lock, err := os.Stat(filepath.Join(folder, "index.lock")); err == nil && modified.Sub(lock.ModTime()).Abs() < gitPatience {
		return true
	}
	index, err := os.Stat(filepath.Join(folder, "index"))
	return err == nil && !index.ModTime().Before(modified) && index.ModTime().Sub(modified) < gitPatience
}

// gitFolder returns the git directory of the work tree around folder, or "".
func gitFolder(folder string) string {
	dotGit := filepath.Join(folder, ".git")
	info, err := os.Stat(dotGit)
	switch {
	case err != nil && filepath.Dir(folder) != folder:
		return gitFolder(filepath.Dir(folder))
	case err != nil:
		return ""
	case !info.Mode().IsRegular():
		return dotGit
	}
	// In a submodule or a linked work tree, .git is a file that names it.
	pointer, _ := os.ReadFile(dotGit)
	named := strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
	if filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(folder, named)
}
