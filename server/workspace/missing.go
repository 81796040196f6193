package workspace

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/known"
)

// Views ask for the status many times a second, so the list of missing files serves for this many times as long as it took to make.
const absentLastsTimes = 20

type absent struct {
	mu    sync.Mutex
	list  []control.Missing
	until time.Time
}

func (a *absent) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.until = time.Time{}
}

// Missing lists the pages that have a history and are no longer there, sorted by path.
// One that has only just gone is looked for first, and Changed tells when that is done.
func (w *Workspace) Missing() []control.Missing {
	a := &w.absent
	a.mu.Lock()
	defer a.mu.Unlock()
	began := time.Now()
	if began.Before(a.until) {
		return a.list
	}
	paths, unsought := w.known.Absent()
	if unsought > 0 {
		w.surveySoon()
	}
	a.list = []control.Missing{}
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if newest := w.NewestVersions(path); len(newest) > 0 {
			a.list = append(a.list, control.Missing{Path: path, HistoryURL: w.HistoryURL(path), Saved: newest[0].Time})
		}
	}
	a.until = began.Add(absentLastsTimes * time.Since(began))
	return a.list
}

// listMissing is Missing for a command, which waits for the search.
func (w *Workspace) listMissing() (control.Result, error) {
	err := w.changeFiles(func() error { return w.survey(known.Clue{}) })
	return control.Result{Missing: w.Missing()}, err
}

// seek looks once more for a missing file before it is written again, and gives the path that it has then.
func (w *Workspace) seek(path string) (string, error) {
	if exists(path) {
		return path, nil
	}
	err := w.changeFiles(func() error { return w.survey(known.Clue{Seek: path}) })
	return w.MovedTo(path), err
}

// putBack writes a file again that a failed program has deleted. One that has moved is followed, and one
// that went with its folder stays missing. Following waits for the request to end, so this waits only briefly.
func (w *Workspace) putBack(f *File) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		path, err := w.seek(f.Path)
		if err == nil && path == f.Path && exists(filepath.Dir(path)) {
			err = f.Document.PutBack()
		}
		if err != nil {
			slog.Warn("putting back a file that a failed program deleted", "file", f.Path, "error", err)
		}
	}()
	select {
	case <-done:
	case <-time.After(time.Second):
	}
}

// bringBack writes a missing file again as it last was, and opens it.
func (w *Workspace) bringBack(path string) (control.Result, error) {
	path, err := w.seek(path)
	if err != nil {
		return control.Result{}, err
	}
	message := fmt.Sprintf("Brought back %s.", filepath.Base(path))
	if exists(path) {
		message = fmt.Sprintf("%s is not missing: it is in %s.", filepath.Base(path), filepath.Dir(path))
	} else if f := w.File(path); f != nil {
		err = f.Document.Recreate()
	} else if _, err = w.Versions(path); err == nil {
		_, err = w.revive(path, document.Latest)
	}
	if err != nil {
		return control.Result{}, err
	}
	result, err := w.do(control.Action{Verb: control.Open}, path)
	result.Message = message
	return result, err
}

// revive writes a version of a missing file that is not open.
func (w *Workspace) revive(path string, number int) (revived bool, err error) {
	err = w.changeFiles(func() error {
		if err := w.Sites.Servable(path); err != nil {
			return err
		}
		revived, err = document.Revive(path, w.store, number)
		w.known.Add(path)
		return errors.Join(err, w.store.Flush())
	})
	w.absent.forget()
	w.changed.Raise()
	return revived, err
}
