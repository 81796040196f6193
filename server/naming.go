package server

import (
	"cmp"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

// How a request names its document: by a token, or by the address of its page.

var errInvalidToken = echo.NewHTTPError(http.StatusUnauthorized, "invalid token")

type ticketHandler func(c echo.Context, f *workspace.File, ticket site.Ticket) error

func (s *Server) withTicket(next ticketHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		f, ticket := s.redeem(c.Request(), c.Param("token"))
		if f == nil {
			return errInvalidToken
		}
		return next(c, f, ticket)
	}
}

// redeem returns the file that a token is for, or nil.
func (s *Server) redeem(r *http.Request, token string) (*workspace.File, site.Ticket) {
	ticket, valid := s.Sites.Redeem(anchorOf(r), token)
	if !valid {
		return nil, ticket
	}
	if f := s.File(ticket.Path); f != nil && f.Gave(ticket) {
		return f, ticket
	}
	return nil, ticket
}

// pageURL is the address that a page gives as its own.
func pageURL(r *http.Request) string {
	query := r.URL.Query()
	return cmp.Or(r.Header.Get("Document-URL"), r.Header.Get("Page-URL"), query.Get("document-url"), query.Get("page-url"))
}

// pathAt returns the resolved path that an address on the request's own origin names or used to, or "".
func (s *Server) pathAt(r *http.Request, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || !strings.EqualFold(parsed.Host, r.Host) {
		return ""
	}
	path, err := s.Sites.Locate(anchorOf(r), parsed.Path)
	if err != nil {
		return ""
	}
	return s.MovedTo(workspace.Resolved(path))
}

// fileHere returns the file at path if it is open on the request's hostname, or nil.
func (s *Server) fileHere(r *http.Request, path string) *workspace.File {
	if !filepath.IsAbs(path) {
		return nil
	}
	if f := s.File(workspace.Resolved(path)); f != nil && f.IsAt(anchorOf(r)) {
		return f
	}
	return nil
}

// speaksForAnother reports whether the request's token or Referer names another document than path.
func (s *Server) speaksForAnother(r *http.Request, path string) bool {
	token := cmp.Or(r.Header.Get("Save-Token"), r.URL.Query().Get("token"))
	if ticket, valid := s.Sites.Redeem(anchorOf(r), token); valid && ticket.Path != path {
		return true
	}
	referer := s.pathAt(r, r.Referer())
	return site.IsDocument(referer) && referer != path
}
