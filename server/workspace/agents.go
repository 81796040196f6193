package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"htmlclay/server/agent"
	"htmlclay/server/control"
	"htmlclay/server/inbox"
	"htmlclay/server/site"
	"htmlclay/wire"
	"htmlclay/wire/hub"
)

// ErrNoPlace refuses a handler for a path that is neither an open file nor a folder that could hold one.
var ErrNoPlace = errors.New("it is neither an open file nor a folder; open the file first")

func (w *Workspace) startAgents() {
	w.Agents = agent.New(agent.Settings{Hub: w.Hub, Sites: w.Sites, Page: w.pageForAgent, AnswerURL: w.AgentURL, Changed: w.changed.Raise})
	problem, err := w.Agents.Resume()
	if err != nil {
		problem = fmt.Sprintf("The folders' agents are off, because their settings can't be read: %v", err)
	}
	if problem != "" {
		w.Problems = append(w.Problems, problem)
	}
}

// FindAgents widens the search for agents to what the person's terminal would find. It doesn't wait.
func (w *Workspace) FindAgents(ctx context.Context) { w.Agents.Finder.AskShell(ctx, w.changed.Raise) }

func (w *Workspace) pageForAgent(path string) (agent.Page, bool) {
	f := w.File(path)
	if f == nil {
		return agent.Page{}, false
	}
	return agent.Page{Path: f.Path, Anchor: w.Sites.ReachOf(f.Anchor), Loads: f.loadedFiles}, true
}

// AgentURL is the address of the page on which the person chooses a file's agent, and answers it.
func (w *Workspace) AgentURL(file string) string {
	return w.HomeURL() + "agent?" + url.Values{"file": {file}}.Encode()
}

// agentFolder is what a consent for this file would be about. A loose page stands alone.
func (w *Workspace) agentFolder(file string) string {
	if w.Sites.IsLoose(file) {
		return file
	}
	return filepath.Dir(file)
}

func (w *Workspace) useAgent(path string, action control.Action) (control.Result, error) {
	if file, err := w.Sites.Document(path); err == nil {
		path = w.agentFolder(file)
	} else if path, err = w.Sites.Folder(path); err != nil {
		return control.Result{}, err
	}
	w.keepTrackOf(path)
	title, err := w.Agents.Use(site.Agent{Path: path, Name: action.Agent, Command: action.Command})
	result := said("%s now answers for %s.", title, pagesOf(path))
	if first := w.Hub.Status(path).Handler; first != nil && !first.Standby {
		result = said("%s will answer for %s, but %s is attached and comes first. To send that away, detach %s.",
			title, pagesOf(path), first.Command, first.Path)
	}
	if len(action.Command) > 0 {
		result.Message += " Run it in a mode that asks before it acts: htmlclay can't hold back what it does unasked."
	}
	return result, err
}

func (w *Workspace) stopAgent(path string) (control.Result, error) {
	if site.IsDocument(path) && !site.IsFolder(path) {
		path = w.agentFolder(path)
	}
	title, err := w.Agents.Off(path)
	return said("%s no longer answers for %s.", title, pagesOf(path)), err
}

func pagesOf(path string) string {
	if site.IsDocument(path) && !site.IsFolder(path) {
		return path
	}
	return "the pages in " + path
}

// detach sends away whoever would answer the next request at a path.
func (w *Workspace) detach(path string) (control.Result, error) {
	next := w.Hub.Status(path).Handler
	switch {
	case next != nil && next.Standby:
		return w.stopAgent(next.Path)
	case next == nil || !w.Hub.Detach(next.Path):
		return control.Result{}, errors.New("no handler is attached to it")
	case site.IsFolder(next.Path):
		return said("Detached the handler of %s.", pagesOf(next.Path)), nil
	}
	return said("Detached the handler of %s.", filepath.Base(path)), nil
}

func (w *Workspace) answerQuestion(id string, yes bool) (control.Result, error) {
	question, err := w.Agents.Answer(id, yes)
	verdict := "Refused"
	if yes {
		verdict = "Allowed"
	}
	return said("%s: %s", verdict, wire.Cut(question.Detail, 200)), err
}

// Refuse says no to a question about the file. A page may do that, but never say yes.
func (w *Workspace) Refuse(f *File, id string) error {
	if !slices.ContainsFunc(w.Agents.Questions(f.Path), func(q agent.Question) bool { return q.ID == id }) {
		return errors.New("that question is no longer waiting")
	}
	_, err := w.Agents.Answer(id, false)
	return err
}

// AgentOffer is what the ask panel needs to lead the person to an agent.
type AgentOffer struct {
	URL string `json:"url"`
	// Agents has no paths, since the page's scripts can read it.
	Agents []agent.Installed `json:"agents"`
}

// Warm starts the file's agent, if it has one. With fresh it first ends the conversation so far.
func (w *Workspace) Warm(f *File, fresh bool) AgentOffer {
	if fresh {
		w.Agents.Forget(f.Path)
	}
	w.Agents.Warm(f.Path)
	offer := AgentOffer{URL: w.AgentURL(f.Path)}
	for _, installed := range w.Agents.Finder.Installed() {
		offer.Agents = append(offer.Agents, agent.Installed{Name: installed.Name, Title: installed.Title})
	}
	return offer
}

// HandlerFolder resolves a folder that a handler may be attached to.
func (w *Workspace) HandlerFolder(path string) (string, error) {
	path = Resolved(path)
	if !filepath.IsAbs(path) || !site.IsFolder(path) || w.Sites.Servable(path) != nil {
		return "", ErrNoPlace
	}
	w.keepTrackOf(path)
	return path, nil
}

// Identity names what is at a handler's path, whatever becomes of that path.
func (w *Workspace) Identity(path string) string { return w.known.Identity(path) }

// HandlerMovedTo gives the open file or the folder that a handler's path has become, or else that path.
// With the identity of what was there, it can tell even if another has taken the path.
func (w *Workspace) HandlerMovedTo(path, identity string) string {
	if to := cmp.Or(w.known.PathOf(identity), w.MovedTo(path)); w.File(to) != nil || site.IsFolder(to) {
		return to
	}
	return path
}

// Next waits for a request for an agent that is already running. It gives nil when the time is up.
func (w *Workspace) Next(ctx context.Context, waiting control.Waiting) (*wire.Frame, error) {
	if waiting.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, waiting.Timeout)
		defer cancel()
	}
	path := cmp.Or(w.Find(Resolved(waiting.Path)), hub.Everywhere)
	identity := w.Identity(path)
	frame, err := w.Inbox.Next(ctx, path, waiting.Agent)
	for errors.Is(err, inbox.ErrDetached) && w.HandlerMovedTo(path, identity) != path {
		path = w.HandlerMovedTo(path, identity)
		frame, err = w.Inbox.Next(ctx, path, waiting.Agent)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, nil
	}
	return &frame, err
}

func (w *Workspace) describeAgents(status *control.Status) {
	status.Agents, status.Installed = w.Agents.Chosen(), w.Agents.Finder.Installed()
	status.FolderHandlers = []control.Handler{}
	for _, attached := range w.Hub.Handlers() {
		if !attached.Standby && site.IsFolder(attached.Path) {
			status.FolderHandlers = append(status.FolderHandlers, describeHandler(attached))
		}
	}
}

func describeHandler(attached hub.Handler) control.Handler {
	return control.Handler{Path: attached.Path, Agent: attached.Standby, Command: attached.Command, Since: attached.Since}
}
