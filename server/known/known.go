// Package known tells which file is which. History is stored by path, and this package notices when a page or
// a folder has left its path, finds it again, and says what has to move. It only reads the person's files.
//
// The file at a path is, in this order:
//
//  1. the known one with the same ID, which lasts through renames on one disk;
//  2. a known one that has gone from another disk, if it has the same content and time, or that git has checked out under this name;
//  3. the one that was last at that path, saved by an editor that writes a new file, unless it is a new page;
//  4. a known one that has gone, if this was written meanwhile and has most of the words that were its own.
//
// A known file whose path another has taken gets a free name beside it, where it is missing.
package known

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"htmlclay/server/history"
	"htmlclay/server/site"
)

// Files are the pages that have a history, and the folders around them. They are safe for
// concurrent use, but only one Survey may be under way.
type Files struct {
	dirs  site.Dirs
	store *history.Store

	mu sync.Mutex
	// last has what was last seen at each path. The others lead to its keys.
	last             map[string]stamp
	byID, bySpelling map[string]string
	// looked is when every page that isn't Sought was last seen in its place.
	looked time.Time
}

// Load reads what the store knows.
func Load(dirs site.Dirs, store *history.Store) (*Files, error) {
	f := &Files{dirs: dirs, store: store}
	stored, err := store.Stamps()
	last := map[string]stamp{}
	for path, data := range stored {
		var s stamp
		if json.Unmarshal(data, &s) != nil {
			s = f.unstamped(path)
		}
		last[path] = s
	}
	f.reset(last)
	f.recallLook()
	return f, err
}

// unstamped describes a file of which there is only a history, as an older release leaves it.
func (f *Files) unstamped(path string) stamp {
	for version, err := range f.store.Versions(path) {
		if err == nil && !version.Hidden && !version.Torn {
			return stamp{Size: int64(version.Size), Sought: true}
		}
	}
	return stamp{Sought: true}
}

func (f *Files) reset(last map[string]stamp) {
	f.last, f.byID, f.bySpelling = map[string]stamp{}, map[string]string{}, map[string]string{}
	f.bySpelling[folded(f.dirs.Home)] = f.dirs.Home
	for path, s := range last {
		f.remember(path, s)
	}
}

func (f *Files) remember(path string, s stamp) {
	old, isKnown := f.last[path]
	if f.byID[old.ID] == path {
		delete(f.byID, old.ID)
	}
	if f.last[path] = s; s.ID != "" {
		f.byID[s.ID] = path
	}
	if !isKnown || old.Sought != s.Sought {
		if _, taken := f.bySpelling[folded(path)]; !taken || !s.Sought {
			f.bySpelling[folded(path)] = path
		}
	}
}

// put stores a stamp. One that has come from the disk gets the lasting part of the one before.
func (f *Files) put(path string, s stamp) {
	old, isKnown := f.last[path]
	if s.lasting = cmp.Or(s.lasting, old.lasting); s.Identity == "" {
		s.Identity = rand.Text()
	}
	if isKnown && old == s {
		return
	}
	f.remember(path, s)
	data, _ := json.Marshal(s)
	f.store.SetStamp(path, data)
}

// Add takes what is at a path for the known file of that path.
func (f *Files) Add(path string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.addNew(path)
	if now := sight(path); now.ID != "" {
		f.put(path, now.stamp)
	}
}

// AddNew makes a path known, and the folders above it. What is known already stays as it is.
func (f *Files) AddNew(path string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.addNew(path)
}

func (f *Files) addNew(path string) {
	for _, step := range lineage(path) {
		if last, isKnown := f.last[step]; isKnown && !last.Sought {
			continue
		}
		if now := sight(step); now.ID != "" && !f.cameFromElsewhere(step, now) {
			f.put(step, now.stamp)
		}
	}
}

// takeOver takes what is at a path, and each folder above it, for the known one.
func (f *Files) takeOver(path string) {
	for _, step := range lineage(path) {
		if now := sight(step); now.ID != "" {
			f.put(step, now.stamp)
		}
	}
}

// lineage lists a path and the folders above it, short of the root.
func lineage(path string) (steps []string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		steps = append(steps, path)
	}
	return steps
}

// Has reports whether there is or was a known file at a path.
func (f *Files) Has(path string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, isKnown := f.last[path]
	return isKnown
}

// IsSettled reports whether a path and the folders above it hold what they last did, or something that
// has nothing to do with any known file. Otherwise it takes a Survey to know what is there.
func (f *Files) IsSettled(path string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, step := range lineage(path) {
		now := sight(step)
		last, isKnown := f.last[step]
		switch {
		case isKnown && last.ID != now.ID, isKnown && now.ID == "":
			return false
		case !isKnown && now.ID != "" && (f.cameFromElsewhere(step, now) || f.couldHaveTwin(step, now)):
			return false
		}
	}
	return len(readNewPages(f.dirs)) == 0
}

