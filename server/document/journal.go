package document

import (
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"sync"

	"htmlclay/server/history"
)

// journal writes a document's history in order, behind the owner's back, so that a change is
// on screen before its version is on disk. What fails to be written stays queued.
type journal struct {
	store *history.Store
	path  string

	queueMu sync.Mutex
	queue   []history.Entry
	note    *[]byte

	writeMu sync.Mutex
	last    []byte
}

// add queues entries, which are then stored in one commit.
func (j *journal) add(entries ...history.Entry) {
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	j.queue = append(j.queue, entries...)
	go j.flushQuietly()
}

func (j *journal) setNote(note []byte) {
	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	j.note = &note
	go j.flushQuietly()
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
	entries, note := slices.Clone(j.queue), j.note // Append writes to its entries
	j.queueMu.Unlock()

	if len(entries) > 0 {
		MakeRoom(len(entries[0].Content))
		if err := j.store.Append(j.path, j.last, entries...); err != nil {
			return fmt.Errorf("history can't be written, so the file was left as it is: %w", err)
		}
		j.last = entries[len(entries)-1].Content
	}
	var err error
	if note != nil {
		err = j.store.SetNote(j.path, *note)
	}

	j.queueMu.Lock()
	defer j.queueMu.Unlock()
	j.queue = append([]history.Entry(nil), j.queue[len(entries):]...)
	if err == nil && j.note == note {
		j.note = nil
	}
	return err
}

// versions lists everything recorded, newest first.
func (j *journal) versions() iter.Seq2[history.Version, error] {
	j.flushQuietly()
	return j.store.Versions(j.path)
}

// find returns the newest version that matches.
func (j *journal) find(matches func(history.Version) bool) (history.Version, error) {
	for version, err := range j.versions() {
		if err != nil || matches(version) {
			return version, err
		}
	}
	return history.Version{}, history.ErrNoVersion
}

func (j *journal) read(etag string) ([]byte, error) {
	j.queueMu.Lock()
	queue := j.queue
	j.queueMu.Unlock()
	if i := slices.IndexFunc(queue, func(e history.Entry) bool { return e.Etag == etag }); i >= 0 {
		return queue[i].Content, nil
	}
	version, err := j.find(func(v history.Version) bool { return v.Etag == etag })
	if err != nil {
		return nil, err
	}
	return j.store.Read(j.path, version.Number)
}

// latest returns the newest state of the file, and the draft that was kept after it. Either may be zero.
func (j *journal) latest() (last, kept history.Version, err error) {
	for version, err := range j.versions() {
		switch {
		case err != nil || !version.Hidden:
			return version, kept, err
		case version.Who == whoDraft && kept.Etag == "":
			kept = version
		}
	}
	return last, kept, nil
}
