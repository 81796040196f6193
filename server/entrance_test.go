package server_test

import (
	"net/http"
	"testing"

	"htmlclay/server/site"
	"htmlclay/wire/peer"
)

func TestTheEntranceIsNoWayAroundTheDoor(t *testing.T) {
	p := start(t).open("notes/a.html", page("private"))
	key := peer.ReadSecret(p.dirs.Config).Key
	walk := func(address string, headers ...string) answer {
		for {
			got := p.request("GET", address, "", append(headers, "Sec-Fetch-Dest", "document")...)
			// The system knows this caller, and a cookie would go to other ports too.
			equal(t, got.Header.Get("Set-Cookie") != "" && address != p.url, false)
			if address = got.Header.Get("Location"); address == "" {
				return got
			}
		}
	}
	contains(t, walk(site.Entrance(p.url, key), "Sec-Fetch-Site", "none").body, "private")
	contains(t, walk(site.Entrance(p.url, key), "Sec-Fetch-Site", "cross-site").body, "url="+p.url)
	for _, wrong := range []string{"", "wrong"} {
		equal(t, walk(site.Entrance(p.url, wrong), "Sec-Fetch-Site", "cross-site", "Referer", "https://example.com/").StatusCode, http.StatusForbidden)
	}
	for _, away := range []string{site.Entrance(p.url, key) + "&via=example.com", p.origin + site.EntrancePath + "?to=https://example.com/"} {
		equal(t, p.request("GET", away, "").StatusCode, http.StatusForbidden)
	}
}
