package server

import (
	"net/http"
	"path/filepath"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/compat"
	"htmlclay/server/control"
	"htmlclay/server/markup"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

// inertPolicy lets a version run nothing, load nothing and reach no origin's data.
const inertPolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline' data:; img-src data:; font-src data:; media-src data:; frame-ancestors 'self'"

func (s *Server) servePreview(c echo.Context, q fileQuery) error {
	if q.Version == 0 {
		return compat.ErrVersionNotFound
	}
	page, err := s.Preview(q.File, q.Version)
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Security-Policy", inertPolicy)
	return c.Blob(http.StatusOK, "text/html; charset=utf-8", page)
}

// writeVersion sends a version's own bytes.
func (s *Server) writeVersion(c echo.Context, path string, number int) error {
	if number == 0 {
		return compat.ErrVersionNotFound
	}
	raw, err := s.Content(path, number)
	if err != nil {
		return err
	}
	_, encoding := markup.Decode(raw)
	c.Response().Header().Set("Content-Security-Policy", inertPolicy)
	return c.Blob(http.StatusOK, "text/html; charset="+encoding.Name(), raw)
}

func (s *Server) versionNamed(path, name string) (int, error) {
	versions, err := s.Versions(path)
	if err != nil {
		return 0, err
	}
	// Echo leaves a parameter escaped when the client escaped more than it had to.
	return compat.NumberOf(versions, strings.ReplaceAll(name, "%2B", "+"))
}

func (s *Server) serveVersions(c echo.Context, f *workspace.File, _ site.Ticket) error {
	versions, err := s.Versions(f.Path)
	return reply(c, map[string]any{"ok": true, "name": filepath.Base(f.Path), "versions": compat.Named(versions)}, err)
}

func (s *Server) serveVersion(c echo.Context, f *workspace.File, _ site.Ticket) error {
	number, err := s.versionNamed(f.Path, c.Param("name"))
	if err != nil {
		return err
	}
	return s.writeVersion(c, f.Path, number)
}

func (s *Server) serveRestore(c echo.Context, f *workspace.File, _ site.Ticket) error {
	name := c.Param("name")
	number, err := s.versionNamed(f.Path, name)
	if err != nil {
		return err
	}
	if _, err := f.Document.Restore(number); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, control.Success("Restored "+name))
}
