package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/known"
	"htmlclay/server/site"
	"htmlclay/wire/hub"
)

// A file that has left its path is looked for after this long. By then an editor has put the new one there.
const surveyAfter = 400 * time.Millisecond

// place ties a document to the file that it owns.
type place struct {
	w      *Workspace
	path   string
	isLost atomic.Bool
}

// Holds implements document.Place.
func (p *place) Holds() bool {
	holds := p.w.known.Holds(p.path)
	// A missing file is looked for once. Whatever stands in its place has to be cleared up.
	if wasLost := p.isLost.Swap(!holds); !holds && (!wasLost || exists(p.path)) {
		p.w.surveySoon()
	}
	return holds
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Wrote implements document.Place.
func (p *place) Wrote(size int) { p.w.known.Wrote(p.path, size) }

// Recover implements document.Place.
func (p *place) Recover() error { return p.w.sweeper.Recover(p.path) }

// surveySoon doesn't wait.
func (w *Workspace) surveySoon() {
	if w.surveyIsDue.Swap(true) {
		return
	}
	time.AfterFunc(surveyAfter, func() {
		w.surveyIsDue.Store(false)
		err := w.changeFiles(func() error { return w.survey(known.Clue{}) })
		if err != nil && !errors.Is(err, errStopping) {
			slog.Warn("looking for moved files", "error", err)
		}
	})
}

// settle makes sure that what is stored about a path is about the file that is there.
func (w *Workspace) settle(path string) error {
	if w.known.IsSettled(path) {
		return nil
	}
	return w.survey(known.Clue{At: path})
}

// keepTrackOf has a folder followed when it moves, even with no known page in it.
func (w *Workspace) keepTrackOf(path string) {
	if w.known.Has(path) {
		return
	}
	w.known.AddNew(path)
	if err := w.store.Flush(); err != nil {
		slog.Warn("noting where a folder is", "folder", path, "error", err)
	}
}

// Find gives the present path of the file or folder that a resolved path names, or used to.
func (w *Workspace) Find(path string) string {
	if path == "" {
		return ""
	}
	if path = w.known.Spelling(known.AsOnDisk(path)); !w.known.IsSettled(path) {
		if err := w.changeFiles(func() error { return w.settle(path) }); err != nil && !errors.Is(err, errStopping) {
			slog.Warn("looking for moved files", "error", err)
		}
	}
	return w.MovedTo(path)
}

// MovedTo gives the place that a file or folder is known to have gone to, if nothing else has its path. Otherwise it gives path.
func (w *Workspace) MovedTo(path string) string {
	if exists(path) || w.known.Has(path) {
		return path
	}
	return w.Sites.MovedTo(path)
}

// PathOf gives the present path of the file with an identity. If history has been erased since, it goes by an earlier path.
func (w *Workspace) PathOf(identity, earlier string) string {
	w.Find(w.known.PathOf(identity))
	return cmp.Or(w.known.PathOf(identity), w.MovedTo(earlier))
}

// IsSame reports whether PathOf would give an open file's path. It doesn't wait for a search.
func (w *Workspace) IsSame(f *File, identity, earlier string) bool {
	return cmp.Or(w.known.PathOf(identity), w.MovedTo(earlier)) == f.Path
}

// survey finds what has moved, and has history, hostnames, tabs, handlers and agents follow. Call it in changeFiles.
func (w *Workspace) survey(clue known.Clue) error {
	if err := w.finishMoves(); err != nil {
		return err
	}
	found, err := w.known.Survey(clue)
	if err != nil {
		return err
	}
	defer w.changed.Raise()
	defer w.absent.forget()
	defer func() {
		for _, f := range w.Files() {
			if f.place.isLost.Load() {
				f.Document.Notice()
			}
		}
	}()
	moves := found.Moves
	if len(moves) == 0 {
		return found.Apply(nil)
	}
	slog.Info("files have moved", "moves", moves)
	defer w.listings.forget()
	leaving := slices.DeleteFunc(w.Files(), func(f *File) bool { return moves.Of(f.Path) == f.Path && moves.Of(f.Anchor) == f.Anchor })
	tellHandlers := w.Hub.Move(func(path string) bool {
		return moves.Of(path) != path || slices.Contains(leaving, w.fileAt(path))
	})
	defer func() { tellHandlers(moves.Of) }()
	cutOff := w.retireMoved(leaving)

	receipt, _ := json.Marshal(site.Batch{Number: w.Sites.NextBatch(), Moves: moves})
	if err = found.Apply(receipt); err != nil {
		moves = nil
	}
	err = errors.Join(err, w.finishMoves())
	w.bringUploads(moves)
	w.Agents.Follow(moves.OfConsent)
	for _, f := range leaving {
		if moved, isOpen := w.Sites.File(moves.Of(f.Path)); isOpen && moved.Key == f.Key {
			w.Hub.Renamed(moved.Path, cutOff[f])
			_ = w.adopt(moved, true).resumed() // a failure comes up again in whatever is asked of the document
		}
	}
	return err
}

// retireMoved ends the files' owners, and returns the requests that this cuts off.
func (w *Workspace) retireMoved(files []*File) map[*File][]hub.Request {
	cutOff := map[*File][]hub.Request{}
	var retiring sync.WaitGroup
	for _, f := range files {
		cutOff[f] = w.Hub.Status(f.Path).Requests
		retiring.Go(func() { w.retire(f, document.Moved) })
	}
	retiring.Wait()
	return cutOff
}

// finishMoves has the registry follow what history has. The receipt lasts until then, also through a crash.
func (w *Workspace) finishMoves() error {
	receipt, err := w.store.Receipt()
	var batch site.Batch
	if err != nil || json.Unmarshal(receipt, &batch) != nil {
		return err
	}
	if err := w.Sites.Follow(batch); err != nil {
		return err
	}
	return w.store.DropReceipt()
}

// rename gives a page another name in its folder.
func (w *Workspace) rename(path, name string) (control.Result, error) {
	name, err := pageName(name, filepath.Ext(path))
	if err != nil {
		return control.Result{}, err
	}
	to := filepath.Join(filepath.Dir(path), name)
	err = w.changeFiles(func() error {
		if w.File(path) == nil && !w.known.Has(path) {
			return errNotOpen
		}
		if exists(to) && w.known.Spelling(to) != path {
			return fmt.Errorf("%s is there already; choose another name", name)
		}
		if err := atomicfile.Rename(path, to); errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("it %w; bring it back first", document.ErrGone)
		} else if err != nil {
			return err
		}
		return w.survey(known.Clue{From: path, At: to})
	})
	if err != nil {
		return control.Result{}, err
	}
	w.visits.note(to)
	w.changed.Raise()
	result := said("Renamed %s to %s.", filepath.Base(path), name)
	result.Written = to
	if f := w.File(to); f != nil {
		result.URL = w.URLOf(f.Anchor, to)
	}
	return result, nil
}
