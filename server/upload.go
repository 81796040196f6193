package server

import (
	"errors"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

const (
	maxUpload    = 25 << 20
	uploadsRoute = "/_/uploads/"
)

// A browser would run these with the rights of the page's origin.
var activeTypes = strings.Fields(".html .htm .xhtml .htmlclay .js .mjs .cjs .xml .xht .xsl .xslt")

type upload struct {
	Name  string `json:"name"`
	URL   string `json:"url"`
	Bytes int    `json:"bytes"`
}

func (s *Server) uploadsFolder() string { return filepath.Join(s.Sites.Pages(), "uploads") }

func (s *Server) serveUpload(c echo.Context, f *workspace.File, _ site.Ticket) error {
	given, content, err := uploadedFile(c)
	if err != nil {
		return err
	}
	if _, extension := workspace.PlainName(given); slices.Contains(activeTypes, extension) {
		return echo.NewHTTPError(http.StatusUnsupportedMediaType, "files of type "+extension+" can't be uploaded; put it beside the page instead")
	}
	address, err := f.Upload(given, content)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		control.Outcome
		Uploads []upload `json:"uploads"`
	}{control.Success("Uploaded"), []upload{{Name: path.Base(address.Path), URL: address.EscapedPath(), Bytes: len(content)}}})
}

func uploadedFile(c echo.Context) (name string, content []byte, err error) {
	missing := echo.NewHTTPError(http.StatusBadRequest, `send a multipart form with one part named "file" that is not empty`)
	tooLarge := echo.NewHTTPError(http.StatusRequestEntityTooLarge, "the file is larger than 25 MiB; put it beside the page instead")
	c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxUpload+1<<20)
	form, err := c.Request().MultipartReader()
	for err == nil {
		part, partErr := form.NextPart()
		if err = partErr; err != nil || part.FormName() != "file" {
			continue
		}
		if content, err = io.ReadAll(io.LimitReader(part, maxUpload+1)); len(content) > maxUpload {
			return "", nil, tooLarge
		}
		if err == nil && len(content) > 0 {
			return part.FileName(), content, nil
		}
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return "", nil, tooLarge
	}
	return "", nil, missing
}

// serveUploaded serves what older releases stored, for all pages, in one folder.
func (s *Server) serveUploaded(c echo.Context) error {
	name, err := filepath.Localize(strings.TrimPrefix(c.Request().URL.Path, uploadsRoute))
	if err != nil {
		return echo.ErrNotFound
	}
	file := filepath.Join(s.uploadsFolder(), name)
	if s.Sites.Servable(file) != nil {
		return echo.ErrNotFound
	}
	opened, info, err := openBelow(s.uploadsFolder(), file)
	if err != nil {
		return echo.ErrNotFound
	}
	defer opened.Close()
	header := c.Response().Header()
	header.Set("Cache-Control", "private, max-age=31536000, immutable")
	disarm(header, name)
	http.ServeContent(c.Response(), c.Request(), info.Name(), info.ModTime(), opened)
	return nil
}

// disarm keeps an upload that is opened in a tab from running scripts on the page's origin.
func disarm(header http.Header, name string) {
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".svg" {
		header.Set("Content-Disposition", "attachment")
	}
	if extension != ".pdf" { // Chromium's viewer doesn't work in a sandbox.
		header.Set("Content-Security-Policy", "sandbox")
	}
}
