package compat

import (
	"slices"
	"sync"
	"time"
)

const (
	// ClayJS has seen a `done` by then, even if other requests keep its wire stream open.
	landingDelay   = 100 * time.Millisecond
	changesToTrack = 64
)

// Landing helps pages finish a request. ClayJS only starts to wait for the file's update once it
// has `done`, by when ours is long past, so it would wait out its 4 s. It gets the update again
// when it closes its wire stream, which it does on `done`.
type Landing struct {
	mu      sync.Mutex
	streams int
	due     []*time.Timer
	changed []string
}

// Watch counts a page's wire stream until the returned function is called.
func (l *Landing) Watch() (ended func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streams++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.streams--
		for _, timer := range l.due {
			if timer.Stop() {
				timer.Reset(0)
			}
		}
		l.due = nil
	}
}

// Expect has announce called once a page has seen `done`.
func (l *Landing) Expect(announce func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams > 0 {
		l.due = append(l.due[max(0, len(l.due)-changesToTrack):], time.AfterFunc(landingDelay, announce))
	}
}

// NoteChanged records that a request changed the file.
func (l *Landing) NoteChanged(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed = append(l.changed[max(0, len(l.changed)-changesToTrack):], id)
}

// HasChanged reports whether NoteChanged was called.
func (l *Landing) HasChanged(id string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Contains(l.changed, id)
}
