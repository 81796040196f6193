package server

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/inbox"
	"htmlclay/server/workspace"
	"htmlclay/wire/hub"
)

// addAgentAPI adds the private routes of `wire next`, `wire reply`, `mcp` and a folder's `wire serve`.
func (s *Server) addAgentAPI(e *echo.Echo) {
	e.POST("/api/next", s.serveNext)
	e.POST("/api/reply", s.serveReply)
	e.GET("/api/errors", aboutFile(func(c echo.Context, q fileQuery) error {
		messages, err := s.ScriptErrors(q.File)
		if err != nil {
			return badRequest(err.Error())
		}
		return c.JSON(http.StatusOK, messages)
	}))
	e.GET("/_/wire/subscribe", s.serveFolderWire(s.Hub.ServeSubscribe))
	e.POST("/_/wire/send", s.serveFolderWire(s.Hub.ServeSend))
}

func (s *Server) serveNext(c echo.Context) error {
	var waiting control.Waiting
	if err := c.Bind(&waiting); err != nil {
		return err
	}
	frame, err := s.Next(c.Request().Context(), waiting)
	switch {
	case errors.Is(err, workspace.ErrNoPlace):
		return echo.NewHTTPError(http.StatusNotFound, err.Error())
	case errors.Is(err, hub.ErrTaken):
		return echo.NewHTTPError(http.StatusConflict, "another handler is attached there; stop it, or send it away with `htmlclay detach`")
	case err != nil:
		return echo.NewHTTPError(http.StatusGone, err.Error())
	}
	err = c.JSON(http.StatusOK, frame)
	if gone := err != nil || c.Request().Context().Err() != nil; gone && frame != nil {
		return s.Inbox.Reply(inbox.Reply{ID: frame.ID, Unread: true})
	}
	return err
}

func (s *Server) serveReply(c echo.Context) error {
	var word inbox.Reply
	if err := c.Bind(&word); err != nil {
		return err
	}
	if err := s.Inbox.Reply(word); err != nil {
		return echo.NewHTTPError(http.StatusGone, err.Error())
	}
	return c.JSON(http.StatusOK, control.Success(""))
}

func (s *Server) serveFolderWire(serve func(http.ResponseWriter, *http.Request, hub.Caller)) echo.HandlerFunc {
	return func(c echo.Context) error {
		serve(c.Response(), c.Request(), hub.Caller{Places: s, Resolve: func(named string) (string, bool) {
			folder, err := s.HandlerFolder(named)
			return folder, err == nil
		}})
		return nil
	}
}
