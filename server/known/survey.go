package known

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

// A twin that a search comes across counts only if it arrived this lately. An older one is a backup.
const justArrived = time.Minute

// Clue is what the caller of a Survey knows. Any part may be empty.
type Clue struct {
	// At is a path that the person has named, and From the one that its file was renamed from.
	At, From string
	// Seek has a missing file looked for again.
	Seek string
}

// Survey is one look at all known files.
type Survey struct {
	// Moves is what has to follow.
	Moves site.Moves

	// looked is the look before this one.
	began, looked time.Time

	files    *Files
	newPages newPages
	last     map[string]stamp
	ids      map[string]bool
	children map[string][]string
	// now holds what has been seen at any path.
	now map[string]sighting
	// found and twins give the present path of those that were known by their ID, or their content. taken has the paths in found.
	found, twins map[string]string
	taken        map[string]bool
	// astray holds the old paths of those not found yet by their IDs, and gone by their sizes unless an editor may have replaced them.
	astray map[string]string
	gone   map[int64][]string
	// linked gives where the old paths lead on which a link has taken a folder's place.
	linked map[string]string
	// wanted are the old paths that a search is still for. They are true where it should go far.
	wanted map[string]bool
}

// Survey finds out what has moved. Nothing changes until Apply.
func (f *Files) Survey(clue Clue) (*Survey, error) {
	stored, err := f.store.Stamps()
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	s := &Survey{
		began: time.Now(), looked: f.looked,
		files: f, newPages: readNewPages(f.dirs), last: maps.Clone(f.last), ids: map[string]bool{}, children: map[string][]string{}, now: map[string]sighting{},
		found: map[string]string{}, twins: map[string]string{}, taken: map[string]bool{},
		astray: map[string]string{}, gone: map[int64][]string{}, wanted: map[string]bool{}, linked: map[string]string{},
	}
	f.mu.Unlock()
	s.complete(stored)
	if clue.From != "" {
		s.found[clue.From], s.taken[clue.At] = clue.At, true
	}
	paths := slices.Sorted(maps.Keys(s.last)) // a folder comes before what is in it
	for _, path := range paths {
		s.noteLink(path)
		s.check(path, path == clue.Seek)
	}
	for _, path := range slices.Concat(paths, slices.Sorted(maps.Values(s.linked)), lineage(clue.At)) {
		s.consider(path, true)
	}
	s.search()
	s.believeTwins()
	s.decide(paths)
	s.findSuccessors(paths)
	s.findLoaded(paths)
	return s, nil
}

// complete adds the histories that have no stamp, such as a stylesheet's, and every folder above a known path.
func (s *Survey) complete(stored map[string][]byte) {
	for path := range stored {
		if _, isKnown := s.last[path]; !isKnown {
			s.last[path] = s.files.unstamped(path)
		}
	}
	for _, path := range slices.Collect(maps.Keys(s.last)) {
		for _, folder := range lineage(filepath.Dir(path)) {
			if _, isKnown := s.last[folder]; !isKnown {
				s.last[folder] = stamp{IsFolder: true, Sought: true}
			}
		}
	}
	for path, last := range s.last {
		s.ids[last.ID] = true
		s.children[filepath.Dir(path)] = append(s.children[filepath.Dir(path)], path)
	}
}

func (s *Survey) at(path string) sighting {
	seen, looked := s.now[path]
	if !looked {
		seen = sight(path)
		s.now[path] = seen
	}
	return seen
}

// isTracked is false of a file that a page loads, which moves only with its folder or its page.
func isTracked(path string, s stamp) bool { return s.IsFolder || site.IsDocument(path) }

// check looks whether a known file is at its path.
func (s *Survey) check(path string, seekAgain bool) {
	last := s.last[path]
	if !isTracked(path, last) || s.found[path] != "" {
		return
	}
	now := s.at(path)
	if now.ID != "" && now.ID == last.ID && !s.taken[path] {
		s.found[path], s.taken[path] = path, true
		return
	}
	if last.ID != "" {
		s.astray[last.ID] = path
	}
	isGone := now.ID == "" || s.ids[now.ID] || s.isNew(path)
	if isGone && !last.IsFolder {
		s.gone[last.Size] = append(s.gone[last.Size], path)
	}
	// Another hard link is no proof of a move: backups are made of those.
	if (!last.Sought || seekAgain) && !last.IsLinked && (isGone || last.ID != "") {
		s.wanted[path] = isGone
	}
}

// consider asks whether what is at a path is a known file from elsewhere. isNamed is false for a search's find.
func (s *Survey) consider(path string, isNamed bool) {
	if s.taken[path] || len(s.astray)+len(s.gone) == 0 {
		return
	}
	now := s.at(path)
	old, isAstray := s.astray[now.ID]
	switch {
	case now.ID == "" || !isTracked(path, now.stamp) || s.files.dirs.Servable(path) != nil:
	case isAstray && (isNamed || !s.last[old].IsLinked):
		s.found[old], s.taken[path] = path, true
		delete(s.astray, now.ID)
		delete(s.wanted, old)
		s.considerInside(old, path)
	case !s.isNew(path) && (isNamed || !now.isAnothers && time.Since(now.arrived) < justArrived):
		s.considerTwin(path, now)
	}
}

// considerInside looks in a folder that has been found for what used to be in it.
func (s *Survey) considerInside(old, folder string) {
	for _, child := range s.children[old] {
		path := filepath.Join(folder, filepath.Base(child))
		s.consider(path, true)
		if s.found[child] != "" {
			continue
		}
		if _, isWanted := s.wanted[child]; isWanted {
			s.wanted[child] = s.at(path).ID == "" || s.taken[path]
		}
		s.considerInside(child, path)
	}
}

