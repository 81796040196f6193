package known

import (
	"slices"
	"strings"
)

// lasting is the part of a stamp that the app gives a file or a folder. It goes wherever the history goes.
type lasting struct {
	// Identity is random. Only the file's own tabs and handlers learn it.
	Identity string `json:"identity,omitempty"`
	// Hosts are the hostnames that the page has been served at, oldest first, with spaces between.
	Hosts string `json:"hosts,omitempty"`
}

// Identity names the known file or folder at a path, whatever becomes of its path. It is "" for an unknown one.
func (f *Files) Identity(path string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.last[path].Identity
}

// PathOf gives the last known path of the file or folder with that identity, or "".
func (f *Files) PathOf(identity string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	for path, last := range f.last {
		if identity != "" && last.Identity == identity {
			return path
		}
	}
	return ""
}

// NoteHost adds the hostname that a page is served at to those that it has had, and returns them all, oldest first.
func (f *Files) NoteHost(path, host string) []string {
	f.mu.Lock()
	last, isKnown := f.last[path]
	hosts := strings.Fields(last.Hosts)
	isNew := isKnown && !slices.Equal(hosts[max(len(hosts)-1, 0):], []string{host})
	if isNew {
		hosts = append(hosts, host)
		last.Hosts = strings.Join(hosts, " ")
		f.put(path, last)
	}
	f.mu.Unlock()
	if isNew && len(hosts) > 1 { // the first is stored with the page's first version
		f.flush()
	}
	return hosts
}
