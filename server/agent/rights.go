package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"htmlclay/server/lazy"
	"htmlclay/server/site"
)

var (
	webFile = lazy.Regexp(`(?i)\.(html|htmlclay|css|js|mjs|json|svg|csv)$`)
	// toolSettings have the endings of web files, but other programs run what they say.
	toolSettings = lazy.Regexp(`(?i)config|\.conf\.|^(package(-lock)?|opencode|deno|composer|gulpfile|gruntfile)\.`)
)

// rights says what an agent may do for a page without asking.
type rights struct {
	dirs site.Dirs
	page Page

	mu      sync.Mutex
	created []string
}

func newRights(dirs site.Dirs, page Page) *rights { return &rights{dirs: dirs, page: page} }

func (r *rights) cover(n need) bool {
	may := map[access]func(string) bool{read: r.mayRead, write: r.mayWrite}[n.access]
	if may == nil || len(n.paths) == 0 {
		return false
	}
	return !slices.ContainsFunc(n.paths, func(path string) bool { return !may(path) })
}

// mayRead is true of what the page itself could fetch. A folder is not that: a search would take in its hidden files.
func (r *rights) mayRead(path string) bool {
	_, _, reached := r.reach(path)
	return reached
}

func (r *rights) mayWrite(path string) bool {
	resolved, exists, reached := r.reach(path)
	switch {
	case !reached:
		return false
	case resolved == r.page.Path:
		return true
	case !webFile().MatchString(resolved) || toolSettings().MatchString(filepath.Base(resolved)):
		return false
	case !exists:
		return r.isBeside(resolved)
	}
	r.mu.Lock()
	isOwn := slices.Contains(r.created, resolved)
	r.mu.Unlock()
	// A page that lies loose in a folder can load scripts from all of it.
	isNear := r.page.Anchor != r.page.Path || r.isBeside(resolved)
	return isOwn || isNear && !site.IsDocument(resolved) && slices.Contains(r.page.Loads(), resolved)
}

// isBeside is true of the page's folder and those below it, unless the page lies loose there.
func (r *rights) isBeside(path string) bool {
	folder := filepath.Dir(r.page.Path)
	if r.dirs.IsLoose(r.page.Path) {
		return filepath.Dir(path) == folder
	}
	return path != folder && site.Within(folder, path)
}

// noteCreated lets the agent go on editing the files that a covered write makes.
func (r *rights) noteCreated(n need) {
	for _, path := range n.paths {
		if resolved, exists, _ := r.reach(path); n.access == write && !exists {
			r.mu.Lock()
			r.created = append(r.created, resolved)
			r.mu.Unlock()
		}
	}
}

// reach resolves the path of a plain file, which need not exist, if the page could load it.
func (r *rights) reach(path string) (resolved string, exists, reached bool) {
	// Agents tidy paths in ways of their own, so one that isn't tidy might name another file for them.
	if !filepath.IsAbs(path) || filepath.FromSlash(path) != filepath.Clean(path) || path != strings.TrimSpace(path) {
		return "", false, false
	}
	resolved, exists, err := resolve(filepath.Clean(path))
	if err != nil || !r.dirs.Reaches(r.page.Anchor, resolved) {
		return "", false, false
	}
	if !exists {
		// Some would also decode it, or take it for a pattern.
		below := strings.TrimPrefix(resolved, filepath.Dir(r.page.Path))
		return resolved, false, !strings.ContainsAny(filepath.ToSlash(below), `%\*?:`)
	}
	info, err := os.Stat(resolved)
	return resolved, true, err == nil && info.Mode().IsRegular()
}

// resolve follows links as far as the path exists. A link that leads nowhere is an error: a write would follow it.
func resolve(path string) (resolved string, exists bool, err error) {
	parent := filepath.Dir(path)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		resolved, err = filepath.EvalSymlinks(path)
		return resolved, true, err
	}
	parent, _, err = resolve(parent)
	return filepath.Join(parent, filepath.Base(path)), false, err
}
