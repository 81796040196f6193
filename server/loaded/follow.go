package loaded

import (
	"io/fs"
	"os"
	"sync"
	"time"

	"htmlclay/server/watch"
)

const (
	// A file counts as written once it has been left alone this long.
	quiet = 15 * time.Millisecond
	// One that is missing or empty is likely in the middle of being replaced.
	replacing = 400 * time.Millisecond
)

// Follow calls changed each time that the file has been written since a time, until stop is called.
func Follow(watcher *watch.Watcher, path string, since time.Time, changed func()) (stop func()) {
	f := &follower{path: path, changed: changed, seen: stat(path)}
	// A time in the future says nothing, and would have the page reload for ever.
	f.missed = f.seen != nil && f.seen.ModTime().After(since) && !f.seen.ModTime().After(time.Now())
	f.mu.Lock()
	f.timer = time.AfterFunc(quiet, f.look)
	f.mu.Unlock()
	unwatch := watcher.Add(path, func() { f.timer.Reset(quiet) })
	f.timer.Reset(quiet)
	return func() {
		unwatch()
		f.timer.Stop()
	}
}

type follower struct {
	path    string
	changed func()
	timer   *time.Timer

	mu   sync.Mutex
	seen fs.FileInfo // nil for a missing file
	// missed is set if the page has a state from before seen.
	missed, waited bool
}

func (f *follower) look() {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := stat(f.path)
	switch {
	case watch.SameState(f.seen, now) && !f.missed:
		f.waited = false
	case (now == nil || now.Size() == 0) && !f.waited:
		f.waited = true
		f.timer.Reset(replacing)
	default:
		f.seen, f.missed, f.waited = now, false, false
		f.changed()
	}
}

func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}
