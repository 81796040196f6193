package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"

	"htmlclay/server/site"
	"htmlclay/server/typedpath"
)

// mostBrowsed bounds the entries of one folder that are looked at.
const mostBrowsed = 50_000

// Listing is a folder as the home page's file browser shows it. No document may be given one.
type Listing struct {
	Path string `json:"path"`
	// Trail leads from the disk's root or from home to the folder itself, and Places are where people keep files.
	Trail  []Entry `json:"trail"`
	Places []Entry `json:"places"`
	// Entries are its folders and pages, in no order.
	Entries []Entry `json:"entries"`
	HasMore bool    `json:"hasMore,omitempty"`
	// Page is set if a page was named in place of its folder.
	Page string `json:"page,omitempty"`
}

// Entry is a folder or a page.
type Entry struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	IsFolder bool   `json:"isFolder,omitempty"`
}

// Browse lists the folder that a person has typed the path of, or home.
func (w *Workspace) Browse(typed string) (Listing, error) {
	path := cmp.Or(typedpath.Read(typed, w.Sites.Home), w.Sites.Home)
	if !filepath.IsAbs(path) {
		return Listing{}, fmt.Errorf("can't show %s: give its whole path, starting with ~/ or %s", path, w.Sites.Home)
	}
	listing := Listing{Path: filepath.Clean(path), Places: w.places(), Entries: []Entry{}}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		listing.Path, listing.Page = filepath.Dir(listing.Path), listing.Path
	}
	entries, err := readFolder(listing.Path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return Listing{}, fmt.Errorf("can't show %s: %w", listing.Path, cause.Err)
	}
	listing.Trail, listing.HasMore = w.trailTo(listing.Path), len(entries) == mostBrowsed
	for _, entry := range entries {
		found := Entry{entry.Name(), filepath.Join(listing.Path, entry.Name()), entry.IsDir()}
		if entry.Type()&fs.ModeSymlink != 0 {
			found.IsFolder = site.IsFolder(found.Path)
		}
		if found.IsFolder || site.IsDocument(found.Name) {
			listing.Entries = append(listing.Entries, found)
		}
	}
	return listing, err
}

func readFolder(path string) ([]fs.DirEntry, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(mostBrowsed)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return entries, err
}

func (w *Workspace) trailTo(path string) []Entry {
	parent := filepath.Dir(path)
	switch {
	case path == w.Sites.Home:
		return []Entry{{"Home", path, true}}
	case parent == path:
		return []Entry{{"Computer", path, true}}
	}
	return append(w.trailTo(parent), Entry{filepath.Base(path), path, true})
}

func (w *Workspace) places() []Entry {
	home := w.Sites.Home
	places := w.trailTo(home)
	for _, path := range []string{w.Sites.Pages(), xdg.UserDirs.Desktop, xdg.UserDirs.Documents, xdg.UserDirs.Download} {
		isNew := !slices.ContainsFunc(places, func(place Entry) bool { return place.Path == filepath.Clean(path) })
		if isNew && site.IsFolder(path) {
			places = append(places, Entry{filepath.Base(path), path, true})
		}
	}
	return append(places, Entry{"Computer", filepath.VolumeName(home) + string(filepath.Separator), true})
}
