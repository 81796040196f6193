package server

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"htmlclay/server/site"
)

// A browser holds the secret as a cookie, which it needs for each hostname. The entrance leads it past them.

// Safari follows 16 redirects.
const mostStops = 10

func (s *Server) cookieName() string { return "htmlclay-" + strconv.Itoa(s.Port) }

func (s *Server) hasCookie(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(s.cookieName()), func(c *http.Cookie) bool { return s.secret.Is(c.Value) })
}

// serveEntrance is one stop of the way. Its query has the key, the address to go to, and the stops that are left.
func (s *Server) serveEntrance(w http.ResponseWriter, r *http.Request, doubt error, isUser bool) {
	w.Header().Set("Cache-Control", "no-store")
	query := r.URL.Query()
	hasKey, stops := s.secret.Is(query.Get("key")), query["via"]
	to, _, err := s.ourAddress(query.Get("to"))
	switch isLast := slices.Equal(stops, []string{""}); {
	// Only a browser that refuses cookies is still unknown at the last stop.
	case !isUser && (!hasKey || isLast):
		s.refuseUnknown(w, r, doubt)
	case !hasKey && s.fromAnotherSite(r):
		s.refuseAnotherSite(w, r)
	case err != nil || len(stops) > 0 && !isLast && !s.isOurHost(stops[0]):
		s.refuseHost(w, r)
	case isLast && s.fromAnotherSite(r):
		// The way began in a file, which counts as another site until a page of ours has been shown.
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(site.Forwarding(to.String()))
	case isLast:
		http.Redirect(w, r, to.String(), http.StatusFound)
	default:
		if doubt != nil {
			s.secret.isNeeded(doubt)
			http.SetCookie(w, &http.Cookie{Name: s.cookieName(), Value: s.secret.Key, Path: "/", MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		if len(stops) == 0 {
			stops = []string{to.Host, ""}
			if doubt != nil {
				stops = slices.Concat(s.hostsInUse(), []string{to.Host}, stops)
			}
		}
		next := url.Values{"key": {s.secret.Key}, "to": {to.String()}, "via": stops[1:]}
		http.Redirect(w, r, "http://"+stops[0]+site.EntrancePath+"?"+next.Encode(), http.StatusFound)
	}
}

func (s *Server) isOurHost(host string) bool {
	_, ours := s.hostname(host)
	return ours
}

// hostsInUse lists those of the files that were opened last, where tabs of an earlier run may be waiting.
func (s *Server) hostsInUse() (hosts []string) {
	for _, f := range slices.Backward(s.Sites.Files()) {
		host := net.JoinHostPort(s.Sites.Slug(f.Anchor)+".localhost", strconv.Itoa(s.Port))
		if len(hosts) < mostStops && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
