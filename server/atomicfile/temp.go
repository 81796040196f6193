package atomicfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
func Recover(path string) error { return new(Sweeper).Recover(path) }

// A Sweeper recovers many files, and lists each folder only once: a crash's leftovers are there from the start.
type Sweeper struct {
	mu        sync.Mutex
	leftovers map[string][]string
}

// Recover is the function of that name.
func (s *Sweeper) Recover(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	names, err := s.list(filepath.Dir(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	prefix := tempPrefix(path)
	for _, name := range names {
		leftover := filepath.Join(filepath.Dir(path), name)
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		if _, gone := os.Lstat(leftover); gone != nil {
			continue
		}
		if strings.HasSuffix(name, journalSuffix) {
			if err := replay(leftover, path); err != nil {
				return describe(path, err)
			}
		}
		if err := os.Remove(leftover); err != nil {
			return err
		}
	}
	return err
}

func (s *Sweeper) list(path string) ([]string, error) {
	if names, listed := s.leftovers[path]; listed {
		return names, nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	if s.leftovers == nil {
		s.leftovers = map[string][]string{}
	}
	s.leftovers[path] = slices.Clone(slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, ".htmlclay-") }))
	return s.leftovers[path], nil
}
