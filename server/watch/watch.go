// Package watch says when a file may have changed. It reads no file: the caller
// does, and compares. It uses the system's events, and polls only where they are missing or can be lost.
package watch

import (
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	pollEvery  = 250 * time.Millisecond
	auditEvery = time.Second
)

// Watcher watches any number of files. Its methods are safe for concurrent use.
type Watcher struct {
	events  *fsnotify.Watcher // nil when the system has none to give
	inbox   inbox
	done    chan struct{}
	stop    sync.Once
	running sync.WaitGroup

	mu sync.Mutex
	// interested holds, for each name that an event may carry, the targets that it concerns.
	interested map[string]targets
	// watched holds what each name was when it was given to fsnotify.
	watched map[string]fs.FileInfo
	// byInode holds the same names.
	byInode map[uint64]map[string]bool
	polled  targets
	// poll runs only while polled is not empty.
	poll *time.Timer
	// audited holds every target, where a watch can be lost without a word. Elsewhere it is nil.
	audited targets
}

// A target is one call of Add.
type target struct {
	path    string
	changed func()
	names   map[string]bool // its keys in interested
	seen    fs.FileInfo     // at the last poll or event; nil for a missing file
}

type targets map[*target]bool

// New starts a watcher. Close ends it.
func New() *Watcher {
	events, _ := fsnotify.NewWatcher() // At the system's limit, everything is polled.
	return start(events, losesWatches)
}

func start(events *fsnotify.Watcher, audits bool) *Watcher {
	w := &Watcher{
		events:     events,
		done:       make(chan struct{}),
		interested: map[string]targets{},
		watched:    map[string]fs.FileInfo{},
		byInode:    map[uint64]map[string]bool{},
		polled:     targets{},
		poll:       time.NewTimer(pollEvery),
	}
	w.poll.Stop()
	if audits {
		w.audited = targets{}
	}
	if events != nil {
		w.running.Go(func() { w.inbox.collect(events) })
	}
	w.running.Go(w.run)
	return w
}

// Add calls changed after anything that may have altered what the absolute path
// holds, also while the file or its folder is missing. changed must not block.
// It may be called when nothing changed, and once more just after remove.
func (w *Watcher) Add(path string, changed func()) (remove func()) {
	t := &target{path: filepath.Clean(path), changed: changed}
	w.mu.Lock()
	others := w.armAll(targets{t: true})
	if w.audited != nil {
		w.audited[t], t.seen = true, stat(t.path)
	}
	w.mu.Unlock()
	delete(others, t)
	others.notify()
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.polled, t)
		delete(w.audited, t)
		w.subscribe(t, nil)
	}
}

// Close stops all watching. It may be called twice.
func (w *Watcher) Close() (err error) {
	w.stop.Do(func() {
		close(w.done)
		if w.events != nil {
			err = w.events.Close()
		}
		w.running.Wait()
	})
	return err
}

func (w *Watcher) run() {
	var audits <-chan time.Time
	if w.audited != nil {
		audits = time.Tick(auditEvery)
	}
	for {
		arrived := w.inbox.arrived.Next()
		w.concernedBy(w.inbox.take()).notify()
		select {
		case <-w.done:
			return
		case <-arrived:
		case <-w.poll.C:
			w.pollOnce().notify()
		case <-audits:
			w.audit().notify()
		}
	}
}

// concernedBy repairs the watches before anyone is told, so that no write falls between the two.
func (w *Watcher) concernedBy(news batch) targets {
	w.mu.Lock()
	defer w.mu.Unlock()
	moved := targets{}
	if news.lost {
		for name := range w.interested {
			w.unwatch(name, moved)
		}
	}
	for name, replaced := range news.names {
		if replaced {
			w.unwatchTree(name, moved)
		}
	}
	concerned := w.armAll(moved)
	for name, replaced := range news.names {
		// Windows reports a folder as written whenever a file in it is.
		if _, isWatched := w.watched[name]; replaced || watchesFiles || !isWatched {
			concerned.add(w.interested[name])
		}
	}
	for t := range concerned {
		if w.audited[t] {
			t.seen = stat(t.path)
		}
	}
	return concerned
}

// audit finds the files that have changed with no event, and sets their watches anew.
func (w *Watcher) audit() targets {
	w.mu.Lock()
	defer w.mu.Unlock()
	missed, stale := targets{}, targets{}
	for t := range w.audited {
		if now := stat(t.path); !w.polled[t] && !SameState(t.seen, now) {
			t.seen, missed[t] = now, true
			for name := range t.names {
				if _, isWatched := w.watched[name]; isWatched {
					w.unwatch(name, stale)
				}
			}
		}
	}
	stale.add(missed)
	return w.armAll(stale)
}

func (w *Watcher) pollOnce() targets {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := targets{}
	for t := range w.polled {
		if now := stat(t.path); !SameState(t.seen, now) {
			t.seen, changed[t] = now, true
		}
	}
	if len(w.polled) > 0 {
		w.poll.Reset(pollEvery)
	}
	return w.armAll(changed) // Events may be available again.
}

func (ts targets) add(more targets) {
	for t := range more {
		ts[t] = true
	}
}

func (ts targets) notify() {
	for t := range ts {
		t.changed()
	}
}
