package site

import (
	"fmt"
	"html"
	"net/url"
)

// EntrancePath is where a browser shows the app's secret, on every hostname. No file has a hidden name's address.
const EntrancePath = "/.enter"

// Entrance gives the address that lets a browser in by the key, and then leads it to one of the app's addresses.
func Entrance(address, key string) string {
	to, err := url.Parse(address)
	if err != nil {
		return address
	}
	return "http://localhost:" + to.Port() + EntrancePath + "?" + url.Values{"key": {key}, "to": {address}}.Encode()
}

// Forwarding gives a page that goes on to the address at once. Its own address may hold the key, so that is not passed on.
func Forwarding(address string) []byte {
	return fmt.Appendf(nil, `<!DOCTYPE html><title>htmlclay</title><meta name="referrer" content="origin">
<meta http-equiv="refresh" content="0;url=%s">`, html.EscapeString(address))
}
