package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"htmlclay/assets/pages"
	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/workspace"
)

// A browser keeps some things about a file, such as the ask panel's thread or a comment from while the app was down.
// Only a tab on the same hostname can read them. So on its way to a file that has changed hostname, a tab stops at the
// old one, where the page at carryRoute packs them, and then at the new one, where it unpacks them.

const (
	carryRoute = "/_/carry"
	// carriedCookie counts the hostnames of a file at which this browser has stopped.
	carriedCookie = "htmlclay-carried"
	cookieSeconds = 400 * 24 * 60 * 60
)

func (s *Server) addCarryRoutes(e *echo.Echo) {
	e.GET(carryRoute, s.serveCarry)
	e.GET(carryRoute+".js", s.script("carry.js"))
	e.GET(carryRoute+"/open", s.serveOpenAgain, onlyOwnPages)
	e.POST(carryRoute+"/parcels", s.servePack, onlyOwnPages)
	e.GET(carryRoute+"/parcels/:name", s.serveParcel, onlyOwnPages)
	e.DELETE(carryRoute+"/parcels/:name", s.serveUnpacked, onlyOwnPages)
}

func carryURL(origin, to string) string {
	return origin + carryRoute + "?" + url.Values{"to": {to}}.Encode()
}

// nextStop gives the way past an earlier hostname of the file at which this browser has not stopped yet, or "".
func (s *Server) nextStop(c echo.Context, f *workspace.File) string {
	r := c.Request()
	prefix, passed := history.Etag([]byte(f.Identity))+".", 0
	for _, cookie := range r.CookiesNamed(carriedCookie) {
		count, _ := strconv.Atoi(strings.TrimPrefix(cookie.Value, prefix)) // another file's counts for none
		passed = max(passed, count)
	}
	referer, _ := url.Parse(r.Referer())
	keepsNoCookie := passed == 0 && referer != nil && referer.Path == carryRoute
	wouldBeRefused := r.Header.Get("Sec-Fetch-Site") != "none" && r.Referer() == ""
	if r.Header.Get("Sec-Fetch-Dest") != "document" || r.Header.Get("Sec-Purpose") != "" || keepsNoCookie || wouldBeRefused {
		return ""
	}
	// Such a tab hands in what waits there, and may yet leave more behind.
	if f.TabsElsewhere.Load() > 0 {
		return ""
	}
	path := r.URL.EscapedPath()
	if own := s.Sites.URLPath(f.Path); strings.HasPrefix(path, own) {
		path = own // less the route inside the page
	}
	for i := passed; i < len(f.Hosts)-1; i++ {
		if !slices.Contains(f.Hosts[i+1:], f.Hosts[i]) {
			c.SetCookie(&http.Cookie{
				Name: carriedCookie, Value: prefix + strconv.Itoa(i+1), Path: path,
				MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
			return carryURL(fmt.Sprintf("http://%s.localhost:%d", f.Hosts[i], s.Port), "http://"+r.Host+r.URL.RequestURI())
		}
	}
	return ""
}

// ourAddress parses the address that a tab is on its way to.
func (s *Server) ourAddress(address string) (to *url.URL, anchor string, err error) {
	if to, err = url.Parse(address); err == nil && to.Scheme == "http" && to.User == nil {
		if name, ours := s.hostname(to.Host); ours {
			anchor, _ = s.Sites.Anchor(strings.TrimSuffix(name, ".localhost"))
			return to, anchor, nil
		}
	}
	return nil, "", badRequest("that is not an address of htmlclay")
}

func (s *Server) serveCarry(c echo.Context) error {
	to, _, err := s.ourAddress(c.QueryParam("to"))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Referrer-Policy", "unsafe-url")
	c.Response().Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
	s.notice(c.Response(), http.StatusOK, pages.NoticeData{
		Title: "This page has a new address", Text: "What this browser keeps about it is being taken there.",
		Next: &pages.Link{Label: "Go on without it", URL: to.String()}, Script: carryRoute + ".js",
	})
	return nil
}

// servePack takes those entries of the browser's storage that name the identity of the file where the tab is going.
func (s *Server) servePack(c echo.Context) error {
	var offer struct {
		To      string
		Entries []workspace.Stored
	}
	if json.NewDecoder(http.MaxBytesReader(c.Response().Writer, c.Request().Body, markup.MaxSize)).Decode(&offer) != nil {
		return badRequest("invalid JSON")
	}
	to, anchor, err := s.ourAddress(offer.To)
	if err != nil {
		return err
	}
	path, _ := s.Sites.LocateFor(anchor, to.Path) // no file has an empty path
	if strings.HasSuffix(to.Path, "/") && s.File(path) == nil {
		path = filepath.Join(path, "index.html")
	}
	next, keys := to.String(), []string{}
	if f := s.File(path); f != nil && f.Anchor == anchor {
		var parcel string
		if parcel, keys, err = f.Pack(offer.Entries); err != nil {
			return err
		}
		if parcel != "" {
			next = carryURL("http://"+to.Host, next) + "&parcel=" + parcel
		}
	}
	return c.JSON(http.StatusOK, map[string]any{"next": next, "packed": keys})
}

func (s *Server) serveParcel(c echo.Context) error {
	entries, err := s.Parcel(anchorOf(c.Request()), c.Param("name"))
	if errors.Is(err, fs.ErrNotExist) { // it has been unpacked
		entries, err = []byte("[]"), nil
	}
	return reply(c, json.RawMessage(entries), err)
}

func (s *Server) serveUnpacked(c echo.Context) error {
	s.DropParcel(anchorOf(c.Request()), c.Param("name"))
	return c.JSON(http.StatusOK, true)
}

// serveOpenAgain leads the tab of a closed file to the offer to open it, wherever it is now.
func (s *Server) serveOpenAgain(c echo.Context) error {
	path := s.PathOf(c.QueryParam("identity"), c.QueryParam("path"))
	return c.Redirect(http.StatusFound, s.OpenURL(path)+"&from="+url.QueryEscape("http://"+c.Request().Host))
}
