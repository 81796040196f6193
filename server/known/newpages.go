package known

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"htmlclay/server/atomicfile"
	"htmlclay/server/site"
)

// A newPage is a note to the app that a file is not the one that was at its path before.
// A command leaves it in the data folder, since the app may not be running.
type newPage struct {
	Path string `json:"path"`
	ID   string `json:"id,omitempty"`
	note string
}

type newPages []newPage

func newPagesFolder(dirs site.Dirs) string { return filepath.Join(dirs.Data, "new-pages") }

// Create has write make a file at an absolute path, which then starts a history of its own. It fails if one is there.
func Create(dirs site.Dirs, path string, write func() error) error {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return err
	}
	page := newPage{Path: filepath.Join(folder, filepath.Base(path)), note: filepath.Join(newPagesFolder(dirs), rand.Text())}
	// The note comes first, or a tab of the earlier file would take the new one for a save.
	if err := errors.Join(os.MkdirAll(newPagesFolder(dirs), 0o700), page.store()); err != nil {
		return err
	}
	if err := write(); err != nil {
		_ = os.Remove(page.note)
		return err
	}
	page.ID = sight(page.Path).ID
	return page.store()
}

func (p newPage) store() error {
	data, _ := json.Marshal(p)
	return atomicfile.Write(p.note, data, 0o600)
}

func readNewPages(dirs site.Dirs) (pages newPages) {
	entries, _ := os.ReadDir(newPagesFolder(dirs)) // it is missing until the first
	for _, entry := range entries {
		page := newPage{note: filepath.Join(newPagesFolder(dirs), entry.Name())}
		if data, err := os.ReadFile(page.note); err == nil && !strings.HasPrefix(entry.Name(), ".") && json.Unmarshal(data, &page) == nil {
			pages = append(pages, page)
		}
	}
	return pages
}

func (pages newPages) include(path, id string) bool {
	return slices.ContainsFunc(pages, func(p newPage) bool { return p.Path == path || id != "" && p.ID == id })
}
