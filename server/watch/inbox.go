package watch

import (
	"errors"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"

	"htmlclay/wire/wake"
)

// A batch is the events since the last one, folded by name.
type batch struct {
	// names are true if the name may now stand for another file or folder.
	names map[string]bool
	lost  bool
}

// An inbox keeps fsnotify's channels drained. The goroutine that adds watches
// can't: fsnotify may hold the lock that Add needs until its send is received.
type inbox struct {
	arrived wake.Signal
	mu      sync.Mutex
	news    batch
}

func (in *inbox) collect(source *fsnotify.Watcher) {
	for {
		select {
		case event, open := <-source.Events:
			if !open {
				return
			}
			in.put(func(news *batch) {
				name := filepath.Clean(event.Name)
				news.names[name] = news.names[name] || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
			})
		case err, open := <-source.Errors:
			if !open {
				return
			}
			if !errors.Is(err, errWatchGone) {
				in.put(func(news *batch) { news.lost = true })
			}
		}
	}
}

func (in *inbox) put(note func(*batch)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.news.names == nil {
		in.news.names = map[string]bool{}
	}
	note(&in.news)
	in.arrived.Raise()
}

func (in *inbox) take() (news batch) {
	in.mu.Lock()
	defer in.mu.Unlock()
	news, in.news = in.news, batch{}
	return news
}
