package server

import (
	"cmp"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/assets/pages"
	"htmlclay/server/site"
)

// The pages that stand where a document can't be shown.

func (s *Server) notice(w http.ResponseWriter, status int, notice pages.NoticeData) {
	notice.HomeURL = s.HomeURL()
	writeNotice(w, status, notice)
}

func writeNotice(w http.ResponseWriter, status int, notice pages.NoticeData) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if w.Header().Get("Cache-Control") == "" {
		w.Header().Set("Cache-Control", "no-store")
	}
	w.WriteHeader(status)
	if err := pages.Notice(w, notice); err != nil {
		slog.Debug("writing a notice", "error", err)
	}
}

// wantsPage is true of a tab that will show the answer. Browsers send Sec-Fetch-Dest only to hosts that they trust.
func wantsPage(r *http.Request) bool {
	destination := r.Header.Get("Sec-Fetch-Dest")
	return destination == "document" || destination == "" && strings.HasPrefix(r.Header.Get("Accept"), "text/html")
}

// homeOf is the home page's address, for a request whose Host is ours.
func homeOf(r *http.Request) string {
	_, port, _ := net.SplitHostPort(r.Host)
	return "http://localhost:" + port + "/"
}

// offerToOpen leads to the page that opens the document at path. It doesn't tell whether there is one.
func (s *Server) offerToOpen(notice pages.NoticeData, path string) pages.NoticeData {
	if site.IsDocument(path) {
		notice.Command = pages.OpenCommand(path)
		notice.Next = &pages.Link{Label: "Open " + filepath.Base(path) + "…", URL: s.OpenURL(path)}
	}
	return notice
}

func (s *Server) noticeRunning(w http.ResponseWriter, r *http.Request) {
	notice := pages.NoticeData{
		Title: "htmlclay is running",
		Text:  "Each folder's pages have an address of their own, and this is none of them. The home page lists your files.",
	}
	if path, err := s.Sites.Locate(s.Sites.Home, r.URL.Path); err == nil && wantsPage(r) {
		notice = s.offerToOpen(notice, path)
	}
	s.notice(w, http.StatusOK, notice)
}

// noticeNothingOpen is the recovery page, which the wire commands recognise by its status and type.
func (s *Server) noticeNothingOpen(w http.ResponseWriter, r *http.Request, anchor string) {
	notice := pages.NoticeData{
		Title: "Nothing is open at this address",
		Text:  "htmlclay serves a page only while you have it open, so that a link alone can't reach your files.",
	}
	if path, err := s.Sites.Locate(cmp.Or(anchor, s.Sites.Home), r.URL.Path); err == nil && (anchor != "" || wantsPage(r)) && site.IsDocument(path) {
		notice.Title = filepath.Base(path) + " is not open"
		notice = s.offerToOpen(notice, path)
	}
	s.notice(w, http.StatusNotFound, notice)
}

func (s *Server) noticeFolder(c echo.Context, anchor string) error {
	notice := pages.NoticeData{Title: "Pages in " + filepath.Base(anchor), Text: "These files are open at this address. Folders are not listed."}
	for _, f := range s.Files() {
		if f.Anchor == anchor {
			notice.Links = append(notice.Links, pages.Link{Label: s.Sites.Relative(f.Path), URL: s.Sites.URLPath(f.Path)})
		}
	}
	if len(notice.Links) == 0 {
		notice.Text = "No file is open here. Add the path of a .htmlclay file in this folder to the address."
	}
	status := http.StatusNotFound
	if c.Request().URL.Path == "/" {
		status = http.StatusOK
	}
	s.notice(c.Response(), status, notice)
	return nil
}

// letFetchEnd lets the tab learn of a failed fetch(). Chrome reports none under no-store until the page reads its body.
func letFetchEnd(c echo.Context) {
	if c.Request().Header.Get("Sec-Fetch-Dest") == "empty" {
		c.Response().Header().Set("Cache-Control", "no-cache")
	}
}

func (s *Server) noticeNotFound(c echo.Context) error {
	letFetchEnd(c)
	if wanted := c.Request().Header.Get("Sec-Fetch-Dest"); wanted == "script" || wanted == "style" {
		// Otherwise the browser blames the type of our notice, and not the missing file.
		c.Response().Header().Del("X-Content-Type-Options")
		return c.NoContent(http.StatusNotFound)
	}
	notice := pages.NoticeData{
		Title: "There is no such page",
		Text:  "The file may have been moved, renamed or deleted. A link never leads to a folder or a hidden file.",
	}
	if path, err := s.Sites.Locate(anchorOf(c.Request()), c.Request().URL.Path); err == nil && site.IsDocument(path) {
		notice.Next = &pages.Link{Label: "Look for " + filepath.Base(path) + "…", URL: s.OpenURL(path)}
	}
	s.notice(c.Response(), http.StatusNotFound, notice)
	return nil
}

func (s *Server) noticeUnreadable(c echo.Context, path string, err error) error {
	status, msg := statusOf(err)
	s.notice(c.Response(), status, pages.NoticeData{
		Title: filepath.Base(path) + " can't be shown", Text: msg,
		Next: &pages.Link{Label: "See its history", URL: s.HistoryURL(path)},
	})
	return nil
}

// refuseRead answers alike whether or not the file exists.
func (s *Server) refuseRead(c echo.Context, path string) error {
	letFetchEnd(c)
	refusal := s.OutOfReach(anchorOf(c.Request()), path)
	c.Response().Header().Set("X-HTMLClay-Error", "read-access-required")
	if shown := c.Request().Header.Get("Sec-Fetch-Dest"); shown != "document" && shown != "iframe" {
		c.Response().Header().Set("Content-Type", "application/problem+json")
		return c.JSON(http.StatusForbidden, map[string]any{"title": "read-access-required", "status": http.StatusForbidden, "detail": refusal.Why})
	}
	notice := pages.NoticeData{Title: "This page may not load that file", Text: refusal.Why, Next: refusal.Remedy}
	if site.IsDocument(path) {
		notice.Title = filepath.Base(path) + " is not open"
		notice.Text = "The link leads out of its page's folder. Such a link works once you have opened the page that it leads to."
	}
	s.notice(c.Response(), http.StatusForbidden, s.offerToOpen(notice, path))
	return nil
}
