package document

import (
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"sync"

	"htmlclay/server/history"
)

// Store is where a document's history is. *history.Store is one.
type Store interface {
	Commit(path string, previous []byte, note *[]byte, entries ...history.Entry) error
	Update(path string, v history.Version) error
	Versions(path string) iter.Seq2[history.Version, error]
	Read(path string, number int) ([]byte, error)
	Note(path string) ([]byte, error)
	Damage() string
}

// While history can't be written, the oldest versions that wait for it are dropped beyond these limits.
const (
	mostQueued      = 1000
	mostQueuedBytes = 128 << 20
	alwaysQueued    = 4
)

// journal writes a document's history in order, behind the owner's back, so that a change is
// on screen before its version is on disk. What fails to be written stays queued.
type journal struct {
	store Store
	path  string

	queueMu  sync.Mutex
	queue    []history.Entry
	note     *[]byte
	flushDue bool
	dropped  int

	writeMu sync.Mutex
	last    []byte
}

// add queues entries and, unless it is nil, a note. They are stored in one commit.
func (j *journal) add(entries []history.Entry, note *[]byte) {
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	j.queue = append(j.queue, entries...)
	if note != nil {
		j.note = note
	}
	if !j.flushDue {
		j.flushDue = true
		go j.flushQuietly()
	}
}

func (j *journal) flushQuietly() {
	if err := j.flush(); err != nil {
		slog.Warn("history", "file", j.path, "error", err)
	}
}

// flush returns nil once all that was queued is durable.
func (j *journal) flush() error {
	j.writeMu.Lock()
	defer j.writeMu.Unlock()
	j.queueMu.Lock()
	entries, note := slices.Clone(j.queue), j.note // Commit writes to its entries
	j.flushDue = false
	j.queueMu.Unlock()
	if len(entries) == 0 && note == nil {
		return nil
	}

	MakeRoom(len(j.last))
	err := j.store.Commit(j.path, j.last, note, entries...)
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	if err != nil {
		j.trim()
		return fmt.Errorf("history can't be written, so the file was left as it is: %w", err)
	}
	if len(entries) > 0 {
		j.last = entries[len(entries)-1].Content
	}
	j.queue = append([]history.Entry(nil), j.queue[len(entries):]...)
	if j.note == note {
		j.note = nil
	}
	return nil
}

func (j *journal) trim() {
	size := 0
	for i, entry := range slices.Backward(j.queue) {
		size += len(entry.Content)
		if newer := len(j.queue) - 1 - i; newer >= alwaysQueued && (newer >= mostQueued || size > mostQueuedBytes) {
			j.queue, j.dropped = slices.Clone(j.queue[i+1:]), j.dropped+i+1
			return
		}
	}
}

// losses changes whenever history has lost versions.
func (j *journal) losses() string {
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	return fmt.Sprint(j.dropped, j.store.Damage())
}

// versions lists what can be read, newest first. A version that could not be stored yet has no Number.
func (j *journal) versions() iter.Seq[history.Version] {
	return func(yield func(history.Version) bool) {
		if j.flush() != nil {
			for _, entry := range slices.Backward(j.queued()) {
				if !yield(entry.Version) {
					return
				}
			}
		}
		for version, err := range j.store.Versions(j.path) {
			if err != nil {
				slog.Warn("reading history", "file", j.path, "error", err)
			} else if !yield(version) {
				return
			}
		}
	}
}

func (j *journal) queued() []history.Entry {
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	return j.queue
}

func wasInFile(v history.Version) bool { return !v.Hidden && !v.Torn && v.Who != whoUnsaved }

// fileStates lists the versions that the file has held whole, newest first.
func (j *journal) fileStates() iter.Seq[history.Version] {
	return func(yield func(history.Version) bool) {
		for version := range j.versions() {
			if wasInFile(version) && !yield(version) {
				return
			}
		}
	}
}

// find returns the newest version that matches.
func (j *journal) find(matches func(history.Version) bool) (history.Version, bool) {
	for version := range j.versions() {
		if matches(version) {
			return version, true
		}
	}
	return history.Version{}, false
}

// state reads a version's content.
func (j *journal) state(version history.Version) (State, bool) {
	if version.Number == 0 {
		return stateAmong(j.queued(), version.Etag)
	}
	raw, err := j.store.Read(j.path, version.Number)
	if err != nil {
		slog.Warn("reading an earlier version", "file", j.path, "error", err)
		return State{}, false
	}
	return stateOf(raw), true
}

func stateAmong(entries []history.Entry, etag string) (State, bool) {
	if i := slices.IndexFunc(entries, func(e history.Entry) bool { return e.Etag == etag }); i >= 0 {
		return stateOf(entries[i].Content), true
	}
	return State{}, false
}
