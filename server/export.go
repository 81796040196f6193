package server

import (
	"mime"
	"net/http"

	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/export"
	"htmlclay/server/site"
	"htmlclay/server/workspace"
)

func (s *Server) serveOwnExport(c echo.Context, f *workspace.File, _ site.Ticket) error {
	if anchorOf(c.Request()) != f.Anchor { // The hostname that it has left may read nothing of its new folder.
		return echo.NewHTTPError(http.StatusForbidden, "the page has moved; reload it, and export again")
	}
	return s.serveExport(c, f.Path)
}

// serveExport sends an export as a download or, with ?report, as JSON that also says what is in it.
func (s *Server) serveExport(c echo.Context, path string) error {
	exported, err := s.Export(path)
	if err != nil {
		return badRequest("can't export " + path + ": " + err.Error())
	}
	name := export.Name(path)
	if c.QueryParams().Has("report") {
		return c.JSON(http.StatusOK, control.Exported{Name: name, HTML: exported.HTML, Summary: exported.Summary(), Report: exported.Report})
	}
	c.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	c.Response().Header().Set("Content-Security-Policy", "sandbox")
	return c.Blob(http.StatusOK, "text/html; charset=utf-8", exported.HTML)
}
