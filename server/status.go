package server

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"slices"

	"htmlclay/server/control"
)

// Changes wakes the caller whenever Status may have changed. The channel closes at shutdown.
func (s *Server) Changes() (changed <-chan struct{}, stop func()) { return s.changes.listen() }

// Status describes the app as it is now.
func (s *Server) Status() control.Status {
	status := control.Status{
		Version:       s.program.Version(),
		StartsAtLogin: s.program.StartsAtLogin(),
		PID:           os.Getpid(),
		HomeURL:       s.homeURL(),
		Files:         []control.File{},
		Recent:        s.sites.Recent(),
		Trusted:       s.sites.Trusted(),
		Problems:      append([]string{}, s.notes...),
	}
	if aside := s.store.SetAside(); aside != "" {
		status.Problems = append(status.Problems, "The history store was damaged and is now "+aside+". A new history has begun.")
	}
	var paths []string
	for _, f := range s.openFiles() {
		status.Files = append(status.Files, s.describe(f))
		paths = append(paths, s.sites.Relative(f.Path))
	}
	for i, label := range labels(paths) {
		status.Files[i].Label = label
	}
	return status
}

func (s *Server) describe(f *openFile) control.File {
	info, wired := f.document.Info(), s.hub.Status(f.Path)
	editors, _ := f.feed.Audience()
	file := control.File{
		Path:       f.Path,
		URL:        s.urlOf(f.Anchor, f.Path),
		HistoryURL: s.historyURL(f.Path),
		Tabs:       info.Tabs + editors,
		Requests:   []control.Request{},
		Undo:       info.Undo,
		Problem:    info.Problem,
	}
	if wired.Handler != nil {
		file.Handler = &control.Handler{Command: wired.Handler.Command, Since: wired.Handler.Since}
	}
	if wired.Failure != nil {
		file.Failure = &control.Failure{ID: wired.Failure.ID, Text: wired.Failure.Text, Error: wired.Failure.Error}
	}
	for _, r := range wired.Requests {
		file.Requests = append(file.Requests, control.Request{ID: r.ID, Text: r.Text, Started: r.Started, Status: r.Status})
	}
	return file
}

// labels names each home-relative path by its file, and by its folder too where names repeat.
func labels(paths []string) []string {
	repeats := map[string]int{}
	for _, p := range paths {
		repeats[path.Base(p)]++
	}
	named := slices.Clone(paths)
	for i, p := range paths {
		if named[i] = path.Base(p); repeats[named[i]] > 1 {
			named[i] += " (" + path.Join("~", path.Dir(p)) + ")"
		}
	}
	return named
}

func (s *Server) homeURL() string { return fmt.Sprintf("http://localhost:%d/", s.port) }

func (s *Server) historyURL(file string) string {
	return s.homeURL() + "history?" + url.Values{"file": {file}}.Encode()
}

func (s *Server) urlOf(anchor, file string) string {
	return fmt.Sprintf("http://%s.localhost:%d%s", s.sites.Slug(anchor), s.port, s.sites.URLPath(file))
}
