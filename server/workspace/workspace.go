// Package workspace holds the open files and all that can be done with them, as plain Go calls and
// errors. The routes, the tray, the commands and the home page are views of it.
package workspace

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"htmlclay/server/agent"
	"htmlclay/server/atomicfile"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/inbox"
	"htmlclay/server/known"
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

	store       *history.Store
	known       *known.Files
	sweeper     atomicfile.Sweeper
	watcher     *watch.Watcher
	absent      absent
	surveyIsDue atomic.Bool
	listings    listings
	visits      visits
	changed     wake.Signal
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
	knownFiles, err := known.Load(settings.Sites.Dirs, store)
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	w := &Workspace{Settings: settings, store: store, known: knownFiles, watcher: watch.New(), files: map[string]*File{}}
	w.Hub = hub.New(w.hooks())
	w.Inbox = inbox.New(w.Hub)
	w.opening.Lock()
	defer w.opening.Unlock()
	if err := w.finishMoves(); err != nil {
		slog.Warn("finishing a move", "error", err)
	}
	w.startAgents()
	w.findMoved()
	var reopened []*File
	for _, file := range w.Sites.Files() {
		reopened = append(reopened, w.adopt(file, true))
	}
	w.running.Go(func() { w.resume(reopened) })
	return w, nil
}

// findMoved follows what has moved while the app was off.
func (w *Workspace) findMoved() {
	if err := w.survey(known.Clue{}); err != nil {
		slog.Warn("looking for moved files", "error", err)
	}
	for _, folder := range slices.Concat(w.Sites.Trusted(), w.Sites.Folders()) {
		w.keepTrackOf(folder)
	}
	for _, chosen := range w.Agents.Chosen() {
		w.keepTrackOf(chosen.Path)
	}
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
	w.known.KeepLook()
	return errors.Join(append(errs, w.Sites.Tidy(), w.store.Flush(), w.store.Close())...)
}
