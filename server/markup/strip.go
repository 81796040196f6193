package markup

import (
	"bytes"
	"slices"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/scan"
)

// Strip removes what Prepare, NumberFields, WithBanner and the runtime added, also after a browser has
// serialised it. Only a root tag that Prepare had to add stays, as a bare <html>.
// With nothing to remove, it returns text itself.
func Strip(text []byte) []byte {
	edits := removeRootAttributes(text)
	if bytes.Contains(text, []byte(layerPrefix)) { // as all our other marks do
		edits = slices.Concat(edits, removeStandIns(text), removeBanners(text), removeRuntimeMarks(text), removeFieldNumbers(text))
	}
	if len(edits) == 0 {
		return text
	}
	return bytes.Join(apply(text, edits), nil)
}

func removeRootAttributes(text []byte) []edit {
	root, found := findTag(text, scan.StartTag, "html")
	if !found {
		return nil
	}
	return removeAttributes(text, root, rootAttributes...)
}

func removeAttributes(text []byte, tag token, names ...string) (edits []edit) {
	for a := range attributes(text, tag) {
		if !slices.ContainsFunc(names, func(name string) bool { return scan.EqualFold(text[a.From:a.NameEnd], name) }) {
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

const (
	layerPrefix = "htmlclay-"
	swapName    = "htmlclay-swap="
)

var swapMark = lazy.Regexp(`(\?|&amp;|&)` + swapName + `\d+`)

// removeRuntimeMarks takes out what the runtime leaves in the DOM of a page that saves it with code
// of its own: the empty hosts of its panels, and its marks on the addresses of swapped files.
func removeRuntimeMarks(text []byte) (edits []edit) {
	var previous token
	for t := range tokens(text) {
		isHost := bytes.HasPrefix(previous.name, []byte(layerPrefix)) && previous.Kind == scan.StartTag && previous.To == t.From
		if isHost && t.is(scan.EndTag, string(previous.name)) && strings.Contains(attributeValues(text, previous)["clay"], "no-save") {
			edits = append(edits, edit{start: previous.From, end: t.To})
		}
		previous = t
		if t.Kind != scan.StartTag || !bytes.Contains(text[t.From:t.To], []byte(swapName)) {
			continue
		}
		if _, isStandIn := attributeValues(text, t)[standInMarker]; isStandIn {
			edits = append(edits, edit{start: t.From, end: t.To})
		}
		for _, mark := range swapMark().FindAllIndex(text[t.From:t.To], -1) {
			edits = append(edits, edit{start: t.From + mark[0], end: t.From + mark[1]})
		}
	}
	return edits
}
