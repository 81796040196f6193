package server

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
	"htmlclay/server/site"
)

var (
	versionNames       = regexp.MustCompile(`^\d{4}(-\d\d){5}-\d{3}[-+]\d{4}(-\d+)?\.html$`)
	errVersionNotFound = echo.NewHTTPError(http.StatusNotFound, "version not found")
)

// versions lists a file's history, newest first. The file need be neither open nor there.
func (s *Server) versions(path string) ([]control.Version, error) {
	if f := s.file(path); f != nil {
		// With a full disk, the versions that were stored are still worth listing.
		_ = f.document.Baseline()
	}
	list := []control.Version{}
	for v, err := range s.store.Versions(path) {
		if err != nil {
			return nil, err
		}
		if !v.Hidden {
			list = append(list, control.Version{Number: v.Number, Time: v.Time, Size: v.Size, Who: v.Who, Command: v.Command, Request: v.Request, Text: v.Text})
		}
	}
	if len(list) == 0 {
		return nil, echo.NewHTTPError(http.StatusNotFound, path+" has no history; it begins when the file is first opened")
	}
	return list, nil
}

// content returns a version's bytes. Version 0 is the file as it is now, which is nothing if it is gone.
func (s *Server) content(path string, number int) ([]byte, error) {
	if number != 0 {
		raw, err := s.store.Read(path, number)
		if errors.Is(err, history.ErrNoVersion) {
			err = echo.NewHTTPError(http.StatusNotFound, fmt.Sprintf("%s has no version %d; `htmlclay history` lists them", path, number))
		}
		return raw, err
	}
	opened, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer opened.Close()
	state, err := document.Read(opened)
	return state.Raw, err
}

// diff compares two versions. A negative from means the version before to.
func (s *Server) diff(path string, from, to int) ([]merge.Span, error) {
	versions, err := s.versions(path)
	if err != nil {
		return nil, err
	}
	after, err := s.content(path, to)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		if from < 0 && (version.Number < to || to == 0) {
			from = version.Number
		}
	}
	var before []byte
	if from >= 0 {
		if before, err = s.content(path, from); err != nil {
			return nil, err
		}
	}
	beforeText, _ := markup.Decode(before)
	afterText, _ := markup.Decode(after)
	return merge.Diff(beforeText, afterText), nil
}

// writeVersion sends a version as a page that can run nothing and reach no origin's data.
func (s *Server) writeVersion(c echo.Context, path string, number int) error {
	if number == 0 {
		return errVersionNotFound
	}
	raw, err := s.content(path, number)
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
	versions, err := s.versions(path)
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

func (s *Server) serveVersions(c echo.Context, f *openFile, _ site.Ticket) error {
	versions, err := s.namedVersions(f.Path)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"ok": true, "name": filepath.Base(f.Path), "versions": versions})
}

func (s *Server) serveVersion(c echo.Context, f *openFile, _ site.Ticket) error {
	number, err := s.versionNamed(f.Path, c.Param("name"))
	if err != nil {
		return err
	}
	return s.writeVersion(c, f.Path, number)
}

func (s *Server) serveRestore(c echo.Context, f *openFile, _ site.Ticket) error {
	name := c.Param("name")
	number, err := s.versionNamed(f.Path, name)
	if err != nil {
		return err
	}
	if err := f.document.Restore(number); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, success("Restored "+name))
}
