// Package server puts a workspace behind HTTP: start-up, guards and routes. Only here is Echo known.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

const shutdownPatience = 3 * time.Second

// Server is a workspace behind its routes.
type Server struct {
	*workspace.Workspace

	proofs       site.Proofs
	secret       *runSecret
	web, control *http.Server
	serving      sync.WaitGroup
	stopped      chan struct{}
}

// Start serves the user's open files. Only one server may run on the same dirs.
func Start(dirs site.Dirs, program workspace.Program) (*Server, error) {
	sites, err := site.Load(dirs)
	if err != nil {
		return nil, err
	}
	settings := workspace.Settings{Program: program, Sites: sites, Problems: sites.Problems}
	listeners, err := listen(&settings)
	if err != nil {
		return nil, err
	}
	s := &Server{stopped: make(chan struct{})}
	if s.Workspace, err = workspace.Start(settings); err != nil {
		for _, listener := range listeners {
			err = errors.Join(err, listener.Close())
		}
		return nil, err
	}
	if s.proofs, err = site.LoadProofs(dirs); err != nil {
		slog.Warn("tabs will need a reload after the next start", "error", err)
	}
	s.secret = newSecret(dirs)
	s.web = newHTTPServer(s.webHandler())
	s.web.ConnContext = rememberCaller
	s.control = newHTTPServer(s.controlHandler())
	for _, listener := range listeners {
		s.serve(s.web, listener)
	}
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
	s.serving.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("serving", "address", listener.Addr(), "error", err)
		}
	})
}

// Shutdown lets tabs save, ends all streams and closes history. The files stay open for the next run.
func (s *Server) Shutdown() error {
	return s.Stop(func() {
		close(s.stopped)
		ctx, cancel := context.WithTimeout(context.Background(), shutdownPatience)
		defer cancel()
		for _, server := range []*http.Server{s.web, s.control} {
			if server.Shutdown(ctx) != nil {
				_ = server.Close()
			}
		}
		s.serving.Wait()
		s.secret.withdraw()
	})
}
