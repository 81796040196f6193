package server

import (
	"context"
	"strings"

	"htmlclay/server/site"
	"htmlclay/server/tabs"
	"htmlclay/server/workspace"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"
)

func (s *Server) serveSocket(c echo.Context) error {
	r := c.Request()
	find := func(token, address string) (*workspace.File, site.Ticket) {
		// What the hostname serves may have moved since the socket was opened.
		name, _ := s.hostname(r.Host)
		anchor, _ := s.Sites.Anchor(strings.TrimSuffix(name, ".localhost"))
		r := withAnchor(r, anchor)
		if token == "" {
			return s.fileHere(r, s.pathAt(r, address)), site.Ticket{}
		}
		return s.redeem(r, token)
	}
	return s.withSocket(c, func(ctx context.Context, conn *websocket.Conn) { tabs.Serve(ctx, conn, s.Workspace, find) })
}
