package server

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/markup"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

var (
	versionNames       = regexp.MustCompile(`^\d{4}(-\d\d){5}-\d{3}[-+]\d{4}(-\d+)?\.html$`)
	errVersionNotFound = echo.NewHTTPError(http.StatusNotFound, "version not found")
)

// writeVersion sends a version as a page that can run nothing and reach no origin's data.
func (s *Server) writeVersion(c echo.Context, path string, number int) error {
	if number == 0 {
		return errVersionNotFound
	}
	raw, err := s.Content(path, number)
	if err != nil {
		return err
	}
	_, encoding := markup.Decode(raw)
	c.Response().Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'")
	return c.Blob(http.StatusOK, "text/html; charset="+encoding.Name(), raw)
}

type namedVersion struct {
	Name string `json:"name"`
	Time string `json:"time"`
	Seq  int    `json:"seq"`
	Size int    `json:"size"`
}

// namedVersions is history as HTML Clay's pages know it: each version is named by its time.
func (s *Server) namedVersions(path string) ([]namedVersion, error) {
	versions, err := s.Versions(path)
	named := make([]namedVersion, len(versions))
	for i, v := range versions {
		name := strings.Replace(v.Time.Local().Format("2006-01-02-15-04-05.000-0700"), ".", "-", 1)
		if i+1 < len(versions) && versions[i+1].Time.UnixMilli() == v.Time.UnixMilli() {
			name += fmt.Sprintf("-%d", v.Number)
		}
		named[i] = namedVersion{Name: name + ".html", Time: v.Time.UTC().Format("2006-01-02T15:04:05.000Z"), Seq: v.Number, Size: v.Size}
	}
	return named, err
}

func (s *Server) versionNamed(path, name string) (int, error) {
	// Echo leaves a parameter escaped when the client escaped more than it had to.
	if name = strings.ReplaceAll(name, "%2B", "+"); !versionNames.MatchString(name) {
		return 0, badRequest("invalid version name")
	}
	versions, err := s.namedVersions(path)
	if err != nil {
		return 0, err
	}
	for _, version := range versions {
		if version.Name == name {
			return version.Seq, nil
		}
	}
	return 0, errVersionNotFound
}

func (s *Server) serveVersions(c echo.Context, f *workspace.File, _ site.Ticket) error {
	versions, err := s.namedVersions(f.Path)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"ok": true, "name": filepath.Base(f.Path), "versions": versions})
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
	if err := f.Document.Restore(number); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, control.Success("Restored "+name))
}
