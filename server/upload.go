package server

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/atomicfile"
	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

const (
	maxUpload     = 25 << 20
	maxUploadName = 40
	uploadsRoute  = "/_/uploads/"
)

var (
	// A browser would run these with the rights of the page's origin.
	activeTypes = strings.Fields(".html .htm .xhtml .htmlclay .js .mjs .cjs .xml .xht .xsl .xslt")
	oddInName   = regexp.MustCompile(`[^\pL\pN_-]+`)
)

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
	stem, extension := plainName(given)
	if slices.Contains(activeTypes, extension) {
		return echo.NewHTTPError(http.StatusUnsupportedMediaType, "files of type "+extension+" can't be uploaded; put it beside the page instead")
	}
	sum := sha256.Sum256(content)
	name := fmt.Sprintf("%s-%x%s", stem, sum[:16], extension)
	page, _ := plainName(filepath.Base(f.Path))
	folder := filepath.Join(s.uploadsFolder(), "assets-"+page)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	// The name holds a hash of the content, so a file that is there already is this one.
	if _, err := os.Lstat(filepath.Join(folder, name)); err != nil {
		if err := atomicfile.Write(filepath.Join(folder, name), content, 0o600); err != nil {
			return err
		}
	}
	address := url.URL{Path: uploadsRoute + filepath.Base(folder) + "/" + name}
	return c.JSON(http.StatusOK, struct {
		control.Outcome
		Uploads []upload `json:"uploads"`
	}{control.Success("Uploaded"), []upload{{Name: name, URL: address.EscapedPath(), Bytes: len(content)}}})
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

// plainName reduces a client's file name to a stem and extension that are safe on any disk.
func plainName(name string) (stem, extension string) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	plain := func(part string, limit int) string {
		runes := []rune(strings.Trim(oddInName.ReplaceAllString(part, "-"), "-"))
		return string(runes[:min(len(runes), limit)])
	}
	if extension = strings.ToLower(plain(path.Ext(name), 10)); extension != "" {
		extension = "." + extension
	}
	if stem = plain(strings.TrimSuffix(name, path.Ext(name)), maxUploadName); stem == "" {
		stem = "file"
	}
	return stem, extension
}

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
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".svg" {
		header.Set("Content-Disposition", "attachment")
	}
	if extension != ".pdf" { // Chromium's viewer doesn't work in a sandbox.
		header.Set("Content-Security-Policy", "sandbox")
	}
	http.ServeContent(c.Response(), c.Request(), info.Name(), info.ModTime(), opened)
	return nil
}
