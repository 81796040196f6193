package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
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
	source.Has = w.finderFor(page.Anchor)
	source.MayReadOthers = func(urlPaths []string) bool { return w.mayReadOthers(page.Anchor, path, urlPaths) }
	return export.Page(source)
}

// finderFor returns a test of whether a page of the anchor gets a file for the decoded path of an address.
// Large data has many texts that only look like one, so it first looks whether there is anything of that name.
func (w *Workspace) finderFor(anchor string) func(urlPath string) bool {
	roots := slices.Compact([]string{w.Sites.Top(anchor), anchor, cmp.Or(w.Sites.ReachOf(anchor), anchor)})
	return func(urlPath string) bool {
		isThere := func(root string) bool {
			_, err := os.Lstat(filepath.Join(root, urlPath))
			return err == nil
		}
		if !strings.HasPrefix(urlPath, "/_/") && site.UploadIn(urlPath) == "" && !slices.ContainsFunc(roots, isThere) {
			return false
		}
		path, err := w.ReachFor(anchor, urlPath)
		return err == nil && !site.IsFolder(path)
	}
}

// mayReadOthers reports whether a page may read a file other than itself, its exports and those at some addresses.
func (w *Workspace) mayReadOthers(anchor, page string, urlPaths []string) bool {
	known := map[string]bool{page: true}
	for _, urlPath := range urlPaths {
		if path, err := w.ReachFor(anchor, urlPath); err == nil {
			known[path] = true
		}
	}
	reach, uploads := w.Sites.ReachOf(anchor), w.sharedUploads()
	top := reach
	if !site.IsFolder(top) {
		top = filepath.Dir(page)
	}
	isOther := func(reach string) func(string) bool {
		return func(path string) bool {
			if known[path] || !w.Sites.Reaches(reach, path) {
				return false
			}
			_, err := w.Sites.Reach(reach, path) // It may be a link that leads out.
			return err == nil && !export.IsEarlier(page, path)
		}
	}
	return mayHold(top, isOther(reach)) || mayHold(uploads, isOther(uploads))
}

// mayHold reports whether a file or a link below a folder passes a test. Hidden ones don't count.
// It says yes where it can't look, or there is too much to look through.
func mayHold(folder string, passes func(path string) bool) bool {
	const mostEntries = 20_000
	looked, found := 0, false
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // it has no error of its own
		switch looked++; {
		case errors.Is(err, fs.ErrNotExist) || err == nil && path == folder:
		case err == nil && entry.Name()[0] == '.':
			if entry.IsDir() {
				return fs.SkipDir
			}
		case err != nil || looked > mostEntries || !entry.IsDir() && passes(path):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// sharedUploads is the folder behind /_/uploads/, which every page may read.
func (w *Workspace) sharedUploads() string {
	return Resolved(filepath.Join(w.Sites.Pages(), "uploads"))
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
		uploads := w.sharedUploads()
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
