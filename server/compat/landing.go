package compat

import (
	"sync"
	"time"
)

const (
	// ClayJS has seen a `done` by then, even if other requests keep its wire stream open.
	landingDelay = 100 * time.Millisecond
	mostLandings = 64
)

// landing helps pages finish a request. ClayJS only starts to wait for the file's update once it
// has `done`, by when ours is long past, so it would wait out its 4 s. It gets the update again
// when it closes its wire stream, which it does on `done`.
type landing struct {
	mu      sync.Mutex
	streams int
	due     []*time.Timer
}

// WatchWire counts a page's wire stream until the returned function is called.
func (c *Clients) WatchWire() (ended func()) {
	l := &c.landing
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

// RequestDone announces the file again, once a page has seen the request's `done`.
func (c *Clients) RequestDone() {
	l := &c.landing
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams == 0 {
		return
	}
	l.due = append(l.due[max(0, len(l.due)-mostLandings):], time.AfterFunc(landingDelay, func() {
		if state, err := c.document.Current(); err == nil {
			c.feed.changedOnDisk(c.name, state.Text, state.Etag)
		}
	}))
}
