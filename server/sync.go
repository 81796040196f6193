package server

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/server/compat"
	"htmlclay/server/workspace"
)

const maxSyncEntries = 256

var errUnknownPage = echo.NewHTTPError(http.StatusNotFound, "unknown page")

func badRequest(msg string) error { return echo.NewHTTPError(http.StatusBadRequest, msg) }

// syncedFile returns the open file that a sync request names.
func (s *Server) syncedFile(r *http.Request) (*workspace.File, error) {
	address := pageURL(r)
	if address == "" {
		return nil, badRequest("name the page with document-url")
	}
	f := s.fileHere(r, s.pathAt(r, address))
	switch {
	case f == nil:
		return nil, errUnknownPage
	case s.speaksForAnother(r, f.Path):
		return nil, echo.ErrForbidden
	}
	return f, nil
}

func (s *Server) serveSync(c echo.Context) error {
	r := c.Request()
	if entries := c.QueryParams()["s"]; len(entries) > 0 {
		return s.serveSyncList(c, entries)
	}
	f, err := s.syncedFile(r)
	if err != nil {
		return err
	}
	lane, known := laneNamed(cmp.Or(c.QueryParam("lane"), string(compat.Editing)))
	if !known {
		return badRequest("lane must be live or saved")
	}
	since, _ := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), c.QueryParam("lastEventId")), 10, 64)
	compat.Serve(r.Context(), c.Response(), []compat.Subscription{{Clients: f.Clients, Lane: lane, Since: since, ResumeID: c.QueryParam("resume-id")}}, false)
	return nil
}

// serveSyncList carries many tabs on one connection. Each entry is lane:since:address.
func (s *Server) serveSyncList(c echo.Context, entries []string) error {
	if len(entries) > maxSyncEntries {
		return badRequest("a stream can carry 256 subscriptions at most")
	}
	subscriptions := make([]compat.Subscription, len(entries))
	for i, entry := range entries {
		name, rest, _ := strings.Cut(entry, ":")
		number, address, _ := strings.Cut(rest, ":")
		lane, known := laneNamed(name)
		since, err := strconv.ParseInt(number, 10, 64)
		if !known || err != nil || since < 0 || address == "" {
			return badRequest("each s must be lane:since:address")
		}
		subscriptions[i] = compat.Subscription{Lane: lane, Since: since}
		if f := s.fileHere(c.Request(), s.pathAt(c.Request(), address)); f != nil {
			subscriptions[i].Clients = f.Clients
		}
	}
	compat.Serve(c.Request().Context(), c.Response(), subscriptions, true)
	return nil
}

func laneNamed(name string) (compat.Lane, bool) {
	lane := compat.Lane(name)
	return lane, lane == compat.Editing || lane == compat.Viewing
}

func (s *Server) serveRelay(c echo.Context) error {
	f, err := s.syncedFile(c.Request())
	if err != nil {
		return err
	}
	body, err := readBody(c, compat.MaxHTML, "body too large (max 12MB)")
	if err != nil {
		return err
	}
	return reply(c, map[string]bool{"ok": true}, f.Clients.Relay(body, c.Path() == "/_/sync"))
}
