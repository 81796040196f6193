// Package agent starts the agents that a person has chosen for folders, keeps one conversation with
// them for each page, and decides what they may do without asking.
package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	"htmlclay/server/site"
	"htmlclay/wire"
	"htmlclay/wire/handler"
	"htmlclay/wire/handler/process"
	"htmlclay/wire/hub"
)

// maxConversations bounds the processes that pages can have started. The longest unused one makes room.
const maxConversations = 8

var errStopping = errors.New("htmlclay is quitting")

// Page is what an agent's rights follow from.
type Page struct {
	Path string
	// Anchor is the folder that the page may read, as in site.File.
	Anchor string
	// Loads lists the files that the page loads.
	Loads func() []string
}

// Settings is what Agents need from the app.
type Settings struct {
	Hub   *hub.Hub
	Sites *site.Registry
	// Page describes an open file.
	Page func(path string) (page Page, open bool)
	// AnswerURL is where the person answers a question about a file.
	AnswerURL func(path string) string
	// Changed is called when Chosen, Installed or Questions may have changed.
	Changed func()
}

// Agents is safe for concurrent use.
type Agents struct {
	Settings
	Finder    *Finder
	questions questions
	running   sync.WaitGroup

	// choosing orders Use, Off and Stop.
	choosing sync.Mutex

	mu            sync.Mutex
	folders       map[string]*folder
	conversations map[string]*conversation
	guard         *process.Guard
	stopped       bool
}

// folder is a consent in force.
type folder struct {
	site.Agent
	kind      kind
	responder *hub.Responder
}

// Chosen is a folder's agent.
type Chosen struct {
	// Path is the folder, or a page that lies loose in home.
	Path string `json:"path"`
	// Name is empty for a command of the person's own.
	Name  string `json:"name,omitempty"`
	Title string `json:"title"`
}

// New starts no process. Resume puts the stored consents in force.
func New(settings Settings) *Agents {
	a := &Agents{Settings: settings, folders: map[string]*folder{}, conversations: map[string]*conversation{}}
	a.Finder = NewFinder(settings.Sites.Home)
	a.questions.changed = settings.Changed
	return a
}

// Resume has the agents of earlier runs answer again. The problem says what became of damaged settings.
func (a *Agents) Resume() (problem string, err error) {
	stored, problem, err := a.Sites.Agents()
	for _, consent := range stored {
		kind, err := kindOf(consent)
		if err == nil {
			err = a.attach(consent, kind)
		}
		if err != nil {
			slog.Warn("resuming an agent", "folder", consent.Path, "error", err)
		}
	}
	return problem, err
}

// Use records the person's consent, in place of the folder's last one. The agent starts when a page wants it.
func (a *Agents) Use(consent site.Agent) (title string, err error) {
	kind, err := kindOf(consent)
	if err != nil {
		return "", err
	}
	if _, err := a.Finder.locate(kind); err != nil {
		return "", err
	}
	a.choosing.Lock()
	defer a.choosing.Unlock()
	if err := a.Sites.SetAgent(consent); err != nil {
		return "", err
	}
	a.detach(consent.Path)
	return kind.title, a.attach(consent, kind)
}

// Off takes a consent back, cancels the agent's requests and stops it.
func (a *Agents) Off(path string) (title string, err error) {
	a.choosing.Lock()
	defer a.choosing.Unlock()
	off := a.detach(path)
	if off == nil {
		return "", errors.New("it has no agent of its own; `htmlclay agent list` shows the folders that do")
	}
	return off.kind.title, a.Sites.RemoveAgent(path)
}

// Chosen lists the folders that have an agent, sorted by path.
func (a *Agents) Chosen() []Chosen {
	a.mu.Lock()
	defer a.mu.Unlock()
	chosen := []Chosen{}
	for _, f := range a.folders {
		chosen = append(chosen, Chosen{Path: f.Path, Name: f.Name, Title: f.kind.title})
	}
	slices.SortFunc(chosen, func(a, b Chosen) int { return strings.Compare(a.Path, b.Path) })
	return chosen
}

