package markup

import (
	"bytes"
	"html"
	"iter"
	"net/url"
	"slices"
	"strings"

	"htmlclay/server/scan"
)

const (
	clayHost      = "clayjs.com"
	standInMarker = "data-htmlclay-standin"
)

// bundledPlugins are the ClayJS plugins that the bundled runtime can stand in for.
var bundledPlugins = []string{"sync", "wire", "ask", "richclay", "upload"}

// A script is a whole script element.
type script struct {
	start, end int
	attributes map[string]string
}

// scriptsNaming yields the scripts whose start tag contains word. It scans no further than it must.
func scriptsNaming(text []byte, word string) iter.Seq[script] {
	return func(yield func(script) bool) {
		mention := indexFrom(text, 0, word)
		for t := range tokens(text) {
			if mention < t.From {
				mention = indexFrom(text, t.From, word)
			}
			if mention == len(text) {
				return
			}
			if mention >= t.To || t.nested || !t.is(scan.StartTag, "script") {
				continue
			}
			var closing scan.Token
			if t.contentEnd < len(text) {
				closing.Read(text, t.contentEnd)
			}
			if closing.Kind == scan.EndTag && !yield(script{t.From, closing.To, attributeValues(text, t)}) {
				return
			}
		}
	}
}

// indexFrom returns the text's length when there is no match.
func indexFrom(text []byte, at int, word string) int {
	if i := bytes.Index(text[at:], []byte(word)); i >= 0 {
		return at + i
	}
	return len(text)
}

func (s script) has(attribute string) bool {
	_, found := s.attributes[attribute]
	return found
}

// addStandIn puts the bundled runtime right after ClayJS, to run if that fails to load.
func addStandIn(text []byte) []edit {
	for s := range scriptsNaming(text, clayHost) {
		source, err := url.Parse(strings.TrimSpace(s.attributes["src"]))
		// Nothing can be ordered after an async script, so both libraries might start.
		if err != nil || !isClayJS(source) || !isBundled(source.Query()["plugins"]) || s.has("async") {
			continue
		}
		bundled := url.URL{Path: "/_/clay.js", RawQuery: source.RawQuery}
		tag := `<script src="` + html.EscapeString(bundled.String()) + `" ` + standInMarker + ` clay="no-save no-snapshot"`
		if s.has("defer") || s.attributes["type"] == "module" {
			tag += " defer"
		}
		if s.has("nonce") {
			tag += ` nonce="` + html.EscapeString(s.attributes["nonce"]) + `"`
		}
		return []edit{{s.end, s.end, tag + "></script>"}}
	}
	return nil
}

func isClayJS(source *url.URL) bool {
	return strings.HasSuffix("."+source.Hostname(), "."+clayHost) && strings.HasSuffix(source.Path, "/clay.js")
}

func isBundled(pluginLists []string) bool {
	for plugin := range strings.SplitSeq(strings.Join(pluginLists, ","), ",") {
		if plugin = strings.TrimSpace(plugin); plugin != "" && !slices.Contains(bundledPlugins, plugin) {
			return false
		}
	}
	return true
}

func removeStandIns(text []byte) (edits []edit) {
	for s := range scriptsNaming(text, standInMarker) {
		if s.has(standInMarker) {
			edits = append(edits, edit{start: s.start, end: s.end})
		}
	}
	return edits
}
