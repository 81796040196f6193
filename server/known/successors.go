package known

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"htmlclay/server/markup"
	"htmlclay/server/site"
)

// A page that is renamed, and then saved by an editor that writes a new file, has neither its ID nor its content.
// Its successor is a file that was written while it went, and has most of the words that were its own.

const (
	// clockTick is how far a file's times may lag behind the clock.
	clockTick = 20 * time.Millisecond
	// longestSave is how long an editor may take to fill its new file.
	longestSave = 2 * time.Second
	// mostSuccessorBytes bounds what one survey reads of the pages that have gone, and of the files that could succeed them.
	mostSuccessorBytes = 2 * markup.MaxSize
)

func (s sighting) cameSince(look time.Time) bool { return !s.arrived.Before(look.Add(-clockTick)) }

// couldSucceed goes by times and sizes. looked is when every page that isn't Sought was last seen in its place.
func couldSucceed(old string, last stamp, now sighting, looked time.Time) bool {
	const mostGrowth, smallPage = 4, 16 << 10
	if now.IsFolder || last.IsFolder || last.ID == "" || now.isAnothers || now.Size > min(markup.MaxSize, mostGrowth*last.Size+smallPage) {
		return false
	}
	if last.Sought {
		if looked = time.Unix(0, last.Seen); now.arrived.After(time.Unix(0, last.Missed)) {
			return false
		}
	}
	if !now.cameSince(looked) || now.arrived.Before(time.Unix(0, last.Modified)) {
		return false
	}
	// A backup keeps an older time. A file that was changed in place may be a copy, from before the original left.
	filledAfter := time.Unix(0, now.Modified).Sub(now.arrived)
	return filledAfter > -longestSave && (filledAfter < longestSave || cameAsItLeft(old, now))
}

// findSuccessors is for the pages that decide has left with no file.
func (s *Survey) findSuccessors(paths []string) {
	var strangers []string
	for _, path := range slices.Sorted(maps.Keys(s.now)) {
		if s.now[path].ID != "" && !s.taken[path] && site.IsDocument(path) && !s.isNew(path) && s.files.dirs.Servable(path) == nil {
			strangers = append(strangers, path)
		}
	}
	fits := func(old, path string) bool { return couldSucceed(old, s.last[old], s.at(path), s.looked) }
	var pages, gone []string
	for _, path := range paths {
		if !site.IsDocument(path) {
			continue
		}
		pages = append(pages, path)
		if len(strangers) > 0 && s.at(s.Moves.Of(path)).ID == "" && slices.ContainsFunc(strangers, func(other string) bool { return fits(path, other) }) {
			gone = append(gone, path)
		}
	}
	if len(gone) == 0 {
		return
	}
	best, bestShare := map[string]string{}, map[string]float64{}
	indexes, budget := indexWords(s.files.store, gone, pages), int64(mostSuccessorBytes)
	for _, path := range strangers {
		if s.at(path).Size > budget || !slices.ContainsFunc(gone, func(old string) bool { return fits(old, path) }) {
			continue
		}
		content, _ := os.ReadFile(path) // what can't be read has no words
		budget -= int64(len(content))
		for _, index := range indexes {
			if old, share := index.nearest(content); share > max(0.5, bestShare[old]) && fits(old, path) {
				best[old], bestShare[old] = path, share
				break
			}
		}
	}
	for old, path := range best {
		s.Moves[old], s.taken[path] = site.Move{To: path, Guessed: true}, true
	}
}

// The time of the last look is that of an empty file, so that it costs no commit.
func (f *Files) lookedPath() string { return filepath.Join(f.dirs.Data, "last-look") }

func (f *Files) recallLook() {
	if info, err := os.Stat(f.lookedPath()); err == nil {
		f.looked = info.ModTime()
	}
}

// KeepLook looks whether all pages are in their places, and stores when they last were. Call it before quitting.
func (f *Files) KeepLook() {
	f.Absent()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.storeLook()
}

// storeLook may fail, which leaves an earlier time.
func (f *Files) storeLook() {
	if os.WriteFile(f.lookedPath(), nil, 0o600) == nil {
		_ = os.Chtimes(f.lookedPath(), f.looked, f.looked)
	}
}
