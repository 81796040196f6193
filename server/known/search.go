package known

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// No system tells every program where a file has gone, so we look: outward from where it was, the nearest first.
// A file that another has replaced was most likely saved by an editor, and gets only a short look.
const (
	nearEntries = 5_000
	farEntries  = 300_000
	longest     = 2 * time.Second
)

// passedOver are folders where nobody keeps a page that they still want. So are the hidden ones, such as the trash.
var passedOver = []string{"node_modules", "$RECYCLE.BIN"}

func (s *Survey) search() {
	if len(s.wanted) == 0 {
		return
	}
	var queue []string
	queued := map[string]bool{}
	visit := func(folder string) {
		if !queued[folder] {
			queued[folder], queue = true, append(queue, folder)
		}
	}
	for _, folder := range s.starts() {
		visit(folder)
	}
	dirs, began, budget := s.files.dirs, time.Now(), s.budget()
	for looked := 0; len(queue) > 0 && looked < budget && time.Since(began) < longest; queue = queue[1:] {
		folder, found := queue[0], len(s.found)+len(s.twins)
		entries, _ := os.ReadDir(folder) // nothing is found in what can't be read
		looked += 1 + len(entries)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			switch {
			case entry.IsDir() && s.mayEnter(path):
				if s.consider(path, false); s.at(path).Device == s.at(folder).Device {
					visit(path)
				}
			case !entry.IsDir() && isPage(entry.Name()):
				s.consider(path, false)
			}
		}
		// It goes no higher than home, or outside it than a temporary folder or a disk's root.
		if isInHome := dirs.Top(folder) == dirs.Home; !queued[filepath.Dir(folder)] && folder != dirs.Home && (isInHome || !dirs.IsCatchAll(folder)) {
			visit(filepath.Dir(folder))
		}
		if found != len(s.found)+len(s.twins) {
			budget = s.budget()
		}
	}
}

// starts are the folders that the wanted files were in, then home, then all that hold a known page.
func (s *Survey) starts() (folders []string) {
	for _, path := range slices.Sorted(maps.Keys(s.wanted)) {
		for _, folder := range lineage(filepath.Dir(path)) {
			if moved := s.found[folder]; moved != "" {
				folder = moved
			}
			if s.at(folder).IsFolder {
				folders = append(folders, folder)
				break
			}
		}
	}
	folders = append(folders, s.files.dirs.Home)
	for _, path := range slices.Sorted(maps.Values(s.found)) {
		if !s.at(path).IsFolder {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return folders
}

func (s *Survey) budget() (entries int) {
	for _, goesFar := range s.wanted {
		if entries = nearEntries; goesFar {
			return farEntries
		}
	}
	return entries
}

func (s *Survey) mayEnter(folder string) bool {
	name := filepath.Base(folder)
	if _, isKnown := s.last[folder]; isKnown {
		return true
	}
	isPrivate := filepath.Dir(folder) == s.files.dirs.Home && slices.Contains(privateFolders, name)
	return !isPrivate && !strings.HasPrefix(name, ".") && !slices.ContainsFunc(passedOver, func(other string) bool { return strings.EqualFold(name, other) })
}
