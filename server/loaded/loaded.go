// Package loaded looks after the files that a page loads, such as its stylesheets, scripts, data and
// images. It says when they change, and keeps what a request does to them in history, each under its own path.
package loaded

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"htmlclay/server/history"
	"htmlclay/server/watch"
)

const (
	// A larger file is not versioned. Its changes are still noticed, so that an undo can say that it left them.
	largest = 16 << 20
	// No more than this is read before one request, which waits for it.
	mostAtOnce = 64 << 20
)

// Files are those of one page. They are safe for concurrent use.
type Files struct {
	store *history.Store
	// named returns the paths that a page's markup names, and mayKeep whether a path is the page's to version.
	named   func(page []byte) []string
	mayKeep func(path string) bool

	mu sync.Mutex
	// known has every path that a tab has loaded or the markup has named, with its state when last read.
	known map[string]state
}

type state struct {
	info fs.FileInfo
	// etag is empty for a missing file.
	etag string
}

// New returns the files of a page that has loaded none yet.
func New(store *history.Store, named func(page []byte) []string, mayKeep func(path string) bool) *Files {
	return &Files{store: store, named: named, mayKeep: mayKeep, known: map[string]state{}}
}

// Add notes that the page has loaded files.
func (f *Files) Add(paths ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, path := range paths {
		if _, found := f.known[path]; !found {
			f.known[path] = state{}
		}
	}
}

// Paths lists the files that exist, of those that tabs have loaded and the page's markup names.
func (f *Files) Paths(page []byte) []string {
	f.Add(f.named(page)...)
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.known)), func(path string) bool { return stat(path) == nil || !f.mayKeep(path) })
}

// Mark puts the page's files in history as they are, and returns the etag of each by its path.
func (f *Files) Mark(page []byte) map[string]string {
	f.Add(f.named(page)...)
	f.mu.Lock()
	defer f.mu.Unlock()
	etags := map[string]string{}
	infos := map[string]fs.FileInfo{}
	for path := range f.known {
		if f.mayKeep(path) {
			infos[path] = stat(path)
		}
	}
	room := int64(mostAtOnce)
	for _, path := range slices.SortedFunc(maps.Keys(infos), func(a, b string) int { return cmp.Compare(sizeOf(infos[a]), sizeOf(infos[b])) }) {
		if !watch.SameState(f.known[path].info, infos[path]) {
			room -= sizeOf(infos[path])
		}
		if room < 0 {
			etags[path] = unkeptEtag(infos[path])
		} else {
			etags[path] = f.keep(path, history.Version{Who: "outside"})
		}
	}
	return etags
}

// Since versions the files that differ from a mark as the work of by, and returns their changes.
func (f *Files) Since(mark map[string]string, by history.Version) (changes []history.FileChange) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(mark)) {
		if !f.mayKeep(path) || mark[path] == unkeptEtag(stat(path)) {
			continue
		}
		by.Base = mark[path]
		if etag := f.keep(path, by); etag != mark[path] {
			changes = append(changes, history.FileChange{Path: path, Before: mark[path], After: etag})
		}
	}
	return changes
}

// keep returns a file's etag, once history has that state.
func (f *Files) keep(path string, by history.Version) string {
	info := stat(path)
	if info == nil {
		return ""
	}
	if last := f.known[path]; watch.SameState(last.info, info) {
		return last.etag
	}
	etag := unkeptEtag(info)
	if info.Size() > largest {
		return etag
	}
	content, err := os.ReadFile(path)
	if err == nil {
		err = f.record(path, content, by)
	}
	if err != nil {
		slog.Warn("versioning a file that a page loads", "file", path, "error", err)
		return etag
	}
	etag = history.Etag(content)
	// A file's time is too coarse to tell apart two writes in quick succession.
	if time.Since(info.ModTime()) < 2*time.Second {
		info = nil
	}
	f.known[path] = state{info, etag}
	return etag
}

// unkeptEtag names a state that history doesn't have.
func unkeptEtag(info fs.FileInfo) string {
	if info == nil {
		return ""
	}
	return fmt.Sprint("unkept:", info.Size(), "@", info.ModTime().UnixNano())
}

func sizeOf(info fs.FileInfo) int64 {
	if info == nil {
		return 0
	}
	return info.Size()
}

func (f *Files) record(path string, content []byte, by history.Version) error {
	by.Etag, by.Time, by.Files = history.Etag(content), time.Now(), nil
	isFirst := true
	for newest, err := range f.store.Versions(path) {
		if err != nil || newest.Etag == by.Etag {
			return err
		}
		isFirst = false
		break
	}
	if isFirst && by.Request == "" {
		by.Who = "opened"
	}
	return f.store.Commit(path, nil, nil, history.Entry{Version: by, Content: content})
}

var errNotKept = errors.New("history doesn't have it as it was")

// Read returns a file's content in the state with that etag. A missing file has none.
func Read(store *history.Store, path, etag string) ([]byte, error) {
	if etag == "" {
		return nil, nil
	}
	for version, err := range store.Versions(path) {
		if err != nil {
			return nil, err
		}
		if version.Etag == etag {
			return store.Read(path, version.Number)
		}
	}
	return nil, errNotKept
}
