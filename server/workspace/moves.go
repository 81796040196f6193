package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"htmlclay/server/atomicfile"
	"htmlclay/server/control"
	"htmlclay/server/site"
)

// rename gives an open file another name in its folder. Its tabs and its history follow.
func (w *Workspace) rename(path, name string) (control.Result, error) {
	if name = strings.TrimSpace(name); !site.IsDocument(name) {
		name += filepath.Ext(path)
	}
	if local, err := filepath.Localize(name); err != nil || strings.HasPrefix(name, ".") || filepath.Base(local) != name {
		return control.Result{}, errors.New("give a name with no slash in it and no dot at its start")
	}
	to := filepath.Join(filepath.Dir(path), name)
	err := w.changeFiles(func() error {
		f := w.File(path)
		if f == nil {
			return errNotOpen
		}
		if _, err := os.Lstat(to); err == nil {
			return fmt.Errorf("%s is there already; choose another name", name)
		}
		if err := atomicfile.Rename(path, to); err != nil {
			return err
		}
		return w.follow(f, to)
	})
	if err != nil {
		return control.Result{}, err
	}
	result, err := w.do(control.Action{Verb: control.Open}, to)
	result.Message = fmt.Sprintf("Renamed %s to %s.", filepath.Base(path), name)
	return result, err
}

// Missing lists the pages that have a history and are no longer there, sorted by path.
func (w *Workspace) Missing() []control.Missing {
	list := []control.Missing{}
	paths, _ := w.store.Paths() // Status reports a damaged store
	for _, path := range paths {
		if _, err := os.Lstat(path); !site.IsDocument(path) || !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for newest := range w.store.Versions(path) {
			list = append(list, control.Missing{Path: path, HistoryURL: w.HistoryURL(path), Saved: newest.Time})
			break
		}
	}
	return list
}

// bringBack writes a missing file again as it last was, and opens it.
func (w *Workspace) bringBack(path string) (control.Result, error) {
	if _, err := os.Lstat(path); err == nil {
		return control.Result{}, errors.New("it is there; open it, or restore a version from its history")
	}
	versions, err := w.Versions(path)
	if err != nil {
		return control.Result{}, err
	}
	if _, err := w.restore(path, versions[0].Number); err != nil {
		return control.Result{}, err
	}
	result, err := w.do(control.Action{Verb: control.Open}, path)
	result.Message = fmt.Sprintf("Brought back %s.", filepath.Base(path))
	return result, err
}
