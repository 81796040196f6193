package workspace

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"htmlclay/server/control"
	"htmlclay/server/site"
)

// A folder's pages are listed again when a view asks this long after the last time.
const listingLasts = 2 * time.Second

// listings remembers the pages of the opened folders, since views ask for the status many times a second.
type listings struct {
	mu      sync.Mutex
	folders []control.Folder
	at      time.Time
}

func (l *listings) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.at = time.Time{}
}

func (w *Workspace) folders() []control.Folder {
	l := &w.listings
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.at) < listingLasts {
		return l.folders
	}
	l.folders, l.at = []control.Folder{}, time.Now()
	for _, path := range w.Sites.Folders() {
		folder := control.Folder{Path: path, Pages: []control.Page{}}
		names, more := site.Pages(path)
		anchor := w.Sites.ReachOf(path)
		for _, name := range names {
			folder.Pages = append(folder.Pages, control.Page{Name: name, URL: w.URLOf(anchor, filepath.Join(path, name))})
		}
		folder.HasMore = more
		l.folders = append(l.folders, folder)
	}
	return l.folders
}

func (w *Workspace) openFolder(path string) (control.Result, error) {
	folder, err := w.Sites.FolderOfPages(path)
	if err != nil {
		return control.Result{}, err
	}
	defer w.changed.Raise()
	defer w.listings.forget()
	w.keepTrackOf(folder)
	message := fmt.Sprintf("Opened %s. The home page lists its pages.", filepath.Base(folder))
	address := w.HomeURL() + "?" + url.Values{"folder": {folder}}.Encode()
	return control.Result{Message: message, URL: address}, w.Sites.OpenFolder(folder)
}

// closePath closes an opened folder with the pages that depend on it, or else a file.
func (w *Workspace) closePath(path string) error {
	dependent, err := w.Sites.CloseFolder(path)
	if errors.Is(err, site.ErrNotAnOpenFolder) {
		return w.close(path)
	}
	defer w.changed.Raise()
	w.listings.forget()
	for _, file := range dependent {
		err = errors.Join(err, w.close(file.Path))
	}
	return err
}
