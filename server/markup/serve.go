package markup

import (
	"bytes"
	"fmt"
	"html"
	"net"
	"slices"
	"strings"

	"htmlclay/server/scan"
)

const (
	bannerOpen  = "<!--htmlclay-banner-->"
	bannerClose = "<!--/htmlclay-banner-->"
)

var rootAttributes = []string{"savetoken", "htmlclaytoken", "documentetag"}

// Script is one of ours. Strip removes it again.
type Script struct{ Code string }

// Prepare returns the page as it is served, in pieces that alias text. The root
// tag gets the token and the etag, unless they are empty, and a tag that loads
// ClayJS is followed by one for the bundled runtime. Stale copies of both go.
// Any first scripts come before the page's own.
func Prepare(text []byte, token, etag string, firstScripts ...Script) net.Buffers {
	var added strings.Builder
	for i, value := range []string{token, token, etag} {
		if value != "" {
			fmt.Fprintf(&added, ` %s="%s"`, rootAttributes[i], html.EscapeString(value))
		}
	}
	var edits []edit
	if added.String() != "" {
		edits = append(edits, addToRoot(text, added.String()))
	}
	for _, first := range firstScripts {
		edits = append(edits, addFirst(text, "<script "+standInMarker+">"+first.Code+"</script>"))
	}
	edits = append(edits, addStandIn(text)...)
	edits = append(edits, removeRootAttributes(text)...)
	return apply(text, append(edits, removeStandIns(text)...))
}

// EtagOnRoot returns the etag that a served page has on its root tag, if any.
func EtagOnRoot(page []byte) string {
	if root, found := findTag(page, scan.StartTag, "html"); found {
		return attributeValues(page, root)["documentetag"]
	}
	return ""
}

// addToRoot adds a root tag if the page starts without one, just where a browser implies it.
func addToRoot(text []byte, added string) edit {
	at := scan.LeadingSpace(text)
	for t := range tokens(text) {
		if t.From == at && t.is(scan.StartTag, "html") {
			at += len("<html")
			return edit{at, at, added}
		}
		if t.From != at || t.isTag() || t.Unfinished {
			break
		}
		at = t.To + scan.LeadingSpace(text[t.To:])
	}
	return edit{at, at, "<html" + added + ">"}
}

// WithFirstScript returns the page with markup added ahead of all of its own scripts.
func WithFirstScript(page []byte, markup string) []byte {
	return bytes.Join(apply(page, []edit{addFirst(page, markup)}), nil)
}

// addFirst puts markup before all of the page's scripts, at a place where it changes nothing about how the rest is parsed.
func addFirst(text []byte, added string) edit {
	at := scan.LeadingSpace(text)
	for t := range tokens(text) {
		if t.From == at && t.is(scan.StartTag, "head") {
			return edit{t.To, t.To, added}
		}
		if t.From != at || t.Unfinished || t.isTag() && !t.is(scan.StartTag, "html") {
			break
		}
		at = t.To + scan.LeadingSpace(text[t.To:])
	}
	return edit{at, at, added}
}

// WithBanner returns a copy of the page with bannerHTML in its body, marked so that Strip finds it.
func WithBanner(text []byte, bannerHTML string) []byte {
	at := placeInBody(text)
	return slices.Concat(text[:at], []byte(bannerOpen+bannerHTML+bannerClose), text[at:])
}

func placeInBody(text []byte) int {
	var t token
	for t = range tokens(text) {
		if t.is(scan.StartTag, "body") && !t.nested {
			return t.To
		}
		if t.is(scan.EndTag, "body") || t.is(scan.EndTag, "html") {
			return t.From
		}
	}
	return unfinishedAt(text, t)
}
