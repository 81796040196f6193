// Package workspace holds the open files and all that can be done with them, as plain Go calls and
// errors. The routes, the tray, the commands and the home page are views of it.
package workspace

import (
	"errors"
	"sync"

	"htmlclay/server/agent"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/inbox"
	"htmlclay/server/site"
	"htmlclay/server/watch"
	"htmlclay/wire/hub"
	"htmlclay/wire/wake"
)

// Program is what a workspace needs from the program that runs it.
type Program interface {
	Version() string
	// Quit has the app shut down, without waiting for it.
	Quit()
	ShowInFolder(path string) error
	StartsAtLogin() bool
	SetStartAtLogin(on bool) error
}

// Settings is what a workspace starts from.
type Settings struct {
	Program Program
	Sites   *site.Registry
	// Port is the one in the files' addresses.
	Port int
	// Problems are those from start-up, which last for the run.
	Problems []string
}

// Workspace is safe for concurrent use.
type Workspace struct {
	Settings
	Hub    *hub.Hub
	Agents *agent.Agents
	Inbox  *inbox.Inbox

	store    *history.Store
	watcher  *watch.Watcher
	listings listings
	visits   visits
	changed  wake.Signal
	// running counts the goroutines that outlive the call which started them.
	running sync.WaitGroup

	// opening orders whatever adds to files or takes from it.
	opening  sync.Mutex
	stopping bool
	mu       sync.Mutex
	files    map[string]*File
}

// Start reopens the files of the last run. Only one workspace may run on the same folders.
func Start(settings Settings) (*Workspace, error) {
	store, err := history.Open(settings.Sites.Data)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Settings: settings, store: store, watcher: watch.New(), files: map[string]*File{}}
	w.Hub = hub.New(w.hooks())
	w.Inbox = inbox.New(w.Hub)
	w.startAgents()
	var reopened []*File
	for _, file := range w.Sites.Files() {
		reopened = append(reopened, w.adopt(file, true))
	}
	w.running.Go(func() { w.resume(reopened) })
	return w, nil
}

// Stop lets tabs save and ends all streams. Then it calls drain, which waits for the callers that
// are left, and closes history. The files stay open for the next run.
func (w *Workspace) Stop(drain func()) error {
	w.opening.Lock()
	w.stopping = true
	w.opening.Unlock()

	files := w.Files()
	var dismissals sync.WaitGroup
	for _, f := range files {
		dismissals.Go(func() { f.dismissTabs(document.Quit) })
	}
	dismissals.Wait()
	w.Agents.Stop()
	w.Hub.Close()
	w.Inbox.Wait()
	drain()

	errs := []error{w.watcher.Close()}
	for _, f := range files {
		errs = append(errs, f.Document.Close(document.Quit))
	}
	w.running.Wait()
	return errors.Join(append(errs, w.store.Close())...)
}
