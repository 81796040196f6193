package known

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

// findLoaded has the history of a stylesheet or the like follow when it has left its folder along with a page,
// as in `mv report.* work`. It is known by its place beside that page and by its content.
func (s *Survey) findLoaded(paths []string) {
	loaded := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return isTracked(path, s.last[path]) })
	for _, page := range slices.Sorted(maps.Keys(s.Moves)) {
		from, to := filepath.Dir(page), filepath.Dir(s.Moves.Of(page))
		if !site.IsDocument(page) || s.Moves.Of(from) == to {
			continue
		}
		for _, old := range loaded {
			if !site.Within(from, old) || s.at(s.Moves.Of(old)).ID != "" {
				continue
			}
			name, _ := filepath.Rel(from, old) // it is within
			if path := filepath.Join(to, name); s.isSameLoaded(old, path) {
				s.Moves[old], s.taken[path] = site.Move{To: path, Guessed: true}, true
			}
		}
	}
}

func (s *Survey) isSameLoaded(old, path string) bool {
	if now := s.at(path); s.taken[path] || now.ID == "" || now.Size > markup.MaxSize {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && s.hadContent(old, history.Etag(content))
}
