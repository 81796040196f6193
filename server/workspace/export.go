package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/export"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

// Export makes one HTML file of a page and the files that it may read. The page need not be open.
func (w *Workspace) Export(path string) (export.Result, error) {
	state, err := w.StateOf(path)
	if err != nil {
		return export.Result{}, err
	}
	return w.withFilesInside(path, state.Text, state.Encoding)
}

// withFilesInside exports a text as the page at path.
func (w *Workspace) withFilesInside(path string, text []byte, encoding markup.Encoding) (_ export.Result, err error) {
	page, source := w.Sites.Place(path), export.Source{Text: text, Charset: encoding.Name()}
	if f := w.File(path); f != nil {
		page = f.File
		for _, loaded := range f.loaded.Paths(nil) {
			address, _ := url.PathUnescape(w.Sites.URLPath(loaded)) // we have escaped it
			source.Loaded = append(source.Loaded, address)
		}
	}
	if source.Address, err = url.Parse(w.URLOf(page.Anchor, path)); err != nil {
		return export.Result{}, err
	}
	source.Read = func(urlPath string) ([]byte, error) { return w.readFor(page.Anchor, urlPath) }
	source.MayReadOthers = func(urlPaths []string) bool { return w.mayReadOthers(page.Anchor, path, urlPaths) }
	return export.Page(source)
}

// mayReadOthers reports whether a page may read a file other than itself, its exports and those at some addresses.
// It says yes where there is too much to look through.
func (w *Workspace) mayReadOthers(anchor, page string, urlPaths []string) bool {
	const mostEntries = 20_000
	known := map[string]bool{page: true}
	for _, urlPath := range urlPaths {
		if path, err := w.ReachFor(anchor, urlPath); err == nil {
			known[path] = true
		}
	}
	reach := w.Sites.ReachOf(anchor)
	top := reach
	if !site.IsFolder(top) {
		top = filepath.Dir(page)
	}
	looked, found := 0, false
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // it has no error of its own
		switch looked++; {
		case err != nil || path == top:
		case entry.Name()[0] == '.':
			if entry.IsDir() {
				return fs.SkipDir
			}
		case looked > mostEntries || entry.Type().IsRegular() && !known[path] && !export.IsNameFor(page, path) && w.Sites.Reaches(reach, path):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// StateOf returns what a page's file says, whether or not it is open.
func (w *Workspace) StateOf(path string) (document.State, error) {
	if f := w.File(path); f != nil {
		return f.Document.Current()
	}
	if _, err := w.Sites.Document(path); err != nil {
		return document.State{}, err
	}
	return document.ReadFile(path)
}

// readFor returns what a page of the anchor gets for the decoded path of an address.
func (w *Workspace) readFor(anchor, urlPath string) ([]byte, error) {
	path, err := w.ReachFor(anchor, urlPath)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	} else if info.Size() > markup.MaxSize {
		return nil, fmt.Errorf("it is larger than %d MiB", markup.MaxSize>>20)
	}
	opened, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, markup.MaxSize))
}

// ReachFor returns the file that a page of the anchor gets for the decoded path of an address.
func (w *Workspace) ReachFor(anchor, urlPath string) (string, error) {
	if name, isUpload := strings.CutPrefix(urlPath, "/_/uploads/"); isUpload {
		uploads := filepath.Join(w.Sites.Pages(), "uploads")
		if local, err := filepath.Localize(name); err == nil && w.Sites.Servable(filepath.Join(uploads, local)) == nil {
			return w.Sites.Reach(uploads, filepath.Join(uploads, local))
		}
	}
	if strings.HasPrefix(urlPath, "/_/") {
		return "", errors.New("it is a part of the app")
	}
	if strings.HasSuffix(urlPath, "/") {
		urlPath += "index.html"
	}
	located, err := w.Sites.LocateFor(anchor, urlPath)
	if err != nil {
		return "", err
	}
	path, err := w.Sites.Reach(w.Sites.ReachOf(anchor), located)
	if errors.Is(err, site.ErrOutOfReach) {
		err = w.OutOfReach(anchor, located)
	}
	return path, err
}

// exportBeside writes a page's export next to it, under a name that is free.
func (w *Workspace) exportBeside(path string) (control.Result, error) {
	exported, err := w.Export(path)
	if err != nil {
		return control.Result{}, err
	}
	written, err := export.WriteIn(filepath.Dir(path), path, exported.HTML)
	if err != nil {
		return control.Result{}, err
	}
	result := said("Exported %s as %s, beside it. %s", filepath.Base(path), filepath.Base(written), exported.Summary())
	result.Written, result.LeftOut = written, exported.LeftOut
	return result, nil
}
