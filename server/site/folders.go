package site

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folders returns the opened folders, sorted. Their pages share an origin, may load all files in them, and open by a link.
func (r *Registry) Folders() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.open.Folders))
}

// FolderOfPages resolves path to a folder that can be opened, or says why it can't be.
func (d Dirs) FolderOfPages(path string) (string, error) {
	folder, err := d.Folder(path)
	if err != nil {
		return "", err
	}
	if pages, more := Pages(folder); len(pages) == 0 && !more {
		return "", errors.New("it is a folder with no .html or .htmlclay file in it")
	}
	return folder, nil
}

// OpenFolder registers a resolved folder.
func (r *Registry) OpenFolder(folder string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.name(folder); err != nil {
		return err
	}
	return r.storeFolders(append(without(r.open.Folders, folder), folder))
}

// ErrNotAnOpenFolder is what closing any other path gives.
var ErrNotAnOpenFolder = errors.New("it is not an open folder")

// CloseFolder forgets an opened folder, and returns the open files that depended on it.
func (r *Registry) CloseFolder(folder string) ([]File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.open.Folders, folder) {
		return nil, ErrNotAnOpenFolder
	}
	if err := r.storeFolders(without(r.open.Folders, folder)); err != nil {
		return nil, err
	}
	return r.filesWhere(func(f File) bool {
		return r.dependedOn(folder, f) || f.Anchor == folder && r.sharedAround(folder) == ""
	}), nil
}

func (r *Registry) storeFolders(folders []string) error {
	next := r.open
	next.Folders = folders
	return r.storeOpen(next)
}

// OpensByLink reports whether a link may open the page at path, which nobody has opened by name.
func (r *Registry) OpensByLink(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	isOpened := slices.ContainsFunc(r.open.Folders, func(folder string) bool { return holds(folder, path) })
	return isOpened || IsClay(path) && r.trustedAround(path) != ""
}

// ReachOf returns what the pages of an anchor may read: that, or a folder around it that was trusted or opened later.
// It is "" for a catch-all folder that is neither.
func (r *Registry) ReachOf(anchor string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if around := r.sharedAround(anchor); around != "" {
		return around
	}
	if !r.IsLoose(anchor) && !r.isShareable(anchor) {
		return ""
	}
	return anchor
}

// MayLoad reports whether the pages of an anchor may read a path.
func (r *Registry) MayLoad(anchor, path string) bool {
	return r.Reaches(r.ReachOf(anchor), path)
}

// LocateFor is Locate for a page of the anchor. A site's own addresses may count from its folder, as /style.css does.
func (r *Registry) LocateFor(anchor, urlPath string) (string, error) {
	path, err := r.Locate(anchor, urlPath)
	if err != nil || path == r.Top(anchor) || r.MayLoad(anchor, path) {
		return path, err
	}
	for _, folder := range []string{anchor, r.ReachOf(anchor)} {
		inFolder, err := r.Locate(anchor, r.Relative(folder)+"/"+urlPath)
		if _, missing := os.Stat(inFolder); err == nil && missing == nil && !IsDocument(folder) {
			return inFolder, nil
		}
	}
	return path, nil
}

// Pages lists the pages in a folder and below it, the nearest first, by their slashed paths from it.
// It looks at a bounded number of entries, and reports whether there may be more.
func Pages(folder string) (pages []string, more bool) {
	const mostPages, mostEntries = 500, 20_000
	looked := 0
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(folder, queue[0])) // what can't be read has no pages
		for _, entry := range entries {
			name := queue[0] + entry.Name()
			switch looked++; {
			case len(pages) == mostPages || looked > mostEntries:
				return pages, true
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			case entry.IsDir():
				queue = append(queue, name+"/")
			case IsDocument(name) && entry.Type()&^fs.ModeSymlink == 0:
				pages = append(pages, name)
			}
		}
	}
	return pages, false
}
