// Package server is the running app behind its HTTP routes: it serves documents, connects them to
// the wire, and answers the tray, the command line and the home page.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/site"
	"htmlclay/server/watch"
	"htmlclay/wire/hub"
)

const shutdownPatience = 3 * time.Second

// Program is what the server needs from the program that runs it.
type Program interface {
	Version() string
	// Quit has Shutdown called, without waiting for it.
	Quit()
	// NewPage writes a starter page under a name that is still free.
	NewPage() (path string, err error)
	ShowInFolder(path string) error
	StartsAtLogin() bool
	SetStartAtLogin(on bool) error
}

// Server is one running app.
type Server struct {
	program Program
	sites   *site.Registry
	store   *history.Store
	watcher *watch.Watcher
	hub     *hub.Hub
	port    int
	// notes are problems from start-up, which last for the run.
	notes []string

	web, control *http.Server
	// running counts the goroutines that outlive the call which started them.
	running sync.WaitGroup
	changes signal

	// opening orders whatever adds to files or takes from it.
	opening sync.Mutex
	mu      sync.Mutex
	files   map[string]*openFile
	stopped bool
}

// Start serves the user's open files. Only one server may run on the same dirs.
func Start(dirs site.Dirs, program Program) (*Server, error) {
	sites, err := site.Load(dirs)
	if err != nil {
		return nil, err
	}
	store, err := history.Open(dirs.Data)
	if err != nil {
		return nil, err
	}
	s := &Server{program: program, sites: sites, store: store, notes: sites.Problems, files: map[string]*openFile{}}
	listeners, err := s.listen()
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	s.watcher = watch.New()
	s.hub = hub.New(s.hooks())
	var reopened []*openFile
	for _, file := range sites.Files() {
		reopened = append(reopened, s.adopt(file, document.Resume))
	}
	s.web = newHTTPServer(s.webHandler())
	s.web.ConnContext = rememberOwner
	s.control = newHTTPServer(s.controlHandler())
	for _, listener := range listeners {
		s.serve(s.web, listener)
	}
	s.running.Go(func() { s.resume(reopened) })
	return s, nil
}

func newHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
}

// ServeControl answers the command line on a listener that only this user can reach.
func (s *Server) ServeControl(listener net.Listener) { s.serve(s.control, listener) }

func (s *Server) serve(server *http.Server, listener net.Listener) {
	s.running.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("serving", "address", listener.Addr(), "error", err)
		}
	})
}

// Shutdown lets tabs save, ends all streams and closes history. The files stay open for the next run.
func (s *Server) Shutdown() error {
	s.opening.Lock()
	s.mu.Lock()
	s.stopped = true
	s.mu.Unlock()
	s.opening.Unlock()

	files := s.openFiles()
	var dismissals sync.WaitGroup
	for _, file := range files {
		dismissals.Go(func() { file.dismissTabs(document.Quit) })
	}
	dismissals.Wait()
	s.hub.Close()
	s.changes.close()

	ctx, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	for _, server := range []*http.Server{s.web, s.control} {
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	}
	errs := []error{s.watcher.Close()}
	for _, file := range files {
		errs = append(errs, file.document.Close(document.Quit))
	}
	s.running.Wait()
	return errors.Join(append(errs, s.store.Close())...)
}
