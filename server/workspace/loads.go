package workspace

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"htmlclay/assets/pages"
	"htmlclay/server/history"
	"htmlclay/server/loaded"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
	"htmlclay/server/site"
)

// loadedBy returns the keeper of the files that a page loads.
func (w *Workspace) loadedBy(page site.File) *loaded.Files {
	named := func(text []byte) (paths []string) {
		base, _ := url.Parse(w.Sites.URLPath(page.Path))
		for _, address := range markup.Addresses(text) {
			if target, err := base.Parse(address); err == nil && target.Scheme == "" && target.Host == "" {
				if path, err := w.locateLoad(page, target.Path); err == nil {
					paths = append(paths, path)
				}
			}
		}
		return paths
	}
	mayKeep := func(path string) bool {
		return w.fileAt(path) == nil && path != page.Path && w.Sites.MayLoad(page.Anchor, Resolved(path))
	}
	return loaded.New(w.store, named, mayKeep)
}

// locateLoad returns the file behind the decoded path of an address, whether or not it exists yet.
func (w *Workspace) locateLoad(page site.File, urlPath string) (string, error) {
	located, err := w.Sites.LocateFor(page.Anchor, urlPath)
	if err != nil {
		return "", err
	}
	resolved := Resolved(located)
	if !w.Sites.MayLoad(page.Anchor, located) || !w.Sites.MayLoad(page.Anchor, resolved) {
		return located, site.ErrOutOfReach
	}
	return resolved, nil
}

// FollowLoad calls changed whenever a file that the page asked for at that time is written, until stop is called.
// If the page may not have the file, refusal tells the person why and what to do.
func (f *File) FollowLoad(escapedPath string, at time.Time, changed func()) (stop func(), refusal error) {
	w, nothing := f.workspace, func() {}
	urlPath, err := url.PathUnescape(escapedPath)
	if err != nil {
		return nothing, nil //nolint:nilerr // no file has such an address
	}
	file, err := w.locateLoad(f.File, urlPath)
	wasInReach := func(former string) bool { return w.Sites.MayLoad(former, file) }
	switch {
	case err != nil && (w.MovedTo(file) != file || slices.ContainsFunc(f.Former, wasInReach)):
		return nothing, nil // the page has moved, and its tab is about to reload
	case errors.Is(err, site.ErrOutOfReach):
		return nothing, fmt.Errorf("%s was not loaded. %w", path.Base(urlPath), w.OutOfReach(f.Anchor, file))
	case err != nil && strings.Contains(urlPath, "/."):
		return nothing, fmt.Errorf("%s was not loaded. Its name or a folder's starts with a dot, and hidden files are never served. Rename it, or move it beside the page", path.Base(urlPath))
	case err != nil || file == f.Path:
		return nothing, nil
	}
	f.loaded.Add(file)
	return loaded.Follow(w.watcher, file, at, changed), nil
}

// ReachError is why a page can't load a file. Remedy, if set, leads to where the person can allow it.
type ReachError struct {
	Why    string
	Remedy *pages.Link
}

func (r ReachError) Error() string { return r.Why }
func (r ReachError) Unwrap() error { return site.ErrOutOfReach }

// OutOfReach says why a page of the anchor can't load a file, and what to do. It doesn't tell whether the file exists.
func (w *Workspace) OutOfReach(anchor, file string) ReachError {
	const rule = "A page can load only files beside and below it"
	around := filepath.Dir(anchor)
	for around != w.Sites.Top(around) && !site.Within(around, file) {
		around = filepath.Dir(around)
	}
	switch {
	case w.Sites.IsLoose(anchor) && !w.Sites.MayLoad(anchor, file):
		return w.whyLoose(anchor)
	case w.Sites.MayLoad(anchor, file):
		return ReachError{Why: rule + ", and this is a link to somewhere else. Put a copy of the file in its place."}
	case w.Sites.IsCatchAll(around):
		return ReachError{Why: rule + ", and it is not among them. Put it there, or mend its address."}
	}
	return ReachError{
		Why:    rule + ". To let it load all of " + filepath.Base(around) + ", open that folder and reload: " + pages.OpenCommand(around),
		Remedy: &pages.Link{Label: "Open the folder…", URL: w.OpenURL(around)},
	}
}

func (w *Workspace) whyLoose(page string) ReachError {
	const rule = " can load only styles, scripts and media from beside and below it. Move the page and its files into a folder of their own"
	folder := filepath.Dir(page)
	if _, err := w.Sites.Folder(folder); err != nil {
		return ReachError{Why: "A page that lies loose in your home folder or above it" + rule + "."}
	}
	where := "A page in a hidden place"
	if w.Sites.IsCatchAll(folder) {
		where = "A page that lies loose in " + filepath.Base(folder)
	}
	return ReachError{
		Why:    where + rule + ". Or, to let it load all of " + filepath.Base(folder) + ", trust that folder and reload: " + pages.TrustCommand(folder),
		Remedy: &pages.Link{Label: "Trust the folder…", URL: w.OpenURL(folder) + "&trust"},
	}
}

// filesDiff shows what requests and undos did to a page's files after one version, up to another or to now.
func (w *Workspace) filesDiff(path string, from, to int) []merge.Span {
	var changes []history.FileChange
	for version, err := range w.store.Versions(path) {
		if err != nil || version.Number <= from {
			break
		}
		if to != 0 && version.Number > to {
			continue
		}
		for _, change := range version.Files {
			if i := slices.IndexFunc(changes, func(c history.FileChange) bool { return c.Path == change.Path }); i >= 0 {
				changes[i].Before = change.Before
			} else {
				changes = append(changes, change)
			}
		}
	}
	return w.diffOfFiles(path, slices.DeleteFunc(changes, func(c history.FileChange) bool { return c.Before == c.After }))
}

func (w *Workspace) diffOfFiles(page string, changes []history.FileChange) []merge.Span {
	return loaded.Diff(w.store, changes, func(path string) string {
		name, _ := filepath.Rel(filepath.Dir(page), path) // both are on one disk
		return filepath.ToSlash(name)
	})
}
