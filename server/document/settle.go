package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"reflect"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/history"
	"htmlclay/server/markup"
)

const (
	maxWriteAttempts = 8
	retryAfter       = 2 * time.Second
)

// lastWhole labels the write that replaces half a file, or a missing one.
var lastWhole = history.Version{Who: whoRestore, Text: "the last whole version"}

// urgency says what a write does not wait for.
type urgency int

const (
	whenIdle      urgency = iota // it waits for the open requests to end
	duringRequest                // it waits only for a whole file
	overAPart                    // it also replaces a file that is cut off
)

// pendingWrite is about the difference between the file and saved.
type pendingWrite struct {
	urgency urgency
	// mergesBack is set if it holds what a stale write took out of the file.
	mergesBack bool
	// err is why the last write failed.
	err     error
	retryAt time.Time
	// lastRaw is when another writer last touched the file.
	lastRaw time.Time
}

// hurry has the next settle try the write, with at least that urgency.
func (w *pendingWrite) hurry(urgency urgency) {
	w.urgency, w.retryAt = max(w.urgency, urgency), time.Time{}
}

// settle ends every operation: it writes what is due, keeps in history what is not in the file,
// tells the views, and sets the timer. It does nothing when nothing has changed.
func (d *Document) settle() {
	if d.writeIsDue() {
		d.writeSaved()
	}
	if !d.hasPendingWrite() {
		d.write.urgency, d.write.mergesBack = whenIdle, false
	}
	d.audience.expire()
	d.store()
	if d.stored.hasNewChoice {
		// A tab that was shown the outcome would bring it back after a crash, without the other version.
		d.stored.hasNewChoice = false
		d.journal.flushQuietly()
	}
	d.announce()
	d.setTimer()
}

func (d *Document) hasPendingWrite() bool {
	return !bytes.Equal(d.saved, d.file.Text) || d.onDisk.condition == cutOff && d.write.urgency == overAPart
}

func (d *Document) writeIsDue() bool {
	if !d.hasPendingWrite() || time.Now().Before(d.write.retryAt) {
		return false
	}
	if d.onDisk.condition == cutOff {
		return d.write.urgency == overAPart
	}
	return d.onDisk.condition == whole && (len(d.requests) == 0 || d.write.urgency > whenIdle)
}

func (d *Document) writeSaved() {
	next, err := d.replaceFile(func() (State, error) {
		if d.onDisk.condition == cutOff && d.write.urgency < overAPart {
			return State{}, d.onDisk.problem
		}
		if d.stored.draft != "" || d.stored.stale {
			d.store() // or a crash right after the write would bring back older saves on top of it, or forget a choice
		}
		return d.file.withText(d.saved), nil
	})
	if err != nil {
		slog.Debug("saving", "file", d.path, "error", err)
		d.write.retryAt = time.Now().Add(retryAfter)
		return
	}
	version := history.Version{Who: whoPage}
	if d.write.mergesBack {
		version.Who = whoMerge
	} else if d.onDisk.condition == cutOff {
		version = lastWhole
	}
	d.wrote(next, version, false)
	// The file's encoding may have spelled some characters another way.
	unsaved := !bytes.Equal(d.draft.text, d.saved)
	if d.saved = next.Text; !unsaved {
		d.setDraft(next.Text, notTyped)
	}
}

// inTheWay says why the file can't be replaced now, if it can't.
func (d *Document) inTheWay() error {
	switch d.onDisk.condition {
	case beingWritten:
		return fmt.Errorf("%s %w", d.name(), ErrBeingWritten)
	case gone, unreadable:
		return d.onDisk.problem
	}
	return nil
}

// replaceFile writes what compose returns, and leaves it to the caller to note that. If another
// writer gets in first, that write is taken in and compose runs again.
func (d *Document) replaceFile(compose func() (State, error)) (State, error) {
	for range maxWriteAttempts {
		d.look()
		if err := d.inTheWay(); err != nil {
			return State{}, err
		}
		next, err := compose()
		if err != nil || next.Etag == d.file.Etag && d.onDisk.condition == whole {
			return next, err
		}
		err = d.replace(next)
		if !errors.Is(err, atomicfile.ErrChanged) && !errors.Is(err, fs.ErrNotExist) {
			d.write.err = err
			return next, err
		}
	}
	return State{}, fmt.Errorf("%s %w", d.name(), ErrBeingWritten)
}

func (d *Document) replace(next State) error {
	if len(next.Raw) > markup.MaxSize {
		return fmt.Errorf("%s can't be saved: %w", d.name(), ErrTooLarge)
	}
	d.handOver() // history is written while the new file is prepared
	expected := d.file
	if d.onDisk.condition == cutOff {
		expected = d.onDisk.part
	}
	if err := d.disk.Replace(next.Raw, expected.Raw, d.secure); err != nil {
		return fmt.Errorf("%s can't be saved: %w", d.name(), err)
	}
	return nil
}

// recreate writes the draft to a file that is gone.
func (d *Document) recreate() error {
	d.look()
	if !d.onDisk.isMissing() {
		return nil
	}
	next := d.file.withText(d.draft.text)
	if err := d.disk.Create(next.Raw); err != nil {
		return err
	}
	d.wrote(next, history.Version{Who: whoPage}, false)
	d.saved = next.Text
	d.setDraft(next.Text, notTyped)
	return nil
}

// announce publishes Info, and wakes the tabs if they have something to learn.
func (d *Document) announce() {
	info := Info{Tabs: d.audience.count(), Modified: d.disk.Modified(), Choices: d.describeChoices(), Comments: d.describeComments(), Actions: d.actions}
	if problem := cmp.Or(d.onDisk.problem, d.write.err); problem != nil {
		info.Problem = problem.Error()
	}
	// No view follows the file's time, which changes with every save.
	told := d.Info()
	told.Modified = info.Modified
	changed := !reflect.DeepEqual(info, told)
	d.info.Store(&info)
	if changed {
		d.listener.Changed()
	}
	if d.audience.hasNews(d.standing()) || changed {
		d.changed.Raise()
	}
}

// setTimer has the owner look again at the next deadline. An idle document has no timer.
func (d *Document) setTimer() {
	if d.timer != nil {
		d.timer.Stop()
	}
	var soonest time.Duration
	for _, deadline := range [...]time.Time{d.onDisk.deadline, d.write.retryAt, d.audience.until} {
		if wait := deadline.Sub(d.now); !deadline.IsZero() && wait > 0 && (soonest == 0 || wait < soonest) {
			soonest = wait
		}
	}
	if soonest > 0 {
		d.timer = time.AfterFunc(soonest, func() { d.background(d.look) })
	}
}
