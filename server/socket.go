package server

import (
	"context"
	"net/http"

	"htmlclay/server/site"
	"htmlclay/server/tabs"
	"htmlclay/server/workspace"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"
)

func (s *Server) serveSocket(c echo.Context) error {
	r := c.Request()
	find := func(token, address string) (*workspace.File, site.Ticket) {
		if token == "" {
			return s.fileHere(r, s.pathAt(r, address)), site.Ticket{}
		}
		return s.redeem(r, token)
	}
	return s.withSocket(c, func(ctx context.Context, conn *websocket.Conn) { tabs.Serve(ctx, conn, s.Workspace, find) })
}

// serveHasLeft tells the tab of a closed file whether that would now open on another hostname, out of reach of the tab's storage.
func (s *Server) serveHasLeft(c echo.Context) error {
	anchor := anchorOf(c.Request())
	path, err := s.Sites.Locate(anchor, c.QueryParam("page"))
	if err != nil || anchor == "" || !s.Sites.MayLoad(anchor, path) {
		return c.JSON(http.StatusOK, false)
	}
	slug := s.Sites.Slug(anchor)
	place := s.Sites.Place(s.Find(workspace.Resolved(path)))
	if f := s.File(place.Path); f != nil {
		place = f.File
	}
	return c.JSON(http.StatusOK, s.Sites.Slug(place.Anchor) != slug)
}
