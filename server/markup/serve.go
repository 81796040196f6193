package markup

import (
	"bytes"
	"cmp"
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

// An edit replaces the page's bytes from start to end.
type edit struct {
	start, end int
	text       string
}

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
		edits = append(edits, addFirstScript(text, first))
	}
	edits = append(edits, addStandIn(text)...)
	edits = append(edits, removeRootAttributes(text)...)
	return apply(text, append(edits, removeStandIns(text)...))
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

// Strip removes what Prepare, WithBanner and the runtime added, also after a browser has
// serialised it. Only a root tag that Prepare had to add stays, as a bare <html>.
// With nothing to remove, it returns text itself.
func Strip(text []byte) []byte {
	edits := removeRootAttributes(text)
	if bytes.Contains(text, []byte(layerPrefix)) { // as all our other marks do
		edits = slices.Concat(edits, removeStandIns(text), removeBanners(text), removeRuntimeMarks(text))
	}
	if len(edits) == 0 {
		return text
	}
	return bytes.Join(apply(text, edits), nil)
}

func removeRootAttributes(text []byte) (edits []edit) {
	root, found := findTag(text, scan.StartTag, "html")
	if !found {
		return nil
	}
	for a := range attributes(text, root) {
		if !slices.ContainsFunc(rootAttributes, func(name string) bool { return scan.EqualFold(text[a.From:a.NameEnd], name) }) {
			continue
		}
		// The space before it goes too, unless the next attribute needs it.
		if scan.IsSpace(text[a.From-1]) && scan.EndsName(text[a.To]) {
			a.From--
		}
		edits = append(edits, edit{start: a.From, end: a.To})
	}
	return edits
}

func removeBanners(text []byte) (edits []edit) {
	if !bytes.Contains(text, []byte(bannerOpen[len("<!--"):])) { // "<" is too common to search for quickly.
		return nil
	}
	start := -1
	for t := range tokens(text) {
		switch source := text[t.From:t.To]; {
		case string(source) == bannerOpen:
			start = t.From
		case string(source) == bannerClose && start >= 0:
			edits = append(edits, edit{start: start, end: t.To})
			start = -1
		}
	}
	return edits
}

// apply makes the edits. One that lies inside an earlier removal removes nothing more.
func apply(text []byte, edits []edit) net.Buffers {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var pieces net.Buffers
	at := 0
	for _, e := range edits {
		pieces = append(pieces, text[at:max(at, e.start)], []byte(e.text))
		at = max(at, e.end)
	}
	return append(pieces, text[at:])
}
