package document

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/markup"
)

const (
	// An editor may move the file away before it writes the new one.
	missingPatience = time.Second
	// A file that looks cut off is believed after this long without a write.
	cutOffPatience = 3 * time.Second
)

var (
	// ErrGone refuses to recreate a file that was deleted or moved.
	ErrGone = errors.New("was deleted or moved away")
	// ErrBeingWritten refuses a save while another writer is halfway.
	ErrBeingWritten = errors.New("is being written by another program; the save will work when that has finished")
)

// condition says what the disk holds.
type condition int

const (
	whole        condition = iota // the owner's file
	beingWritten                  // nothing or a part, which a writer may be about to finish
	cutOff                        // a part, and its writer has stopped
	gone
	unreadable
)

type diskState struct {
	condition condition
	// part is what the disk holds while it is beingWritten or cutOff. It is zero if the file is missing.
	part State
	// problem is what the person is told while the file is cutOff, gone or unreadable.
	problem error
	// deadline is when the wait for a writer ends, and writer is how its request has ended.
	deadline time.Time
	writer   outcome
}

func (s diskState) isMissing() bool {
	return s.condition == gone || s.condition == beingWritten && s.part.Etag == ""
}

// Notice has the document look at its file soon. It never blocks.
func (d *Document) Notice() {
	if d.lookIsDue.Swap(true) {
		return
	}
	go func() {
		// Notices that come while the owner is busy count as one.
		d.mu.Lock()
		d.lookIsDue.Store(false)
		d.mu.Unlock()
		d.background(func() {
			d.look()
			d.write.hurry(whenIdle) // what stood in the way may be what has changed
		})
	}()
}

// look brings onDisk up to date, and takes in what another writer has put in the file.
func (d *Document) look() {
	modified := d.disk.Modified()
	raw, err := d.disk.Read(d.file.Raw)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		d.lookAtMissing()
	case err != nil:
		d.onDisk = diskState{condition: unreadable, problem: fmt.Errorf("%s can't be read: %w", d.name(), err)}
		if errors.Is(err, atomicfile.ErrBusy) {
			d.onDisk.deadline = time.Now().Add(retryAfter) // no event says that the program has let go
		}
	case bytes.Equal(raw, d.file.Raw):
		d.onDisk = diskState{}
	case d.onDisk.condition != cutOff || !bytes.Equal(raw, d.onDisk.part.Raw):
		d.lookAtWrite(stateOf(raw))
	}
	if d.onDisk.condition == whole && !d.disk.Modified().Equal(modified) {
		d.write.lastRaw = time.Now()
	}
}

func (d *Document) lookAtMissing() {
	if d.onDisk.condition != gone && (d.awaitWriter(State{}, missingPatience) || d.programMayFinish()) {
		return
	}
	d.onDisk = diskState{condition: gone, problem: fmt.Errorf("%s %w", d.name(), ErrGone)}
}

func (d *Document) lookAtWrite(next State) {
	// A page without closing tags has only its last line to tell by, which a program that is still running may yet bring.
	suspect := markup.CutOff(d.file.Text, next.Text) || len(d.requests) > 0 && markup.LostItsEnd(d.file.Text, next.Text)
	switch {
	case !suspect:
		d.takeIn(next)
	case d.awaitWriter(next, cutOffPatience) || d.programMayFinish():
	case d.onDisk.writer != failed && markup.CouldBeWhole(d.file.Text, next.Text, d.onDisk.writer == succeeded):
		d.takeIn(next)
	default:
		version := d.authorOfRawWrite(d.file.Etag)
		version.Torn = true
		d.record(next, version)
		if d.onDisk.writer == failed {
			d.write.hurry(overAPart)
		} else {
			d.creditRequests(next)
		}
		d.setCutOff(next)
	}
}

// awaitWriter reports whether it is too soon to believe what the disk holds.
func (d *Document) awaitWriter(part State, patience time.Duration) bool {
	if d.onDisk.condition != beingWritten || d.onDisk.part.Etag != part.Etag {
		d.onDisk = diskState{condition: beingWritten, part: part, deadline: time.Now().Add(patience)}
	}
	return time.Now().Before(d.onDisk.deadline)
}

// programMayFinish lets a program take its time over a write. The end of its request settles that.
func (d *Document) programMayFinish() bool { return len(d.requests) > 0 && d.onDisk.writer == running }

func (d *Document) setCutOff(part State) {
	d.onDisk = diskState{condition: cutOff, part: part, problem: fmt.Errorf("%s was emptied or cut off on disk", d.name())}
}

// AcceptCutOff takes a file that looks cut off as it is, since the person says that it is meant that way.
func (d *Document) AcceptCutOff() error {
	return d.do(func() error {
		d.look()
		if d.onDisk.condition == cutOff {
			d.takeIn(d.onDisk.part)
		}
		return nil
	})
}
