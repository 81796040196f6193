package server

import (
	"log/slog"
	"net/http"
	"path/filepath"

	"github.com/labstack/echo/v4"

	"htmlclay/assets/pages"
	"htmlclay/server/site"
)

// The pages that stand where a document can't be shown.

func (s *Server) notice(w http.ResponseWriter, status int, notice pages.NoticeData) {
	notice.HomeURL = s.HomeURL()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if w.Header().Get("Cache-Control") == "" {
		w.Header().Set("Cache-Control", "no-store")
	}
	w.WriteHeader(status)
	if err := pages.Notice(w, notice); err != nil {
		slog.Debug("writing a notice", "error", err)
	}
}

func (s *Server) noticeRunning(w http.ResponseWriter) {
	s.notice(w, http.StatusOK, pages.NoticeData{
		Title: "htmlclay is running",
		Text:  "Each folder's pages have an address of their own. The home page lists the open files.",
	})
}

// noticeNothingOpen is the recovery page, which the wire commands recognise by its status and type.
func (s *Server) noticeNothingOpen(w http.ResponseWriter, r *http.Request, anchor string) {
	notice := pages.NoticeData{Title: "Nothing is open at this address", Text: "Open the file again to use this page."}
	if path, err := s.Sites.Locate(anchor, r.URL.Path); err == nil && anchor != "" && site.IsDocument(path) {
		notice.Title, notice.Command = filepath.Base(path)+" is not open", pages.OpenCommand(path)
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
	s.notice(c.Response(), http.StatusNotFound, pages.NoticeData{
		Title: "There is no such page",
		Text:  "The file may have been moved or renamed. Folders and hidden files are never served.",
	})
	return nil
}

func (s *Server) noticeUnreadable(c echo.Context, path string, err error) error {
	status, msg := statusOf(err)
	s.notice(c.Response(), status, pages.NoticeData{Title: filepath.Base(path) + " can't be shown", Text: msg})
	return nil
}

// refuseRead answers alike whether or not the file exists.
func (s *Server) refuseRead(c echo.Context, path string) error {
	letFetchEnd(c)
	why := s.OutOfReach(anchorOf(c.Request()), path)
	c.Response().Header().Set("X-HTMLClay-Error", "read-access-required")
	if c.Request().Header.Get("Sec-Fetch-Dest") != "document" {
		c.Response().Header().Set("Content-Type", "application/problem+json")
		return c.JSON(http.StatusForbidden, map[string]any{"title": "read-access-required", "status": http.StatusForbidden, "detail": why})
	}
	notice := pages.NoticeData{Title: "That file is outside this folder", Text: why}
	if site.IsDocument(path) {
		notice.Command = pages.OpenCommand(path)
	}
	s.notice(c.Response(), http.StatusForbidden, notice)
	return nil
}
