package document

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// Undo looks this far back for the writes of a request.
const undoReach = 5000

// ErrNothingToUndo means that no program's change is in the file.
var ErrNothingToUndo = errors.New("no program's change is left to undo; `htmlclay history` lists every version")

func versionBy(who string) history.Version { return history.Version{Who: who} }

// rewrite replaces both the file and the draft with what compose makes of them.
func (d *Document) rewrite(version history.Version, compose func() (State, error)) error {
	next, changed, err := d.write(func() (*State, error) {
		before := d.file.State
		if d.unsaved() {
			before = d.file.withText(d.draft.text)
			d.record(before, versionBy(whoPage))
		}
		version.Base = before.Etag
		next, err := compose()
		return &next, err
	})
	if err != nil {
		return err
	}
	if changed || d.unsaved() {
		d.wrote(next, next.Text, version, false)
	}
	for tab := range d.tabs {
		tab.pulled = true
		tab.wake()
	}
	return nil
}

// Restore makes an earlier version the file's content, byte for byte.
func (d *Document) Restore(number int) error {
	return d.do(func() error {
		raw, err := d.journal.store.Read(d.path, number)
		if err != nil {
			return err
		}
		if err := d.recreate(); err != nil {
			return err
		}
		return d.rewrite(restoreOf(number), func() (State, error) { return stateOf(raw), nil })
	})
}

func restoreOf(number int) history.Version {
	return history.Version{Who: whoRestore, Text: fmt.Sprintf("version %d", number)}
}

// Revive restores a version of a file that has no owner because it is gone. It does nothing if the file exists.
func Revive(path string, store *history.Store, number int) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	raw, err := store.Read(path, number)
	if err != nil {
		return err
	}
	if err := create(path, raw); err != nil {
		return err
	}
	return store.Append(path, nil, entryOf(stateOf(raw), restoreOf(number)))
}

// Undo takes back the writes of a request and keeps all other changes since. With no id it takes
// back the last request or undo. It returns what it took back, in words.
func (d *Document) Undo(id string) (undone string, err error) {
	err = d.do(func() error {
		d.check(len(d.requests) == 0)
		writes, err := d.writesToUndo(id)
		if err != nil {
			return err
		}
		last := writes[0]
		for _, r := range d.requests {
			if r.ID == last.Request && last.Who == whoProgram {
				return errors.New("that request is still running; cancel it first, or wait for it")
			}
		}
		if err := d.recreate(); err != nil {
			return err
		}
		undone = undoLabel(last)
		version := history.Version{Who: whoUndo, Command: last.Command, Request: last.Request, Text: undone}
		partly := false
		err = d.rewrite(version, func() (state State, err error) {
			state, partly, err = d.without(writes)
			return state, err
		})
		if partly {
			undone += ", except where the same words have changed since"
		}
		return err
	})
	return undone, err
}

// without returns the draft as it would be without these writes, which come newest first.
// It is only partly without them where later changes conflict.
func (d *Document) without(writes []history.Version) (state State, partly bool, err error) {
	text := d.draft.text
	for _, write := range writes {
		if write.Torn {
			continue // never reached the draft
		}
		after, foundAfter := d.findState(write.Etag)
		before, foundBefore := d.findState(write.Base)
		if !foundAfter || !foundBefore {
			return State{}, false, errors.New("history no longer has the versions around that change")
		}
		var conflicts []merge.Conflict
		if text, conflicts, err = merged(after.Text, text, before.Text); err != nil {
			return State{}, false, err
		}
		partly = partly || len(conflicts) > 0
	}
	return d.file.withText(text), partly, nil
}

// writesToUndo returns the last undo alone, or all the writes of a request, newest first.
func (d *Document) writesToUndo(id string) (writes []history.Version, err error) {
	looked := 0
	for version, err := range d.journal.versions() {
		if err != nil {
			return nil, err
		}
		if looked++; looked > undoReach {
			break
		}
		if version.Request == "" || id != "" && version.Request != id {
			// A request's writes are close together, unless the person or other programs were busy too.
			if len(writes) > 0 && version.Who == whoOutside {
				break
			}
			continue
		}
		if version.Who == whoUndo && len(writes) > 0 {
			break
		}
		id, writes = version.Request, append(writes, version)
		if version.Who == whoUndo {
			break
		}
	}
	if len(writes) == 0 {
		return nil, ErrNothingToUndo
	}
	return writes, nil
}

// describeUndo looks only at the latest versions, since it runs when the file opens.
func (d *Document) describeUndo() string {
	looked := 0
	version, err := d.journal.find(func(v history.Version) bool {
		looked++
		return v.Request != "" || looked > 200
	})
	if err != nil || version.Request == "" {
		return ""
	}
	return undoLabel(version)
}

// undoLabel names what undoing this version would take back.
func undoLabel(version history.Version) string {
	const undoOf = "the undo of "
	switch {
	case version.Who == whoUndo && strings.HasPrefix(version.Text, undoOf):
		return strings.TrimPrefix(version.Text, undoOf)
	case version.Who == whoUndo:
		return undoOf + version.Text
	case version.Text == "":
		return "the last request"
	}
	return "“" + version.Text + "”"
}
