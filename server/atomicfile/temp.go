package atomicfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	tempSuffix    = ".tmp"
	journalSuffix = ".journal"
)

// tempPrefix starts the names of a file's temporary siblings. It holds a hash
// of the file's name, which may itself be as long as names can be.
func tempPrefix(path string) string {
	sum := sha256.Sum256([]byte(filepath.Base(path)))
	return fmt.Sprintf(".htmlclay-%x-", sum[:8])
}

// writeTemp writes and syncs a sibling of path, private until finish says otherwise.
func writeTemp(path, suffix string, finish func(*os.File) error, parts ...[]byte) (name string, err error) {
	f, err := os.CreateTemp(filepath.Dir(path), tempPrefix(path)+"*"+suffix)
	if err != nil {
		return "", err
	}
	defer func() {
		if err = errors.Join(err, f.Close()); err != nil {
			_ = os.Remove(f.Name())
		}
	}()
	for _, part := range parts {
		if _, err := f.Write(part); err != nil {
			return "", err
		}
	}
	if err := finish(f); err != nil {
		return "", err
	}
	return f.Name(), f.Sync()
}

// Recover cleans up after a crash during a write of path: it removes temporary
// files and completes an in-place write that was cut off. It lists the folder,
// and must not run during a write of the same file.
func Recover(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder, err := os.Open(filepath.Dir(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(0)
	if err != nil {
		return err
	}
	prefix := tempPrefix(path)
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		leftover := filepath.Join(folder.Name(), name)
		if strings.HasSuffix(name, journalSuffix) {
			if err := replay(leftover, path); err != nil {
				return describe(path, err)
			}
		}
		if err := os.Remove(leftover); err != nil {
			return err
		}
	}
	return nil
}
