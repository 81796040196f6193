package document

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"htmlclay/server/document/guess"
	"htmlclay/server/document/passage"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

const (
	// Undo looks this far back for the writes of a request, and a document that opens for its actions.
	undoReach, recallReach = 5000, 200
	keptActions            = 32
	// These begin the text of an undo's version, before the action's name.
	partOf, undoOf = "part of ", "the undo of "
)

// ErrNothingToUndo means that history has no request or restore to take back.
var ErrNothingToUndo = errors.New("no program's change is left to undo; `htmlclay history` lists every version")

// Action is a request that changed the file, or a restore.
type Action struct {
	ID string `json:"id"`
	// Name is the request's text in quotes, or the like.
	Name   string `json:"name"`
	Undone bool   `json:"undone,omitempty"`
	// Partly is set if its last undo or redo had to leave some of it.
	Partly bool `json:"partly,omitempty"`
}

// Next names what an Undo of the action would take back.
func (a Action) Next() string {
	if a.Undone {
		return undoOf + a.Name
	}
	return a.Name
}

// actionOf returns the action of a version that has a Request, as it stands after that version.
func actionOf(version history.Version) Action {
	a := Action{ID: version.Request}
	switch {
	case version.Who == whoUndo:
		var redone bool
		a.Name, a.Partly = strings.CutPrefix(version.Text, partOf)
		a.Name, redone = strings.CutPrefix(a.Name, undoOf)
		a.Undone = !redone
	case version.Who == whoRestore:
		a.Name = "the restore of " + version.Text
	case version.Text == "":
		a.Name = "the last request"
	default:
		a.Name = "“" + version.Text + "”"
	}
	return a
}

func (d *Document) noteAction(version history.Version) {
	if version.Request != "" {
		d.forgetAction(version.Request)
		d.actions = append(d.actions[max(0, len(d.actions)+1-keptActions):], actionOf(version))
	}
}

func (d *Document) forgetAction(id string) {
	// Info shares the old list.
	d.actions = slices.DeleteFunc(slices.Clone(d.actions), func(a Action) bool { return a.ID == id })
}

func (d *Document) recallActions() (actions []Action) {
	looked := 0
	for version := range d.journal.versions() {
		if looked++; looked > recallReach || len(actions) == keptActions {
			break
		}
		isKnown := slices.ContainsFunc(actions, func(a Action) bool { return a.ID == version.Request })
		if version.Request != "" && !isKnown && (!version.Torn || looked == 1) {
			actions = slices.Insert(actions, 0, actionOf(version))
		}
	}
	return actions
}

func versionName(number int) string { return fmt.Sprintf("version %d", number) }

// Restore makes an earlier version the file's content, byte for byte. It reports whether that changed anything.
func (d *Document) Restore(number int) (changed bool, err error) {
	err = d.do(func() error {
		raw, err := d.journal.store.Read(d.path, number)
		if err != nil {
			return err
		}
		d.look()
		next := stateOf(raw)
		changed = d.onDisk.condition != whole || next.Etag != d.file.Etag || !bytes.Equal(next.Text, d.draft.text)
		if err := d.recreate(); err != nil || !changed {
			return err
		}
		by := history.Version{Who: whoRestore, Text: versionName(number), Request: "restore-" + strings.ToLower(rand.Text()[:8])}
		_, err = d.apply(change{base: d.draft.text, text: next, by: by, ends: func(choice) bool { return true }})
		return err
	})
	return changed, err
}

// Direction says which way an Undo is meant.
type Direction string

// The directions.
const (
	Either   Direction = ""
	Backward Direction = "undo"
	Forward  Direction = "redo"
)

// Undoing asks for an action to be taken back, or for its undo to be.
type Undoing struct {
	// ID names the action. Without it, it is the one that was last done or undone.
	ID        string
	Direction Direction
	// Preview only reports what would happen.
	Preview bool
}

// Undone reports an Undo.
type Undone struct {
	// Action is as it was before.
	Action Action
	// Before and After are the page's source, and Changes quotes their differences.
	Before, After []byte
	Changes       []passage.Quote
	// Saves is set if typing that waited for the person to save is written along with it.
	Saves bool
	// Left quotes what could not be taken back, because it has been changed since.
	Left []string
	// Files are the changes to the files that the page loads, and FilesLeft says why any stays.
	Files     []history.FileChange
	FilesLeft []error
}

