package workspace

import (
	"errors"
	"fmt"
	"path/filepath"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// withDocument runs use on the file's owner. A file that is not open gets one for that long.
func (w *Workspace) withDocument(path string, use func(*document.Document) error) error {
	if f := w.File(path); f != nil {
		return use(f.Document)
	}
	return w.changeFiles(func() error {
		if f := w.File(path); f != nil {
			return use(f.Document)
		}
		if _, err := w.Sites.Document(path); err != nil {
			return err
		}
		if err := w.settle(path); err != nil {
			return err
		}
		owner := document.New(document.Options{Path: path, Store: w.store, Listener: unheard{}, Place: &place{w: w, path: path}, Loaded: w.loadedBy(w.Sites.Place(path))})
		return errors.Join(use(owner), owner.Close(document.Closed))
	})
}

type unheard struct{}

func (unheard) Written(document.State, bool) {}
func (unheard) Changed()                     {}

func (w *Workspace) undo(path string, action control.Action) (result control.Result, err error) {
	err = w.withDocument(path, func(d *document.Document) error {
		undone, err := d.Undo(document.Undoing{ID: action.Request, Direction: document.Direction(action.Only), Preview: action.Preview})
		result.Message = undone.Message(action.Preview)
		if action.Preview {
			result.Diff = append(merge.Diff(undone.Before, undone.After), w.diffOfFiles(path, undone.Files)...)
		}
		return err
	})
	return result, err
}

func (w *Workspace) restore(path string, number int) (control.Result, error) {
	var changed bool
	path, err := w.seek(path)
	if err == nil && w.File(path) == nil {
		changed, err = w.revive(path, number)
	}
	if err == nil && !changed {
		err = w.withDocument(path, func(d *document.Document) error {
			changed, err = d.Restore(number)
			return err
		})
	}
	if errors.Is(err, history.ErrNoVersion) {
		err = missing(fmt.Sprintf("it has no version %d; `htmlclay history` lists them", number))
	}
	if !changed {
		return said("%s is the same as version %d already, so nothing changed.", filepath.Base(path), number), err
	}
	return said("Restored version %d of %s.", number, filepath.Base(path)), err
}

func (w *Workspace) choose(path string, action control.Action) (control.Result, error) {
	if action.Answer == "" {
		result := said("The choice is still open. It is about:")
		err := w.withDocument(path, func(d *document.Document) (err error) {
			result.Places, err = d.Places(action.Choice)
			return err
		})
		return result, orNeverOpen(err)
	}
	err := orNeverOpen(w.withDocument(path, func(d *document.Document) error { return d.Choose(action.Choice, action.Answer) }))
	switch action.Answer {
	case document.Both:
		return said("Both versions are in %s now.", filepath.Base(path)), err
	case document.Other:
		return said("The other version is in %s now.", filepath.Base(path)), err
	}
	return said("%s stays as it is.", filepath.Base(path)), err
}

// orNeverOpen rewords the owner's refusal of a choice, since an id that was typed may be a wrong one.
func orNeverOpen(err error) error {
	if errors.Is(err, document.ErrDecided) {
		return errors.New("no such choice is open; if it has been made, both versions are in the history")
	}
	return err
}
