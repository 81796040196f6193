package site

import (
	"errors"
	"slices"
)

// Trusted returns the trusted folders, sorted.
func (r *Registry) Trusted() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	paths := []string{}
	for _, folder := range r.config.Trusted {
		paths = append(paths, folder.Path)
	}
	slices.Sort(paths)
	return paths
}

// IsTrusted reports whether path lies in a trusted folder.
func (r *Registry) IsTrusted(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.trustedAround(path) != ""
}

// Trust lets links open the .htmlclay files of a resolved folder for editing.
func (r *Registry) Trust(folder string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.name(folder); err != nil {
		return err
	}
	if r.trustedIndex(folder) >= 0 {
		return nil
	}
	return r.storeTrusted(append(slices.Clone(r.config.Trusted), trustedFolder{Path: folder}))
}

// Untrust ends a folder's trust and returns the open files that depended on it.
func (r *Registry) Untrust(folder string) ([]File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.trustedIndex(folder)
	if i < 0 {
		return nil, errors.New("it is not a trusted folder; `htmlclay status` lists them")
	}
	if err := r.storeTrusted(slices.Delete(slices.Clone(r.config.Trusted), i, i+1)); err != nil {
		return nil, err
	}
	return r.filesWhere(func(f File) bool { return r.dependedOn(folder, f) }), nil
}

// dependedOn reports whether a file is open, or has its hostname, only because a folder was trusted or opened.
func (r *Registry) dependedOn(folder string, f File) bool {
	return Within(folder, f.Anchor) && r.sharedAround(f.Anchor) == "" && (f.ByTrust || r.anchorOf(f.Path) != f.Anchor)
}

func (r *Registry) storeTrusted(folders []trustedFolder) error {
	err := r.configFile.store(map[string]any{"workspaceFolders": folders})
	if err == nil {
		r.config.Trusted = folders
	}
	return err
}

func (r *Registry) trustedIndex(folder string) int {
	return slices.IndexFunc(r.config.Trusted, func(t trustedFolder) bool { return t.Path == folder })
}

// trustedAround returns the outermost trusted folder that holds path, or "".
func (r *Registry) trustedAround(path string) (outermost string) {
	for _, folder := range r.config.Trusted {
		outermost = outer(outermost, folder.Path, path)
	}
	return outermost
}

// sharedAround returns the outermost trusted or opened folder that holds path, or "".
func (r *Registry) sharedAround(path string) string {
	outermost := r.trustedAround(path)
	for _, folder := range r.open.Folders {
		outermost = outer(outermost, folder, path)
	}
	return outermost
}

// outer returns folder if it holds path and lies outside the one found so far, and else that one.
func outer(found, folder, path string) string {
	if holds(folder, path) && (found == "" || len(folder) < len(found)) {
		return folder
	}
	return found
}
