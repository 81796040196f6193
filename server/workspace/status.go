package workspace

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"

	"htmlclay/server/control"
)

// Changed returns a channel that closes when Status may next have changed.
func (w *Workspace) Changed() <-chan struct{} { return w.changed.Next() }

// Status describes the app as it is now.
func (w *Workspace) Status() control.Status {
	status := control.Status{
		Version:       w.Program.Version(),
		StartsAtLogin: w.Program.StartsAtLogin(),
		PID:           os.Getpid(),
		HomeURL:       w.HomeURL(),
		Files:         []control.File{},
		Folders:       w.folders(),
		Recent:        w.Sites.Recent(),
		Missing:       w.Missing(),
		Trusted:       w.Sites.Trusted(),
		Problems:      append([]string{}, w.Problems...),
	}
	w.describeAgents(&status)
	if damage := w.store.Damage(); damage != "" {
		status.Problems = append(status.Problems, damage)
	}
	var paths []string
	for _, f := range w.Files() {
		status.Files = append(status.Files, w.describe(f))
		paths = append(paths, w.short(f.Path))
	}
	for i, label := range labels(paths) {
		status.Files[i].Label = label
	}
	return status
}

func (w *Workspace) describe(f *File) control.File {
	info, wired := f.Document.Info(), w.Hub.Status(f.Path)
	file := control.File{
		Path:        f.Path,
		URL:         w.URLOf(f.Anchor, f.Path),
		HistoryURL:  w.HistoryURL(f.Path),
		Tabs:        info.Tabs,
		Requests:    []control.Request{},
		Choices:     info.Choices,
		Questions:   w.Agents.Questions(f.Path),
		AgentURL:    w.AgentURL(f.Path),
		AgentFolder: w.agentFolder(f.Path),
		Problem:     info.Problem,
	}
	if len(info.Actions) > 0 {
		file.Last = &info.Actions[len(info.Actions)-1]
		file.Undo = file.Last.Next()
	}
	if wired.Handler != nil {
		file.Handler = new(describeHandler(*wired.Handler))
	}
	if wired.Failure != nil {
		file.Failure = &control.Failure{ID: wired.Failure.ID, Text: wired.Failure.Text, Error: wired.Failure.Error}
	}
	for _, r := range wired.Requests {
		file.Requests = append(file.Requests, control.Request{ID: r.ID, Text: r.Text, Started: r.Started, Status: r.Status})
	}
	return file
}

// short is a path as people write it, with forward slashes and ~ for home.
func (w *Workspace) short(file string) string {
	if w.Sites.Top(file) == w.Sites.Home {
		return "~/" + w.Sites.Relative(file)
	}
	return filepath.ToSlash(file)
}

// labels names each short path by its file, and by its folder too where names repeat.
func labels(paths []string) []string {
	repeats := map[string]int{}
	for _, p := range paths {
		repeats[path.Base(p)]++
	}
	named := slices.Clone(paths)
	for i, p := range paths {
		if named[i] = path.Base(p); repeats[named[i]] > 1 {
			named[i] += " (" + path.Dir(p) + ")"
		}
	}
	return named
}

// HomeURL is the address of the home page.
func (w *Workspace) HomeURL() string { return fmt.Sprintf("http://localhost:%d/", w.Port) }

// HistoryURL is the address of a file's history page.
func (w *Workspace) HistoryURL(file string) string {
	return w.HomeURL() + "history?" + url.Values{"file": {file}}.Encode()
}

// OpenURL is the address of the page on which the person can open a file or a folder, or bring a file back.
func (w *Workspace) OpenURL(path string) string {
	return w.HomeURL() + "open?" + url.Values{"file": {path}}.Encode()
}

// URLOf is the address of a file on the hostname of anchor.
func (w *Workspace) URLOf(anchor, file string) string {
	return fmt.Sprintf("http://%s.localhost:%d%s", w.Sites.Slug(anchor), w.Port, w.Sites.URLPath(file))
}
