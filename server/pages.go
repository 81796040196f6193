package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"htmlclay/assets/pages"
	"htmlclay/server/document"
	"htmlclay/server/markup"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

// servePath answers for everything outside /_/: documents, the files around them, and folders.
func (s *Server) servePath(c echo.Context) error {
	r, anchor := c.Request(), anchorOf(c.Request())
	path, err := s.Sites.LocateFor(anchor, r.URL.Path)
	if f := s.movedFrom(r, path); f != nil {
		return s.redirectTo(c, f)
	}
	if err != nil {
		return s.noticeNotFound(c)
	}
	if index := filepath.Join(path, "index.html"); strings.HasSuffix(r.URL.Path, "/") && s.Sites.MayLoad(anchor, index) && isFile(index) {
		path = index
	}
	if path == s.Sites.Top(anchor) || path == anchor && s.File(path) == nil {
		return s.noticeFolder(c, anchor)
	}
	// An open file is served from memory while it is missing, so that a reload keeps the page.
	if f := s.File(path); f != nil && f.Anchor == anchor {
		return s.serveOpenFile(c, f)
	}
	if isNavigation(r) && isPage(r) && site.IsDocument(path) {
		if f := s.openByLink(path); f != nil && f.Anchor != anchor {
			return s.redirectTo(c, f)
		}
	}
	reached, err := s.Sites.Reach(s.Sites.ReachOf(anchor), path)
	switch {
	case errors.Is(err, site.ErrOutOfReach):
		return s.refuseRead(c, path)
	case err != nil:
		return s.noticeNotFound(c)
	}
	if f := s.File(reached); f != nil && f.Anchor == anchor {
		return s.serveOpenFile(c, f)
	}
	return s.serveReadOnly(c, anchor, reached)
}

// movedFrom returns the open file that a tab asks for by an address which it has left, or nil.
func (s *Server) movedFrom(r *http.Request, path string) *workspace.File {
	if !isNavigation(r) || s.File(path) != nil {
		return nil
	}
	for _, f := range s.Sites.ServedAt(r.URL.Path) {
		// A relative link can't lead into home or out of it, but by this.
		if f.Anchor != anchorOf(r) && (f.IsAt(anchorOf(r)) || path != "" && !isFile(path)) {
			return s.File(f.Path)
		}
	}
	if !site.IsDocument(path) {
		return nil
	}
	return s.File(s.MovedTo(path))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isNavigation is true of a tab that loads a page, and of a local program.
func isNavigation(r *http.Request) bool {
	destination := r.Header.Get("Sec-Fetch-Dest")
	return destination == "document" || destination == ""
}

// openByLink returns the open file that a link leads to, and opens one in a trusted or opened folder. Else nil.
func (s *Server) openByLink(path string) *workspace.File {
	path = workspace.Resolved(path)
	if f := s.File(path); f != nil {
		return f
	}
	if !s.Sites.OpensByLink(path) {
		return nil
	}
	f, err := s.Open(path, true)
	if err != nil {
		return nil
	}
	return f
}

func (s *Server) redirectTo(c echo.Context, f *workspace.File) error {
	target, err := url.Parse(s.URLOf(f.Anchor, f.Path))
	if err != nil {
		return err
	}
	target.RawQuery = c.Request().URL.RawQuery
	if slug := s.Sites.Slug(anchorOf(c.Request())); c.Request().Header.Get("Sec-Fetch-Dest") == "document" && target.Host != c.Request().Host && slices.Contains(f.Hosts, slug) {
		return c.Redirect(http.StatusFound, carryURL("", target.String()))
	}
	return c.Redirect(http.StatusFound, target.String())
}

func (s *Server) serveOpenFile(c echo.Context, f *workspace.File) error {
	state, err := f.Document.Current()
	if err != nil {
		return s.noticeUnreadable(c, f.Path, err)
	}
	if !isNavigation(c.Request()) {
		return writePage(c, state.Encoding, markup.Strip(state.Text))
	}
	if stop := s.nextStop(c, f); stop != "" {
		return c.Redirect(http.StatusFound, stop)
	}
	c.Response().Header().Set("Server-Timing", f.Identity) // see storageKey in the runtime
	c.SetCookie(&http.Cookie{Name: "isAdminOfCurrentResource", Value: "true", Path: "/", SameSite: http.SameSiteLaxMode})
	page, runtime := state.Text, markup.RuntimeOf(state.Text)
	if runtime == markup.OurRuntime {
		page = markup.NumberFields(page)
	}
	scripts := s.firstScripts(c.Request(), page, runtime)
	return writePage(c, state.Encoding, markup.Prepare(page, f.Token(state.Etag), state.Etag, scripts...)...)
}

// writePage sends UTF-8 parts in the file's own encoding.
func writePage(c echo.Context, encoding markup.Encoding, parts ...[]byte) error {
	c.Response().Header().Set("Content-Type", "text/html; charset="+encoding.Name())
	if encoding.Name() != "utf-8" {
		parts = [][]byte{encoding.Encode(bytes.Join(parts, nil))}
	}
	_, err := new(net.Buffers(parts)).WriteTo(c.Response())
	return err
}

func (s *Server) serveReadOnly(c echo.Context, anchor, path string) error {
	root := s.Sites.ReachOf(anchor)
	if s.Sites.IsLoose(root) {
		root = filepath.Dir(root)
	}
	opened, info, err := openBelow(root, path)
	if err != nil {
		return s.noticeNotFound(c)
	}
	defer opened.Close()
	if !site.IsDocument(path) {
		c.Response().Header().Set("Cache-Control", "no-cache")
		leaveCharsetOpen(c.Response().Header(), opened)
		if site.UploadIn(path) != "" {
			disarm(c.Response().Header(), path)
		}
		if c.Request().Header.Get("Service-Worker") == "script" && site.UploadIn(path) == "" && strings.HasSuffix(strings.ToLower(path), "js") {
			return serveWorker(c, opened)
		}
		// Last-Modified counts whole seconds, so by itself it would hide a second write in one.
		c.Response().Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
		http.ServeContent(c.Response(), c.Request(), info.Name(), info.ModTime(), opened)
		return nil
	}
	state, err := document.Read(opened)
	if err != nil {
		return s.noticeUnreadable(c, path, err)
	}
	text := markup.Strip(state.Text)
	if isNavigation(c.Request()) && isPage(c.Request()) {
		text = markup.WithBanner(text, pages.Banner(path, s.OpenURL(path)))
	}
	return writePage(c, state.Encoding, text)
}

// leaveCharsetOpen has the browser work out the encoding of a style sheet or script that is not UTF-8.
func leaveCharsetOpen(header http.Header, file *os.File) {
	mediaType := map[string]string{".css": "text/css", ".js": "text/javascript"}[strings.ToLower(filepath.Ext(file.Name()))]
	if mediaType == "" {
		return
	}
	if content, _ := io.ReadAll(io.NewSectionReader(file, 0, markup.MaxSize)); !utf8.Valid(content) {
		header.Set("Content-Type", mediaType)
	}
}

// openBelow opens a plain file, even if a link has been slipped into its path since it was resolved.
func openBelow(root, path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	name, err := filepath.Rel(root, path)
	if err != nil {
		return nil, nil, err
	}
	opened, err := os.OpenInRoot(root, name)
	return opened, info, err
}