func (s *Survey) considerTwin(path string, now sighting) {
	etag, repository := "", sync.OnceValue(func() string { return repositoryOf(path) })
	for _, old := range s.gone[now.Size] {
		if old == path || s.found[old] != "" || now.Size > markup.MaxSize {
			continue
		}
		_, isKnown := s.last[path]
		if !now.couldBeTwin(s.last[old]) && (isKnown || !couldBeCheckedOut(old, s.last[old], repository(), now)) {
			continue
		}
		// Without a stamp, a file at a known path is likelier to be the one that was there.
		if isKnown && s.last[old].ID == "" {
			continue
		}
		if etag == "" {
			content, _ := os.ReadFile(path) // no version has the etag of what can't be read
			etag = history.Etag(content)
		}
		isBetter := s.twins[old] == "" || filepath.Base(old) == filepath.Base(path) && filepath.Base(s.twins[old]) != filepath.Base(old)
		if isBetter && s.hadContent(old, etag) {
			s.twins[old] = path
			if time.Since(now.arrived) < justArrived {
				s.wanted[old] = false
			}
		}
	}
}

func (s *Survey) hadContent(path, etag string) bool {
	for version, err := range s.files.store.Versions(path) {
		if err == nil && version.Etag == etag {
			return true
		}
	}
	return false
}

// believeTwins settles for content where no ID was found. Of two with one twin, the namesake gets it.
func (s *Survey) believeTwins() {
	twins := s.twins
	s.twins = map[string]string{}
	for _, onlyNamesakes := range []bool{true, false} {
		for _, old := range slices.Sorted(maps.Keys(twins)) {
			path := twins[old]
			isNamesake := filepath.Base(old) == filepath.Base(path)
			if s.found[old] != "" || s.twins[old] != "" || s.taken[path] || onlyNamesakes && !isNamesake {
				continue
			}
			s.twins[old], s.taken[path] = path, true
			for isNamesake {
				old, path = filepath.Dir(old), filepath.Dir(path)
				_, isKnown := s.last[path]
				if isKnown || s.taken[path] || s.found[old]+s.twins[old] != "" || s.at(old).ID != "" || s.files.dirs.IsCatchAll(path) {
					break
				}
				// Its folder has gone too, and the one that it is in now is new to us.
				s.twins[old], s.taken[path] = path, true
				isNamesake = filepath.Base(old) == filepath.Base(path)
			}
		}
	}
}

// decide gives every known path a place: where it was found, or else the same name in its folder's place.
func (s *Survey) decide(paths []string) {
	s.Moves = site.Moves{}
	for _, path := range paths {
		expected := s.Moves.Of(path)
		move, linked := site.Move{To: s.found[path]}, s.linked[expected]
		_, leadsToKnown := s.last[linked]
		switch {
		case move.To != "":
		case s.twins[path] != "":
			move = site.Move{To: s.twins[path], Guessed: true}
		case linked != "" && !s.taken[linked] && !leadsToKnown:
			move = site.Move{To: linked, Guessed: true}
		case linked != "" && !s.last[path].IsFolder:
			move.To = s.freeName(linked, false)
		case s.taken[expected] || s.isNew(expected) || s.isNew(path) && s.at(path).ID == "":
			move.To = s.freeName(expected, s.last[path].IsFolder)
		default:
			move.To = expected
		}
		if s.taken[move.To] = true; move.To != expected {
			s.Moves[path] = move
		}
	}
}

func (s *Survey) isNew(path string) bool { return s.newPages.include(path, s.at(path).ID) }

// freeName turns notes.html into "notes (earlier).html", or "notes (earlier 2).html" and so on.
func (s *Survey) freeName(path string, isFolder bool) string {
	extension := filepath.Ext(path)
	if isFolder {
		extension = ""
	}
	for mark, n := "earlier", 2; ; mark, n = fmt.Sprint("earlier ", n), n+1 {
		name := fmt.Sprintf("%s (%s)%s", strings.TrimSuffix(path, extension), mark, extension)
		_, isKnown := s.last[name]
		if _, err := os.Lstat(name); err != nil && !isKnown && !s.taken[name] {
			return name
		}
	}
}

// Apply moves the histories, in one commit with the receipt. No document at a path that moves may have an owner.
func (s *Survey) Apply(receipt []byte) error {
	f := s.files
	if len(s.Moves) > 0 {
		if err := f.store.Relocate(s.Moves.Of, receipt); err != nil {
			return err
		}
	}
	defer f.flush()
	f.mu.Lock()
	defer f.mu.Unlock()
	// An open page may have been saved meanwhile, and then has a newer stamp than the survey.
	isStale := map[string]bool{}
	moved := map[string]stamp{}
	for path, last := range f.last {
		moved[s.Moves.Of(path)], isStale[path] = last, last != s.last[path]
	}
	if len(s.Moves) > 0 {
		f.reset(moved)
	}
	for old, last := range s.last {
		path := s.Moves.Of(old)
		now := s.at(path).stamp
		if now.ID == "" {
			if now, now.Sought = last, true; !last.Sought {
				now.Seen, now.Missed = max(s.looked.UnixNano(), 0), time.Now().UnixNano()
			}
		}
		if _, isKnown := f.last[path]; !isStale[old] && isTracked(path, last) && (isKnown || now.ID != "") {
			f.put(path, now)
		}
	}
	f.looked = s.began
	f.storeLook()
	for _, move := range s.Moves {
		f.addNew(filepath.Dir(move.To))
	}
	for _, page := range s.newPages {
		if _, isKnown := f.last[page.Path]; !isKnown {
			f.addNew(page.Path)
		}
		_ = os.Remove(page.note) // one that stays is about a known file now, and does nothing
	}
	return nil
}
