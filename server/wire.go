package server

import (
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"htmlclay/server/document"
	"htmlclay/wire"
	"htmlclay/wire/hub"
)

// hooks tell each document of the requests that may edit it.
func (s *Server) hooks() hub.Hooks {
	return hub.Hooks{
		Attaching: func(path string) error {
			if f := s.file(path); f != nil {
				return f.document.Baseline()
			}
			return errNotOpen
		},
		Began: func(r hub.Request) {
			if f := s.file(r.File); f != nil && r.Edits {
				f.document.Begin(document.Request{ID: r.ID, Text: r.Text, Command: r.Command, Started: r.Started})
			}
		},
		Ending: func(r hub.Request, last wire.Frame) {
			f := s.file(r.File)
			if f == nil {
				return
			}
			if f.document.End(r.ID, last.Type == wire.TypeDone) {
				f.landing.noteChanged(r.ID)
			}
			if r.Edits && last.Type == wire.TypeDone {
				f.landing.expect(f.announceAgain)
			}
		},
		Changed: s.changes.raise,
	}
}

// serveWire hands a guarded request to the hub, with the means to find its file.
func (s *Server) serveWire(serve func(http.ResponseWriter, *http.Request, hub.Caller)) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		page := s.pathAt(r, pageURL(r))
		if isPage(r) && page != "" && s.speaksForAnother(r, page) {
			forbid(c.Response())
			return nil
		}
		serve(c.Response(), r, hub.Caller{Page: isPage(r), Resolve: func(named string) (string, bool) {
			if isPage(r) {
				named = page
			}
			if f := s.fileHere(r, named); f != nil {
				return f.Path, true
			}
			return "", false
		}})
		return nil
	}
}

func (s *Server) subscribe(w http.ResponseWriter, r *http.Request, caller hub.Caller) {
	if f := s.fileHere(r, s.pathAt(r, pageURL(r))); caller.Page && f != nil {
		defer f.landing.watch()()
	}
	s.hub.ServeSubscribe(w, r, caller)
}

func (f *openFile) announceAgain() {
	if state, err := f.document.Current(); err == nil {
		f.feed.ChangedOnDisk(filepath.Base(f.Path), state.Text, state.Etag)
	}
}

const (
	// ClayJS has seen a `done` by then, even if other requests keep its wire stream open.
	landingDelay   = 100 * time.Millisecond
	changesToTrack = 64
)

// landing helps pages finish a request. ClayJS only starts to wait for the file's update once it
// has `done`, by when ours is long past, so it would wait out its 4 s. It gets the update again
// when it closes its wire stream, which it does on `done`.
type landing struct {
	mu      sync.Mutex
	streams int
	due     []*time.Timer
	changed []string
}

// watch counts a page's wire stream until the returned function is called.
func (l *landing) watch() (ended func()) {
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

func (l *landing) expect(announce func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams > 0 {
		l.due = append(l.due[max(0, len(l.due)-changesToTrack):], time.AfterFunc(landingDelay, announce))
	}
}

func (l *landing) noteChanged(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed = append(l.changed[max(0, len(l.changed)-changesToTrack):], id)
}

func (l *landing) hasChanged(id string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Contains(l.changed, id)
}
