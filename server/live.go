package server

import (
	"bytes"
	"context"
	"os"
	"time"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"

	"htmlclay/server/control"
	"htmlclay/server/workspace"
	"htmlclay/wire"
)

// The sockets that keep the app's own pages live.

const (
	// A flood of status lines redraws a page this often.
	fastestRefresh = 50 * time.Millisecond
	// Nothing watches closed files, so an open page looks at them this often.
	statusRefresh   = 2 * time.Second
	timelineRefresh = 400 * time.Millisecond
)

// stream sends what look gives whenever that has changed.
func (s *Server) stream(c echo.Context, every time.Duration, look func() any) error {
	return s.withSocket(c, func(ctx context.Context, conn *websocket.Conn) {
		ctx = conn.CloseRead(ctx)
		var sent []byte
		for ctx.Err() == nil {
			changed := s.Changed()
			if message := wire.JSON(look()); !bytes.Equal(message, sent) {
				if conn.Write(ctx, websocket.MessageText, message) != nil {
					return
				}
				sent = message
			}
			select {
			case <-time.After(every):
			case <-changed:
				time.Sleep(fastestRefresh)
			case <-s.stopped:
				return
			case <-ctx.Done():
			}
		}
	})
}

func (s *Server) streamStatus(c echo.Context) error {
	return s.stream(c, statusRefresh, func() any {
		return struct {
			control.Status
			Known []workspace.Known `json:"known"`
			Home  string            `json:"home"`
			// Pages is where a new page goes.
			Pages string `json:"pages"`
		}{s.Status(), s.Known(), s.Sites.Home, s.Sites.Pages()}
	})
}

// streamTimeline tells a history page when to read the history again, and where the file has moved to.
func (s *Server) streamTimeline(c echo.Context, q fileQuery) error {
	path := q.File
	return s.stream(c, timelineRefresh, func() any {
		path = s.MovedTo(path)
		news := map[string]any{"path": path, "newest": s.NewestVersions(path)}
		if info, err := os.Stat(path); err == nil {
			news["modified"] = info.ModTime()
		}
		return news
	})
}