// cameFromElsewhere is not true of a second hard link.
func (f *Files) cameFromElsewhere(path string, now sighting) bool {
	other, isKnown := f.byID[now.ID]
	return isKnown && other != path && sight(other).ID != now.ID
}

// couldHaveTwin reports whether an unknown file could be a known one that has gone. A file that came since the last
// look has every page looked at, and that spares the others that came with it.
func (f *Files) couldHaveTwin(path string, now sighting) bool {
	if now.IsFolder {
		return false
	}
	began, repository := time.Now(), repositoryOf(path)
	allSeen := now.cameSince(f.looked)
	for old, last := range f.last {
		couldBeIt := now.couldBeTwin(last) || couldBeCheckedOut(old, last, repository, now) || couldSucceed(old, last, now, f.looked)
		if (couldBeIt || allSeen && !last.Sought && !last.IsFolder) && !isAt(old, last) {
			if couldBeIt {
				return true
			}
			allSeen = false
		}
	}
	if allSeen {
		f.looked = began
	}
	return false
}

// isAt takes any file at the path for one that was never stamped.
func isAt(path string, last stamp) bool {
	now := sight(path)
	return now.ID != "" && (now.ID == last.ID || last.ID == "")
}

// Holds reports whether the file at an open page's path is that page. An editor's save may have made it a new file.
func (f *Files) Holds(path string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	last, now := f.last[path], sight(path)
	switch {
	case now.ID == "":
		_, err := os.Lstat(path)
		return err == nil
	case isBehindLink(path):
		return false
	case now.ID == last.ID:
		f.put(path, now.stamp)
		return true
	case last.ID != "" && !last.IsLinked && isBeside(path, last.ID, f.last), readNewPages(f.dirs).include(path, now.ID):
		return false
	}
	for _, step := range lineage(path) {
		if f.cameFromElsewhere(step, sight(step)) {
			return false
		}
	}
	f.takeOver(path)
	return true
}

// isBeside looks for a file among the unknown pages of its folder. An editor's backup has no page's name.
func isBeside(path, id string, known map[string]stamp) bool {
	const mostEntries = 1000 // an outside write waits for this
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(mostEntries)
	for _, name := range names {
		other := filepath.Join(folder.Name(), name)
		if isPage(name) && (known[other].ID == "" || known[other].Sought) && sight(other).ID == id {
			return true
		}
	}
	return false
}

// isPage is true of a name that a search may find a page under.
func isPage(name string) bool { return site.IsDocument(name) && !strings.HasPrefix(name, ".") }

// Wrote notes that we have put a new file of that size at a path.
func (f *Files) Wrote(path string, size int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch now := sight(path); {
	case now.ID == "" || f.cameFromElsewhere(path, now):
		f.put(path, stamp{Size: int64(size)}) // it has moved already, and only its content can tell where
	case f.last[filepath.Dir(path)].ID != sight(filepath.Dir(path)).ID:
		f.takeOver(path)
	default:
		f.put(path, now.stamp)
	}
}

// Pages lists the known pages, sorted.
func (f *Files) Pages() []string { return slices.Sorted(maps.Keys(f.pages())) }

// pages is true of those that have been looked for.
func (f *Files) pages() map[string]bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	pages := map[string]bool{}
	for path, last := range f.last {
		if !last.IsFolder && site.IsDocument(path) {
			pages[path] = last.Sought
		}
	}
	return pages
}

// Absent lists the known pages that are not there. Those that nobody has looked for yet are only counted.
func (f *Files) Absent() (sought []string, unsought int) {
	began := time.Now()
	for path, wasSought := range f.pages() {
		switch info, err := os.Lstat(path); {
		case err == nil && (info.IsDir() || info.Mode().IsRegular()):
		case wasSought:
			sought = append(sought, path)
		default:
			unsought++
		}
	}
	if unsought == 0 {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.looked = began
	}
	return sought, unsought
}

// Spelling gives the known spelling of a resolved path, on a disk that ignores case or Unicode form.
func (f *Files) Spelling(path string) string {
	if path == filepath.Dir(path) {
		return path
	}
	f.mu.Lock()
	_, isKnown := f.last[path]
	other := f.bySpelling[folded(path)]
	f.mu.Unlock()
	switch {
	case isKnown || other == path:
		return path
	case other != "" && sight(path).ID != "" && sight(path).ID == sight(other).ID:
		return other
	}
	return filepath.Join(f.Spelling(filepath.Dir(path)), filepath.Base(path))
}

func folded(path string) string { return cases.Fold().String(norm.NFD.String(path)) }

// flush is for stamps that no commit may follow. Without them, files are known again by their paths.
func (f *Files) flush() {
	if err := f.store.Flush(); err != nil {
		slog.Warn("noting where files are", "error", err)
	}
}
