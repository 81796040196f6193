package server

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"htmlclay/server/control"
	"htmlclay/server/document"
)

var errNotOpen = errors.New("it is not open; `htmlclay status` lists the files that are")

// Do performs an action for the tray, the command line or the home page.
func (s *Server) Do(_ context.Context, action control.Action) (control.Result, error) {
	if action.Path != "" && !filepath.IsAbs(action.Path) {
		return control.Result{}, fmt.Errorf("can't %s %s: give its whole path, starting with %s", action.Verb, action.Path, s.sites.Home)
	}
	result, err := s.do(action, resolved(action.Path))
	if err != nil && action.Path != "" {
		err = fmt.Errorf("can't %s %s: %w", action.Verb, action.Path, err)
	}
	return result, err
}

func (s *Server) do(action control.Action, path string) (control.Result, error) {
	name := filepath.Base(path)
	switch action.Verb {
	case control.Open:
		f, err := s.open(path, false)
		if err != nil {
			return control.Result{}, err
		}
		return control.Result{Message: "Opened " + name + ".", URL: s.urlOf(f.Anchor, f.Path)}, nil
	case control.New:
		path, err := s.program.NewPage()
		if err != nil {
			return control.Result{}, err
		}
		return s.do(control.Action{Verb: control.Open}, path)
	case control.Show:
		if s.file(path) == nil {
			return control.Result{}, errNotOpen
		}
		return said("Showing %s in its folder.", name), s.program.ShowInFolder(path)
	case control.Login:
		return s.setStartAtLogin(action.On)
	case control.Close:
		return said("Closed %s.", name), s.close(path)
	case control.Cancel:
		return s.cancel(path, action.Request)
	case control.Detach:
		if !s.hub.Detach(path) {
			return control.Result{}, errors.New("no handler is attached to it")
		}
		return said("Detached the handler of %s.", name), nil
	case control.Undo:
		return s.undo(path, action.Request)
	case control.Restore:
		return said("Restored version %d of %s.", action.Version, name), s.restore(path, action.Version)
	case control.Trust:
		return said("Links now open the .htmlclay files in %s for editing.", path), s.trust(path)
	case control.Untrust:
		return said("%s is no longer trusted.", path), s.untrust(path)
	case control.Quit:
		s.program.Quit()
		return said("htmlclay has quit."), nil
	}
	return control.Result{}, fmt.Errorf("there is no action %q", action.Verb)
}

func said(format string, args ...any) control.Result {
	return control.Result{Message: fmt.Sprintf(format, args...)}
}

// resolved follows the symbolic links in path, as far as it exists.
func resolved(path string) string {
	if path == "" {
		return ""
	}
	if whole, err := filepath.EvalSymlinks(path); err == nil {
		return whole
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func (s *Server) cancel(path, id string) (control.Result, error) {
	cancelled := 0
	for _, f := range s.openFiles() {
		if path != "" && f.Path != path {
			continue
		}
		for _, request := range s.hub.Status(f.Path).Requests {
			// `wire serve` prints the first 8 characters of an id.
			named := id == "" || id == request.ID || len(request.ID) > 8 && id == request.ID[:8]
			if named && s.hub.Cancel(f.Path, request.ID) {
				cancelled++
			}
		}
	}
	switch cancelled {
	case 0:
		return control.Result{}, errors.New("no such request is running; `htmlclay status` lists those that are")
	case 1:
		return said("Cancelled 1 request."), nil
	}
	return said("Cancelled %d requests.", cancelled), nil
}

// withDocument runs use on the file's owner. A file that is not open gets one for that long.
func (s *Server) withDocument(path string, use func(*document.Document) error) error {
	return s.changeFiles(func() error {
		if f := s.file(path); f != nil {
			return use(f.document)
		}
		if _, err := s.sites.Document(path); err != nil {
			return err
		}
		owner := document.New(path, s.store, unheard{})
		return errors.Join(use(owner), owner.Close(document.Closed))
	})
}

type unheard struct{}

func (unheard) Written(document.State, bool) {}
func (unheard) Changed()                     {}
func (unheard) Renamed(string)               {}

func (s *Server) undo(path, id string) (result control.Result, err error) {
	err = s.withDocument(path, func(d *document.Document) error {
		undone, err := d.Undo(id)
		result = said("Took back %s.", undone)
		return err
	})
	return result, err
}

func (s *Server) restore(path string, number int) error {
	if err := s.sites.Servable(path); err != nil {
		return err
	}
	if s.file(path) == nil {
		if err := document.Revive(path, s.store, number); err != nil {
			return err
		}
	}
	return s.withDocument(path, func(d *document.Document) error { return d.Restore(number) })
}

func (s *Server) setStartAtLogin(on bool) (control.Result, error) {
	defer s.changes.raise()
	if err := s.program.SetStartAtLogin(on); err != nil {
		return control.Result{}, err
	}
	result := said("htmlclay will not start when you log in.")
	if on {
		result = said("htmlclay will start when you log in.")
	}
	return result, s.sites.NoteStartOnLogin(on)
}

func (s *Server) trust(path string) error {
	folder, err := s.sites.Folder(path)
	if err != nil {
		return err
	}
	defer s.changes.raise()
	return s.sites.Trust(folder)
}

func (s *Server) untrust(folder string) error {
	defer s.changes.raise()
	dependent, err := s.sites.Untrust(folder)
	for _, file := range dependent {
		err = errors.Join(err, s.close(file.Path))
	}
	return err
}
