package server

import (
	"encoding/json"
	"net/http"
	"path/filepath"

	"github.com/labstack/echo/v4"

	"htmlclay/assets"
	"htmlclay/assets/pages"
	"htmlclay/server/control"
	"htmlclay/server/workspace"
)

// homeRoutes serves the app's own pages at localhost, an origin that no document shares.
func (s *Server) homeRoutes() http.Handler {
	e := newRouter()
	e.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			c.Response().Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
			c.Response().Header().Set("Cross-Origin-Opener-Policy", "same-origin")
			return next(c)
		}
	})
	e.FileFS("/", "home.html", pages.Static)
	e.FileFS("/history", "history.html", pages.Static)
	e.FileFS("/agent", "agent.html", pages.Static)
	e.FileFS("/open", "open.html", pages.Static)
	e.StaticFS("/static/", pages.Static)
	e.FileFS("/dist/icon.svg", "icon.svg", assets.Dist)
	e.GET("/dist/:name", func(c echo.Context) error { return s.script(c.Param("name"))(c) })
	e.GET("/_/proof", s.serveProof, onlyOwnSockets)
	e.GET("/api/status", s.streamStatus, onlyOwnSockets)
	e.GET("/api/timeline", aboutFile(s.streamTimeline), onlyOwnSockets)
	e.GET("/api/preview", aboutFile(s.servePreview), onlyOwnPages)
	e.GET("/api/browse", s.serveBrowse, onlyOwnPages)
	s.addAPI(e, onlyOwnPages)
	e.GET("/*", func(c echo.Context) error {
		c.Response().Header().Del("Content-Security-Policy")
		s.noticeRunning(c.Response(), c.Request())
		return nil
	})
	return e
}

// controlHandler serves the command line.
func (s *Server) controlHandler() http.Handler {
	e := newRouter()
	e.GET("/api/status", func(c echo.Context) error { return c.JSON(http.StatusOK, s.Status()) })
	s.addAPI(e)
	s.addAgentAPI(e)
	e.Match([]string{http.MethodGet, http.MethodPost}, "/api/data", withDataErrors(s.serveDataOfFile))
	return e
}

// addAPI adds the routes that the home page and the command line share.
func (s *Server) addAPI(e *echo.Echo, guard ...echo.MiddlewareFunc) {
	e.POST("/api/action", s.serveAction, guard...)
	e.GET("/api/history", aboutFile(func(c echo.Context, q fileQuery) error {
		versions, err := s.Versions(q.File)
		return reply(c, versions, err)
	}), guard...)
	e.GET("/api/diff", aboutFile(func(c echo.Context, q fileQuery) error {
		spans, err := s.Diff(q.File, q.From, q.To)
		return reply(c, spans, err)
	}), guard...)
	e.GET("/api/export", aboutFile(func(c echo.Context, q fileQuery) error { return s.serveExport(c, q.File) }), guard...)
	e.GET("/api/version", aboutFile(func(c echo.Context, q fileQuery) error {
		return s.writeVersion(c, q.File, q.Version)
	}), guard...)
}

type fileQuery struct {
	File    string `query:"file"`
	Version int    `query:"version"`
	From    int    `query:"from"`
	To      int    `query:"to"`
}

func aboutFile(next func(echo.Context, fileQuery) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		query := fileQuery{From: -1}
		if c.Bind(&query) != nil || !filepath.IsAbs(query.File) {
			return badRequest("give the file's whole path, and versions as numbers")
		}
		query.File = workspace.Resolved(query.File)
		return next(c, query)
	}
}

func reply(c echo.Context, body any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, body)
}

func (s *Server) serveAction(c echo.Context) error {
	var action control.Action
	if json.NewDecoder(http.MaxBytesReader(c.Response().Writer, c.Request().Body, 1<<20)).Decode(&action) != nil {
		return badRequest("invalid JSON")
	}
	if len(action.Command) > 0 && isPage(c.Request()) {
		return badRequest("a command of your own can only be set with `htmlclay agent use`")
	}
	result, err := s.Do(c.Request().Context(), action)
	if err != nil {
		return badRequest(err.Error())
	}
	return c.JSON(http.StatusOK, result)
}

func (s *Server) serveBrowse(c echo.Context) error {
	listing, err := s.Browse(c.QueryParam("folder"))
	if err != nil {
		return badRequest(err.Error())
	}
	return c.JSON(http.StatusOK, listing)
}
