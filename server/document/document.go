// Package document gives each open file one owner. Saves, raw writes, typing, restores and undo
// all pass through it, one at a time.
//
// The owner holds three texts, each of which is the one before plus some changes. Usually all are the same.
//
//	file    what the file says
//	saved   what it should say: it also has the saves that wait, for example for a request to end
//	draft   what tabs show: it also has the typing that nobody has saved yet
//
// A writer that can state its base goes through apply (change.go). A raw write to the disk is
// guessed at (package guess). After each operation, settle (settle.go) decides what to write, keep
// and announce. No state of the file is overwritten before it is in history.
package document

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/server/document/guess"
	"htmlclay/wire/wake"
)

var (
	// ErrClosed is returned once the document has been closed.
	ErrClosed = errors.New("the file is closed; open it again to edit it")
	// ErrReset tells a tab to join again, after the owner has started over.
	ErrReset = errors.New("the file was loaded again")
)

// Listener hears of a document's changes. It is called with the document locked, so it must
// neither block nor call the document.
type Listener interface {
	// Written reports the file's new state. asSent means that the page which sent it holds exactly this.
	Written(state State, asSent bool)
	// Changed reports that Info has changed.
	Changed()
}

// Document owns one file.
type Document struct {
	path     string
	disk     Disk
	journal  *journal
	listener Listener
	loaded   Loaded

	info      atomic.Pointer[Info]
	lookIsDue atomic.Bool
	// changed wakes this document's tabs.
	changed wake.Signal

	mu      sync.Mutex
	resumes bool
	closed  bool
	timer   *time.Timer
	// now is when the running operation began.
	now      time.Time
	lastTick time.Time
	// memory is nil until the first operation has loaded it.
	*memory
}

// memory is what a crash would lose. History holds enough to load it again.
type memory struct {
	file   State
	onDisk diskState
	// steps led to file. They come newest first.
	steps []guess.Step
	// earlier is the state before file, unless that is huge. Most raw writes are compared with it.
	earlier State
	saved   []byte
	write   pendingWrite
	draft   draft
	// resuming is set while a write is taken in that may be a save which a crash kept out of history.
	resuming bool
	// stored is what history has of the fields around it.
	stored stored

	audience audience
	requests []*request
	choices  []choice
	comments []Comment
	// actions are the latest things that can be undone, oldest first.
	actions []Action
}

// do runs an operation as the document's one owner, and settles it.
func (d *Document) do(operation func() error) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return ErrClosed
	}
	defer d.surviving(&err)
	d.now = time.Now()
	if d.memory == nil {
		if err := d.load(); err != nil {
			return err
		}
	}
	err = operation()
	d.settle()
	return err
}

// surviving makes a panic a crash of this document alone: it starts over from its file and its
// history, and its tabs bring back their typing.
func (d *Document) surviving(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	slog.Error("document", "file", d.path, "panic", cause, "stack", string(debug.Stack()))
	*err = fmt.Errorf("htmlclay failed on %s and has loaded it again (%v); please report this with its log", d.name(), cause)
	d.memory, d.resumes = nil, true
	d.changed.Raise()
}

// background is do for operations that nobody waits for.
func (d *Document) background(operation func()) {
	err := d.do(func() error {
		operation()
		return nil
	})
	if err != nil && !errors.Is(err, ErrClosed) {
		slog.Warn("document", "file", d.path, "error", err)
	}
}

// tick returns the time, later at each call even where the clock is coarse, so that it orders events.
func (d *Document) tick() time.Time {
	d.lastTick = d.lastTick.Add(time.Nanosecond)
	if now := time.Now(); now.After(d.lastTick) {
		d.lastTick = now
	}
	return d.lastTick
}

func (d *Document) name() string { return filepath.Base(d.path) }

// Current returns the file's last whole state, which is in history by the time anything replaces it.
func (d *Document) Current() (state State, err error) {
	err = d.do(func() error {
		d.look()
		d.settle()
		state = d.file
		return nil
	})
	return state, err
}

// Baseline returns once the file as it is now is in history.
func (d *Document) Baseline() error {
	return d.do(func() error {
		d.look()
		if d.onDisk.condition == gone || d.onDisk.condition == unreadable {
			return d.onDisk.problem
		}
		return d.secure()
	})
}

// Info is what views show about a document.
type Info struct {
	Tabs     int
	Problem  string
	Modified time.Time
	Choices  []Choice
	Comments []Comment
	// Actions are the latest things that can be undone or redone, oldest first.
	Actions []Action
}

// Info never waits, not even for a document that is busy.
func (d *Document) Info() Info { return *d.info.Load() }

// Changed returns a channel that closes when Info or a tab's next Update may have changed.
func (d *Document) Changed() <-chan struct{} { return d.changed.Next() }
