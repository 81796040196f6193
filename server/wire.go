package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"htmlclay/wire/hub"
)

// serveWire hands a guarded request to the hub, with the means to find its file.
func (s *Server) serveWire(serve func(http.ResponseWriter, *http.Request, hub.Caller)) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		page := s.pathAt(r, pageURL(r))
		if isPage(r) && page != "" && s.speaksForAnother(r, page) {
			refuseCaller(c.Response(), c.Request())
			return nil
		}
		serve(c.Response(), r, hub.Caller{Page: isPage(r), Places: s, Resolve: func(named string) (string, bool) {
			if isPage(r) {
				named = page
			}
			if f := s.fileHere(r, named); f != nil {
				return f.Path, true
			}
			return "", false
		}})
		return nil
	}
}

func (s *Server) subscribe(w http.ResponseWriter, r *http.Request, caller hub.Caller) {
	if f := s.fileHere(r, s.pathAt(r, pageURL(r))); caller.Page && f != nil {
		defer f.Clients.WatchWire()()
	}
	s.Hub.ServeSubscribe(w, r, caller)
}
