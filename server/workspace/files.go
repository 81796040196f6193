package workspace

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/server/compat"
	"htmlclay/server/document"
	"htmlclay/server/known"
	"htmlclay/server/loaded"
	"htmlclay/server/site"
	"htmlclay/server/target"
	"htmlclay/wire/hub"
)

// SavingPatience is how long tabs get to save when their file closes or the app quits.
const SavingPatience = 2 * time.Second

var errStopping = errors.New("htmlclay is quitting; start it again")

// File ties an open document to its streams.
type File struct {
	site.File
	// Identity outlasts moves, and is never another file's. Hosts are the slugs that it has had, ending with its own.
	Identity string
	Hosts    []string
	// TabsElsewhere counts its tabs that are still on an earlier hostname.
	TabsElsewhere atomic.Int32
	Document      *document.Document
	Clients       *compat.Clients

	workspace *Workspace
	loaded    *loaded.Files
	place     *place
	unwatch   func()
	// resumed tells the hub of the requests that were open when the app last stopped.
	resumed func() error

	// scriptErrors are the latest that a tab has reported.
	scriptErrors atomic.Pointer[[]string]
	targets      target.Finder
	dataReads    dataReads

	// dismissed closes when the sockets have to go. ending is set by then.
	dismissed chan struct{}
	ending    document.Ending
	sockets   sync.RWMutex // read-held by each socket
}

// adopt starts to watch a registered file.
func (w *Workspace) adopt(registered site.File, resumes bool) *File {
	f := &File{File: registered, workspace: w, loaded: w.loadedBy(registered), dismissed: make(chan struct{})}
	f.Identity, f.Hosts = w.known.Identity(f.Path), w.known.NoteHost(f.Path, w.Sites.Slug(f.Anchor))
	f.place = &place{w: w, path: f.Path}
	f.Document = document.New(document.Options{Path: f.Path, Store: w.store, Listener: f, Loaded: f.loaded, Place: f.place, Resumes: resumes})
	f.Clients = compat.New(filepath.Base(f.Path), f.Document)
	f.unwatch = w.watcher.Add(f.Path, f.Document.Notice)
	f.resumed = sync.OnceValue(func() error {
		requests, err := f.Document.OpenRequests()
		for _, r := range requests {
			w.Hub.Restore(hub.Request{File: f.Path, ID: r.ID, Text: r.Text, Command: r.Command, Started: r.Started, Edits: true, InProcess: r.InProcess})
		}
		return err
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files[f.Path] = f
	w.changed.Raise()
	return f
}

// resume loads the files of the last run, and closes those that are gone.
func (w *Workspace) resume(files []*File) {
	for _, f := range files {
		err := f.resumed()
		if errors.Is(err, fs.ErrNotExist) || f.place.isLost.Load() && !exists(f.Path) {
			err = w.changeFiles(func() error { return w.closeFile(f) })
		}
		if err != nil && !errors.Is(err, document.ErrClosed) && !errors.Is(err, errStopping) && !errors.Is(err, errNotOpen) {
			slog.Warn("reopening", "file", f.Path, "error", err)
		}
	}
}

// File returns the open file with this resolved path, or nil.
func (w *Workspace) File(path string) *File {
	f := w.fileAt(path)
	if f == nil && filepath.IsAbs(path) {
		f = w.fileAt(w.known.Spelling(path))
	}
	if f != nil {
		_ = f.resumed() // a failure comes up again in whatever the caller asks of the document
	}
	return f
}

func (w *Workspace) fileAt(path string) *File {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.files[path]
}

// Files returns the open files, sorted by path.
func (w *Workspace) Files() []*File {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.SortedFunc(maps.Values(w.files), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}

// changeFiles runs change alone among the things that open and close files.
func (w *Workspace) changeFiles(change func() error) error {
	w.opening.Lock()
	defer w.opening.Unlock()
	if w.stopping {
		return errStopping
	}
	return change()
}

// Open registers the document at path and takes its baseline.
func (w *Workspace) Open(path string, byTrust bool) (f *File, err error) {
	if path, err = w.Sites.Document(path); err != nil {
		return nil, err
	}
	path = w.known.Spelling(known.AsOnDisk(path))
	err = w.changeFiles(func() error {
		if err := w.settle(path); err != nil {
			return err
		}
		w.known.AddNew(path)
		registered, err := w.Sites.Open(path, byTrust)
		if err != nil {
			return err
		}
		if f = w.File(path); f == nil {
			f = w.adopt(registered, false)
		}
		if f.Document.Info().Tabs == 0 {
			err = f.Document.AcceptCutOff() // no tab has more, and the person asks for this file
		} else {
			_, err = f.Document.Current()
		}
		if err != nil {
			w.retire(f, document.Closed)
			return errors.Join(err, w.Sites.Close(path))
		}
		return nil
	})
	return f, err
}

// close revokes an open file's tokens and ends its streams, once its tabs have had the chance to save.
func (w *Workspace) close(path string) error {
	defer w.Missing() // a look at all files, after which no earlier copy can pass for this one
	return w.changeFiles(func() error { return w.closeFile(w.File(path)) })
}

func (w *Workspace) closeFile(f *File) error {
	if f == nil || w.fileAt(f.Path) != f {
		return errNotOpen
	}
	w.retire(f, document.Closed)
	defer w.changed.Raise()
	return w.Sites.Close(f.Path)
}

func (w *Workspace) retire(f *File, ending document.Ending) {
	f.dismissTabs(ending)
	if ending == document.Moved {
		w.Hub.LeaveFile(f.Path)
	} else {
		w.Hub.CloseFile(f.Path)
	}
	w.Agents.Forget(f.Path)
	f.unwatch()
	if err := f.Document.Close(ending); err != nil {
		slog.Warn("closing", "file", f.Path, "error", err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.files, f.Path)
}

// dismissTabs returns when the file's tabs have saved and gone, or have had their time. Call it once.
func (f *File) dismissTabs(ending document.Ending) {
	f.ending = ending
	close(f.dismissed)
	f.Clients.Close(SavingPatience)
	f.sockets.Lock()
	defer f.sockets.Unlock()
}

// Written implements document.Listener.
func (f *File) Written(state document.State, asSent bool) { f.Clients.Written(state, asSent) }

// Changed implements document.Listener.
func (f *File) Changed() { f.workspace.changed.Raise() }

// Hold keeps the file from closing until release is called. It fails if the file is closing already.
func (f *File) Hold() (release func(), held bool) {
	f.sockets.RLock()
	select {
	case <-f.dismissed:
		f.sockets.RUnlock()
		return nil, false
	default:
		return f.sockets.RUnlock, true
	}
}

// Dismissed closes when the file's tabs have to save and go.
func (f *File) Dismissed() <-chan struct{} { return f.dismissed }

// ComesBack reports whether the file's tabs have been dismissed, and should connect again.
func (f *File) ComesBack() bool {
	select {
	case <-f.dismissed:
		return f.ending != document.Closed
	default:
		return false
	}
}
