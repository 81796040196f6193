package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"htmlclay/server/control"
	"htmlclay/server/typedpath"
)

var errNotOpen = errors.New("it is not open; `htmlclay status` lists the files that are")

// Do performs an action for the tray, the command line or the home page.
func (w *Workspace) Do(_ context.Context, action control.Action) (control.Result, error) {
	action.Path = typedpath.Read(action.Path, w.Sites.Home)
	if action.Path == "" && action.Verb.NeedsPath() {
		return control.Result{}, errors.New("the path is empty; name a file or a folder")
	}
	if typedpath.IsWebAddress(action.Path) {
		return control.Result{}, fmt.Errorf("can't %s %s: %w", inWords(action.Verb), action.Path, typedpath.ErrWebAddress)
	}
	if action.Path != "" && !filepath.IsAbs(action.Path) {
		return control.Result{}, fmt.Errorf("can't %s %s: give its whole path, like %s", inWords(action.Verb), action.Path, filepath.Join(w.Sites.Home, action.Path))
	}
	result, err := w.do(action, w.Find(Resolved(action.Path)))
	if err != nil && action.Path != "" {
		err = fmt.Errorf("can't %s %s: %w", inWords(action.Verb), action.Path, err)
	}
	return result, err
}

func (w *Workspace) do(action control.Action, path string) (control.Result, error) {
	name := filepath.Base(path)
	switch action.Verb {
	case control.Open:
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return w.openFolder(path)
		}
		f, err := w.Open(path, false)
		if err != nil {
			return control.Result{}, err
		}
		w.visits.note(f.Path)
		return control.Result{Message: "Opened " + name + ".", URL: w.URLOf(f.Anchor, f.Path)}, nil
	case control.New:
		return w.newPage(path, action.Name, action.Template)
	case control.Rename:
		return w.rename(path, action.Name)
	case control.ListMissing:
		return w.listMissing()
	case control.BringBack:
		return w.bringBack(path)
	case control.Show:
		if _, err := w.Sites.Document(path); err != nil {
			return control.Result{}, err
		}
		return said("Showing %s in its folder.", name), w.Program.ShowInFolder(path)
	case control.Login:
		return w.setStartAtLogin(action.On)
	case control.Close:
		return said("Closed %s.", name), w.closePath(path)
	case control.Cancel:
		return w.cancel(path, action.Request)
	case control.Detach:
		return w.detach(path)
	case control.UseAgent:
		return w.useAgent(path, action)
	case control.StopAgent:
		return w.stopAgent(path)
	case control.Allow, control.Refuse:
		return w.answerQuestion(action.Question, action.Verb == control.Allow)
	case control.Leave:
		w.Inbox.Leave(action.Client)
		return said("Stopped waiting for requests."), nil
	case control.Undo:
		return w.undo(path, action)
	case control.Choose:
		return w.choose(path, action)
	case control.Export:
		return w.exportBeside(path)
	case control.Restore:
		return w.restore(path, action.Version)
	case control.Trust:
		return said("The pages in %s can now read all of it, and links open its .htmlclay files for editing.", path), w.trust(path)
	case control.Untrust:
		return said("%s is no longer trusted.", path), w.untrust(path)
	case control.Quit:
		w.Program.Quit()
		return said("htmlclay has quit."), nil
	}
	return control.Result{}, fmt.Errorf("there is no action %q", action.Verb)
}

// inWords gives what comes between "can't" and the path.
func inWords(verb control.Verb) string {
	phrases := map[control.Verb]string{
		control.UseAgent: "set the agent of", control.StopAgent: "turn off the agent of", control.BringBack: "bring back",
		control.New: "make a page in", control.Choose: "choose in", control.Cancel: "cancel in",
	}
	return cmp.Or(phrases[verb], string(verb))
}

func said(format string, args ...any) control.Result {
	return control.Result{Message: fmt.Sprintf(format, args...)}
}

// Resolved follows the symbolic links in path, as far as it exists.
func Resolved(path string) string {
	if path == "" {
		return ""
	}
	if whole, err := filepath.EvalSymlinks(path); err == nil {
		return whole
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}

func (w *Workspace) cancel(path, id string) (control.Result, error) {
	cancelled := 0
	for _, f := range w.Files() {
		if path != "" && f.Path != path {
			continue
		}
		for _, request := range w.Hub.Status(f.Path).Requests {
			// `wire serve` prints the first 8 characters of an id.
			named := id == "" || id == request.ID || len(request.ID) > 8 && id == request.ID[:8]
			if named && w.Hub.Cancel(f.Path, request.ID) {
				cancelled++
			}
		}
	}
	switch {
	case cancelled == 0 && id == "":
		return control.Result{}, errors.New("no request is running")
	case cancelled == 0:
		return control.Result{}, errors.New("no such request is running; `htmlclay status` lists those that are")
	case cancelled == 1:
		return said("Cancelled 1 request."), nil
	}
	return said("Cancelled %d requests.", cancelled), nil
}

func (w *Workspace) setStartAtLogin(on bool) (control.Result, error) {
	defer w.changed.Raise()
	if err := w.Program.SetStartAtLogin(on); err != nil {
		return control.Result{}, err
	}
	result := said("htmlclay will not start when you log in.")
	if on {
		result = said("htmlclay will start when you log in.")
	}
	return result, w.Sites.NoteStartOnLogin(on)
}

func (w *Workspace) trust(path string) error {
	folder, err := w.Sites.Folder(path)
	if err != nil {
		return err
	}
	defer w.changed.Raise()
	w.keepTrackOf(folder)
	return w.Sites.Trust(folder)
}

func (w *Workspace) untrust(folder string) error {
	defer w.changed.Raise()
	dependent, err := w.Sites.Untrust(folder)
	for _, file := range dependent {
		err = errors.Join(err, w.close(file.Path))
	}
	return err
}