// Warm starts the page's conversation, if its next request would go to an agent. It doesn't wait.
func (a *Agents) Warm(path string) {
	next := a.Hub.Status(path).Handler
	if next == nil || !next.Standby {
		return
	}
	a.mu.Lock()
	f := a.folders[next.Path]
	a.mu.Unlock()
	if c, err := a.conversation(f, path); err == nil {
		c.warm()
		c.release()
	}
}

// Forget ends the page's conversation, after the requests that it has. The next request begins a new one.
func (a *Agents) Forget(path string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := a.conversations[path]; c != nil {
		a.drop(c)
	}
}

// Stop ends every agent, and returns when they are gone. The consents stay stored.
func (a *Agents) Stop() {
	a.choosing.Lock()
	defer a.choosing.Unlock()
	a.mu.Lock()
	a.stopped = true
	paths := slices.Collect(maps.Keys(a.folders))
	a.mu.Unlock()
	for _, path := range paths {
		a.detach(path)
	}
	a.running.Wait()
	if a.guard != nil {
		a.guard.Close()
	}
}

func (a *Agents) attach(consent site.Agent, kind kind) error {
	defer a.Changed()
	responder, err := a.Hub.Attach(hub.Handler{Path: consent.Path, Command: kind.title, Mode: wire.ModeRaw, Standby: true})
	if err != nil {
		return err
	}
	f := &folder{Agent: consent, kind: kind, responder: responder}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped {
		responder.Close()
		return errStopping
	}
	a.folders[f.Path] = f
	a.running.Go(func() {
		handler.ServeLocal(context.Background(), responder, func(ctx context.Context, r *handler.Request) error {
			return a.answer(ctx, f, r)
		})
	})
	return nil
}

// detach gives the folder that it took out of force, or nil.
func (a *Agents) detach(path string) *folder {
	defer a.Changed()
	a.mu.Lock()
	f := a.folders[path]
	delete(a.folders, path)
	for _, c := range a.conversations {
		if c.folder == f {
			a.drop(c)
		}
	}
	a.mu.Unlock()
	if f != nil {
		f.responder.Dismiss()
	}
	return f
}

func (a *Agents) answer(ctx context.Context, f *folder, r *handler.Request) error {
	defer r.KeepAlive()()
	c, err := a.conversation(f, r.File)
	if err != nil {
		return err
	}
	defer c.release()
	return c.answer(ctx, r)
}

// conversation gives the page's conversation with the folder's agent. The caller must release it.
func (a *Agents) conversation(f *folder, path string) (*conversation, error) {
	page, open := a.Page(path)
	if !open {
		return nil, errors.New("the page is no longer open")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if f == nil || a.folders[f.Path] != f {
		return nil, errors.New("the agent was turned off")
	}
	c := a.conversations[path]
	if c != nil && (c.folder != f || c.rights.page.Anchor != page.Anchor) {
		a.drop(c)
		c = nil
	}
	if c == nil {
		if err := a.makeRoom(); err != nil {
			return nil, err
		}
		c = newConversation(a, f, page)
		a.conversations[path] = c
	}
	c.users++
	return c, nil
}

func (a *Agents) makeRoom() error {
	if len(a.conversations) < maxConversations {
		return nil
	}
	var oldest *conversation
	for _, c := range a.conversations {
		if c.users == 0 && (oldest == nil || c.lastUsed.Before(oldest.lastUsed)) {
			oldest = c
		}
	}
	if oldest == nil {
		return fmt.Errorf("agents are already working on %d pages; try again when one has finished", maxConversations)
	}
	a.drop(oldest)
	return nil
}

// drop takes a conversation out of use. It ends once its last request has. The lock must be held.
func (a *Agents) drop(c *conversation) {
	if path := c.rights.page.Path; a.conversations[path] == c {
		delete(a.conversations, path)
	}
	c.dropped = true
	if c.users == 0 {
		c.idle.Stop()
		c.end()
	}
}

// processGuard is started with the first agent.
func (a *Agents) processGuard() (guard *process.Guard, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.guard == nil {
		a.guard, err = process.NewGuard()
	}
	return a.guard, err
}
