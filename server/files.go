package server

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/live"
	"htmlclay/server/site"
	"htmlclay/wire/hub"
)

// Tabs get this long to save when their file closes or the app quits.
const savingPatience = 2 * time.Second

var errStopping = errors.New("htmlclay is quitting; start it again")

// openFile ties an open document to its streams.
type openFile struct {
	site.File
	server   *Server
	document *document.Document
	feed     *live.Feed
	unwatch  func()
	// resumed tells the hub of the requests that were open when the app last stopped.
	resumed func() error

	// dismissed closes when the sockets have to go. farewell is set by then.
	dismissed chan struct{}
	farewell  farewell
	sockets   sync.RWMutex // read-held by each socket
	landing   landing
}

// adopt starts to watch a registered file.
func (s *Server) adopt(registered site.File, own func(string, *history.Store, document.Listener) *document.Document) *openFile {
	f := &openFile{File: registered, server: s, feed: live.NewFeed(), dismissed: make(chan struct{})}
	f.document = own(f.Path, s.store, f)
	f.unwatch = s.watcher.Add(f.Path, f.document.Notice)
	f.resumed = sync.OnceValue(func() error {
		requests, err := f.document.OpenRequests()
		for _, r := range requests {
			s.hub.Restore(hub.Request{File: f.Path, ID: r.ID, Text: r.Text, Command: r.Command, Started: r.Started, Edits: true})
		}
		return err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[f.Path] = f
	s.changes.raise()
	return f
}

// resume loads the files of the last run, and closes those that are gone.
func (s *Server) resume(files []*openFile) {
	for _, f := range files {
		err := f.resumed()
		if errors.Is(err, fs.ErrNotExist) {
			err = s.close(f.Path)
		}
		if err != nil && !errors.Is(err, document.ErrClosed) && !errors.Is(err, errStopping) {
			slog.Warn("reopening", "file", f.Path, "error", err)
		}
	}
}

// file returns the open file with this resolved path, or nil.
func (s *Server) file(path string) *openFile {
	s.mu.Lock()
	f := s.files[path]
	s.mu.Unlock()
	if f != nil {
		_ = f.resumed() // a failure comes up again in whatever the caller asks of the document
	}
	return f
}

func (s *Server) openFiles() []*openFile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.files), func(a, b *openFile) int { return strings.Compare(a.Path, b.Path) })
}

// changeFiles runs change alone among the things that open and close files.
func (s *Server) changeFiles(change func() error) error {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.stopped {
		return errStopping
	}
	return change()
}

// open registers the document at path and takes its baseline.
func (s *Server) open(path string, byTrust bool) (f *openFile, err error) {
	if path, err = s.sites.Document(path); err != nil {
		return nil, err
	}
	err = s.changeFiles(func() error {
		registered, err := s.sites.Open(path, byTrust)
		if err != nil {
			return err
		}
		if f = s.file(path); f == nil {
			f = s.adopt(registered, document.New)
		}
		if _, err = f.document.Current(); err != nil {
			s.retire(f, document.Closed)
			return errors.Join(err, s.sites.Close(path))
		}
		return nil
	})
	return f, err
}

// close revokes an open file's tokens and ends its streams, once its tabs have had the chance to save.
func (s *Server) close(path string) error {
	return s.changeFiles(func() error {
		f := s.file(path)
		if f == nil {
			return errNotOpen
		}
		s.retire(f, document.Closed)
		defer s.changes.raise()
		return s.sites.Close(path)
	})
}

func (s *Server) retire(f *openFile, ending document.Ending) {
	f.dismissTabs(ending)
	s.hub.CloseFile(f.Path)
	f.unwatch()
	if err := f.document.Close(ending); err != nil {
		slog.Warn("closing", "file", f.Path, "error", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.files, f.Path)
}

// dismissTabs returns when the file's tabs have saved and gone, or have had their time. Call it once.
func (f *openFile) dismissTabs(ending document.Ending) {
	f.farewell = farewellRestart
	if ending == document.Closed {
		f.farewell = farewellClosed
	}
	close(f.dismissed)
	// Other libraries can't be asked to save, but one that has just relayed an edit is about to.
	if editors, relayedAt := f.feed.Audience(); editors > 0 {
		time.Sleep(time.Until(relayedAt.Add(savingPatience)))
	}
	f.feed.Close()
	f.sockets.Lock()
	defer f.sockets.Unlock()
}

// Written implements document.Listener.
func (f *openFile) Written(state document.State, posted bool) {
	if !posted {
		f.feed.ChangedOnDisk(filepath.Base(f.Path), state.Text, state.Etag)
	}
	f.feed.Saved(state.Text)
}

// Changed implements document.Listener.
func (f *openFile) Changed() { f.server.changes.raise() }

// Renamed implements document.Listener.
func (f *openFile) Renamed(to string) {
	s := f.server
	s.running.Go(func() {
		if err := s.changeFiles(func() error { return s.follow(f, to) }); err != nil {
			slog.Warn("following a rename", "file", f.Path, "to", to, "error", err)
		}
	})
}

// follow moves an open file to its new name, with its history, its draft and its tokens.
func (s *Server) follow(f *openFile, to string) error {
	if resolved, err := s.sites.Document(to); err != nil || resolved != to || s.file(f.Path) != f || s.file(to) != nil {
		return err
	}
	if _, err := os.Lstat(f.Path); err == nil {
		return nil
	}
	s.retire(f, document.Moved)
	moved, err := s.sites.Rename(f.File, to)
	if err != nil {
		s.adopt(f.File, document.Resume)
		return err
	}
	err = s.store.Rename(f.Path, to)
	return errors.Join(err, s.adopt(moved, document.Resume).resumed())
}
