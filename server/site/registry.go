package site

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"htmlclay/server/atomicfile"
)

const maxRecent = 10

// File is an open document.
type File struct {
	Path string `json:"path"`
	// Anchor is the folder whose hostname serves the file. A loose file is its own anchor.
	Anchor string `json:"anchor"`
	// Former are the anchors that it had before it moved. Tabs that are still there can save.
	Former []string `json:"former,omitempty"`
	// Key signs the file's tokens, so they last until it is closed.
	Key string `json:"key"`
	// ByTrust is set when a link into a trusted or opened folder opened the file, not the user.
	ByTrust bool `json:"byTrust,omitempty"`
}

// Registry holds the open files, hostnames and trusted folders. Every change is on disk when its method returns.
type Registry struct {
	Dirs
	// Problems name the files that were damaged and set aside.
	Problems []string

	mu         sync.Mutex
	config     config
	configFile jsonFile
	open       openFiles
	// These hold indexes of open.Files. Two files may have the same id.
	byPath map[string]int
	byID   map[string][]int
}

// Load reads the registry of the user whose folders these are.
func Load(dirs Dirs) (*Registry, error) {
	r := &Registry{Dirs: dirs}
	r.configFile.path = r.configPath()
	for _, path := range []string{r.configPath(), r.openPath()} {
		_ = atomicfile.Recover(path) // a leftover temporary file does no harm
	}
	var configProblem, openProblem string
	var err error
	if r.config, configProblem, err = load[config](r.configPath()); err != nil {
		return nil, err
	}
	if openProblem, err = r.loadOpen(); err != nil {
		return nil, err
	}
	r.Problems = slices.DeleteFunc([]string{configProblem, openProblem}, func(p string) bool { return p == "" })
	return r, r.separateLooseFiles()
}

func (r *Registry) configPath() string { return filepath.Join(r.Config, "config.json") }

// Port is the port that the app keeps, or 0 before its first run.
func (r *Registry) Port() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.config.Port
}

// SetPort keeps port for later runs.
func (r *Registry) SetPort(port int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.config.Port == port {
		return nil
	}
	r.config.Port = port
	return r.configFile.store(map[string]any{"port": port})
}

// NoteStartOnLogin keeps config.json's key true to the OS's setting, which is what counts.
func (r *Registry) NoteStartOnLogin(on bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.configFile.store(map[string]any{"startOnLogin": on})
}

// Files returns the open files.
func (r *Registry) Files() []File {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.open.Files)
}

// File returns the open file at a path.
func (r *Registry) File(path string) (file File, isOpen bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i, isOpen := r.byPath[path]; isOpen {
		return r.open.Files[i], true
	}
	return File{}, false
}

// Recent returns the paths of closed files, newest first.
func (r *Registry) Recent() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]string{}, r.open.Recent...)
}

// Open registers a resolved document under its folder's hostname, or that of the trusted folder around it.
func (r *Registry) Open(path string, byTrust bool) (File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	file := File{Path: path, Anchor: r.anchorOf(path), Key: rand.Text(), ByTrust: byTrust}
	if i, isOpen := r.byPath[path]; isOpen {
		if file = r.open.Files[i]; file.ByTrust && !byTrust {
			file.ByTrust = false
		} else if r.config.SiteSlugs[file.Anchor] != "" {
			return file, nil
		}
	}
	return file, r.put(file)
}

// Close forgets an open file, which revokes its tokens.
func (r *Registry) Close(path string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	recent := append([]string{path}, without(r.open.Recent, path)...)
	next := r.open
	next.Files, next.Recent = r.filesWithout(path), recent[:min(len(recent), maxRecent)]
	return r.storeOpen(next)
}

func without(paths []string, path string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return p == path })
}

// Place returns where a file that is not open would be served.
func (r *Registry) Place(path string) File {
	r.mu.Lock()
	defer r.mu.Unlock()
	return File{Path: path, Anchor: r.anchorOf(path)}
}

func (r *Registry) anchorOf(path string) string {
	if shared := r.sharedAround(path); shared != "" {
		return shared
	}
	if r.IsLoose(path) {
		return path
	}
	return filepath.Dir(path)
}

// name gives the anchor a hostname, unless it has one. A name is never used twice.
func (r *Registry) name(anchor string) error {
	if r.config.SiteSlugs[anchor] != "" {
		return nil
	}
	number := max(r.config.NextSiteNumber, 0)
	for slices.Contains(r.config.RetiredSlugs, slugNumbered(number)) || r.named(slugNumbered(number)) != "" {
		number++
	}
	if err := r.configFile.store(map[string]any{"siteSlugs": entry{anchor, slugNumbered(number)}, "nextSiteNumber": number + 1}); err != nil {
		return err
	}
	if r.config.SiteSlugs == nil {
		r.config.SiteSlugs = map[string]string{}
	}
	r.config.SiteSlugs[anchor], r.config.NextSiteNumber = slugNumbered(number), number+1
	return nil
}

func slugNumbered(number int) string {
	if number == 0 {
		return "htmlclay"
	}
	return "htmlclay" + strconv.Itoa(number)
}

// Slug is the first label of the anchor's hostname.
func (r *Registry) Slug(anchor string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.config.SiteSlugs[anchor]
}

// Anchor finds what a hostname serves. It is live while it has an open file or is in a trusted or opened folder.
func (r *Registry) Anchor(slug string) (anchor string, live bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if anchor = r.named(slug); anchor == "" {
		return "", false
	}
	return anchor, r.sharedAround(anchor) != "" || slices.ContainsFunc(r.open.Files, func(f File) bool { return f.IsAt(anchor) })
}

func (r *Registry) named(slug string) string {
	for anchor, name := range r.config.SiteSlugs {
		if name == slug {
			return anchor
		}
	}
	return ""
}
