package server

import (
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
)

// webHandler is the door: the right user, then an exact Host, then no other site's page.
func (s *Server) webHandler() http.Handler {
	sites, home, data := s.siteRoutes(), s.homeRoutes(), s.dataRoutes()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		name, ours := s.hostname(r.Host)
		_, wantsData := pageOfData(r)
		switch {
		case !s.letIn(w, r):
		case !ours:
			s.refuseHost(w, r)
		case s.fromAnotherSite(r):
			s.refuseAnotherSite(w, r)
		case wantsData && !isPage(r) && (name == "localhost" || net.ParseIP(name) != nil):
			data.ServeHTTP(w, r)
		case name == "localhost":
			home.ServeHTTP(w, r)
		case net.ParseIP(name) != nil:
			s.noticeRunning(w, r)
		default:
			anchor, live := s.Sites.Anchor(strings.TrimSuffix(name, ".localhost"))
			switch {
			case !live && !s.answersClosedTab(withAnchor(r, anchor)):
				s.noticeNothingOpen(w, r, anchor)
			case wantsData:
				data.ServeHTTP(w, withAnchor(r, anchor))
			default:
				sites.ServeHTTP(w, withAnchor(r, anchor))
			}
		}
	})
}

// answersClosedTab is true of what a tab still needs at a hostname where nothing is open: the part of the
// runtime that says so, what that asks, and the way to its file's new address.
func (s *Server) answersClosedTab(r *http.Request) bool {
	if route := r.URL.EscapedPath(); strings.HasPrefix(route, "/_/") {
		return strings.HasPrefix(route, "/_/parts/") || strings.HasPrefix(route, carryRoute) || route == "/_/proof"
	}
	if _, wantsData := pageOfData(r); wantsData || anchorOf(r) == "" || r.Header.Get("Sec-Fetch-Dest") != "document" {
		return false
	}
	path, _ := s.Sites.LocateFor(anchorOf(r), r.URL.Path) // no file has left an empty one
	return s.MovedTo(path) != path && s.movedFrom(r, path) != nil
}

// hostname returns the name in a Host header, and whether it can only mean this server.
func (s *Server) hostname(host string) (name string, ours bool) {
	name, port, err := net.SplitHostPort(strings.ToLower(host))
	if err != nil || port != strconv.Itoa(s.Port) {
		return "", false
	}
	slug, isSite := strings.CutSuffix(name, ".localhost")
	isSite = isSite && slug != "" && !strings.Contains(slug, ".")
	return name, isSite || name == "localhost" || name == "127.0.0.1" || name == "::1"
}

// fromAnotherSite is true of whatever another origin's page sends, but a link followed from one of ours.
func (s *Server) fromAnotherSite(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return false
	}
	referer, err := url.Parse(r.Referer())
	isRoute := strings.HasPrefix(r.URL.EscapedPath(), "/_/") && r.URL.EscapedPath() != carryRoute
	if err != nil || r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") != "document" || isRoute {
		return true
	}
	return !s.isOurHost(referer.Host) || referer.Scheme != "http"
}

// isPage tells a browser from a local program, which sends neither header.
func isPage(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Site") != "" || r.Header.Get("Origin") != ""
}

// The guards below run behind the door, where an Origin, if there is one, is the request's own.

func onlyOwnPages(next echo.HandlerFunc) echo.HandlerFunc {
	return admit(next, func(r *http.Request) bool { return r.Header.Get("Sec-Fetch-Site") == "same-origin" })
}

func onlyOwnPagesAndPrograms(next echo.HandlerFunc) echo.HandlerFunc {
	return admit(next, func(r *http.Request) bool { return r.Header.Get("Sec-Fetch-Site") != "none" })
}

// Browsers send Origin with a WebSocket's handshake, but not all of them send Sec-Fetch-Site.
func onlyOwnSockets(next echo.HandlerFunc) echo.HandlerFunc {
	return admit(next, func(r *http.Request) bool { return r.Header.Get("Origin") != "" })
}

func admit(next echo.HandlerFunc, allowed func(*http.Request) bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !allowed(c.Request()) {
			refuseCaller(c.Response(), c.Request())
			return nil
		}
		return next(c)
	}
}