// Undo takes back an action and keeps all other changes since. It fails if it can take back nothing.
func (d *Document) Undo(u Undoing) (undone Undone, err error) {
	err = d.do(func() error {
		d.look()
		d.store()
		versions := d.versionsOf(u.ID)
		if len(versions) == 0 {
			return ErrNothingToUndo
		}
		last := versions[0]
		undone.Action = actionOf(last)
		if err := d.refuseUndo(undone.Action, u.Direction); err != nil {
			return err
		}
		if err := d.planUndo(&undone, versions); err != nil || u.Preview {
			return err
		}
		if err := d.recreate(); err != nil {
			return err
		}
		by := history.Version{Who: whoUndo, Command: last.Command, Request: last.Request, Text: undone.Action.Next()}
		undone.Files, undone.FilesLeft = d.loaded.TakeBack(filesOf(versions), by, false)
		by.Files = undone.Files
		if len(undone.Left)+len(undone.FilesLeft) > 0 {
			by.Text = partOf + by.Text
		}
		ends := func(c choice) bool { return c.Request == last.Request }
		_, err := d.apply(change{base: undone.Before, text: d.file.withText(undone.After), by: by, ends: ends})
		if err != nil {
			d.loaded.TakeBack(undone.Files, by, false) // an undo that fails changes nothing
		}
		return err
	})
	return undone, err
}

func (d *Document) refuseUndo(a Action, direction Direction) error {
	switch {
	case slices.ContainsFunc(d.requests, func(r *request) bool { return r.ID == a.ID }):
		return errors.New("that request is still running; cancel it first, or wait for it")
	case a.Undone && direction == Backward:
		return fmt.Errorf("%s has been undone already", a.Name)
	case !a.Undone && direction == Forward:
		return fmt.Errorf("%s is not undone, so there is nothing to redo", a.Name)
	}
	return nil
}

// planUndo works out the draft without these versions, which come newest first.
func (d *Document) planUndo(u *Undone, versions []history.Version) error {
	u.Before, u.After = d.draft.text, d.draft.text
	// The request's words in an open choice are not in the page, so there is nothing to take back there.
	var offered []merge.Passage
	for _, c := range d.choices {
		if c.Request == u.Action.ID {
			offered = append(offered, c.Passages...)
		}
	}
	for _, version := range versions {
		if version.Torn {
			continue // it never reached the draft
		}
		after, foundAfter := d.find(version.Etag)
		before, foundBefore := d.find(version.Base)
		if !foundAfter || !foundBefore {
			return errors.New("history no longer has the versions around that change")
		}
		text, conflicts, err := mergedBy(merge.Again, after.Text, u.After, before.Text)
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			if without, ok := passage.WithoutAdded(before.Text, after.Text, u.After); ok {
				text, conflicts = without, nil
			}
		}
		for _, c := range conflicts {
			if !slices.ContainsFunc(offered, func(p merge.Passage) bool { return passage.Resembles(u.Before[p.From:p.To], c.Mine) }) {
				u.Left = append(u.Left, c.Mine)
			}
		}
		u.After = text
	}
	changes := passage.Between(u.Before, u.After)
	if len(u.Left) > 0 && len(guess.Compare(u.Before, u.After, nil)) == 0 {
		changes = nil // only the white space around what stays
	}
	u.Saves = !bytes.Equal(d.draft.text, d.saved) && d.draft.intent != Autosave
	u.Changes = passage.Quotes(u.Before, changes, mostUndoQuotes)
	u.Files, u.FilesLeft = d.loaded.TakeBack(filesOf(versions), history.Version{}, true)
	switch {
	case len(changes) > 0 || len(u.Files) > 0 || d.onDisk.condition != whole || len(offered) > 0 && len(u.Left) == 0:
		return nil
	case len(u.Left) > 0:
		return fmt.Errorf("nothing of %s could be taken back: %s", u.Action.Next(), changedSince(u.Left))
	case len(u.FilesLeft) > 0:
		return fmt.Errorf("nothing of %s could be taken back: %w", u.Action.Next(), u.FilesLeft[0])
	}
	return fmt.Errorf("nothing of %s is left in the page, so there is nothing to take back", u.Action.Next())
}

// versionsOf returns what an undo takes back, newest first: the last undo alone, or all the writes of a request.
func (d *Document) versionsOf(id string) (versions []history.Version) {
	if id == "" && len(d.actions) > 0 {
		id = d.actions[len(d.actions)-1].ID
	}
	looked := 0
	for version := range d.journal.versions() {
		// A request's writes are close together: a raw write between them would be labelled with some request.
		if looked++; looked > undoReach || len(versions) > 0 && version.Who == whoOutside {
			break
		}
		if version.Request == "" || id != "" && version.Request != id {
			continue
		}
		if version.Who != whoProgram && len(versions) > 0 {
			break
		}
		id, versions = version.Request, append(versions, version)
		if version.Who != whoProgram {
			break
		}
	}
	return versions
}
