package markup

import (
	"bytes"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/scan"
)

// Runtime says what keeps a page and its file in step.
type Runtime int

// The runtimes.
const (
	// NoRuntime is a plain page.
	NoRuntime Runtime = iota
	// OurRuntime is a page that names /_/clay.js.
	OurRuntime
	// OtherRuntime is a page that brings ClayJS or hyperclayjs.
	OtherRuntime
)

var (
	// otherAddress matches where those libraries are, on their own sites, on a CDN or in a copy beside the page.
	otherAddress = lazy.Regexp(`(?i)clayjs\.com/|hyperclayjs|(^|/)(hyper)?clay(\.min)?\.js($|[?#])`)
	// imported matches the addresses that a script's text imports, or that an import map names.
	imported = lazy.Regexp("(?:import|from|\"\\s*:)\\s*\\(?\\s*[\"'`]([^\"'`\\s]+\\.m?js[^\"'`\\s]*|[^\"'`\\s]*hyperclayjs[^\"'`\\s]*)")
)

// RuntimeOf looks at a page's scripts.
func RuntimeOf(text []byte) Runtime {
	runtime := NoRuntime
	if !bytes.Contains(text, []byte("clay")) {
		return runtime
	}
	for t := range tokens(text) {
		if !t.is(scan.StartTag, "script") || t.nested || !bytes.Contains(text[t.From:t.contentEnd], []byte("clay")) {
			continue
		}
		values := attributeValues(text, t)
		addresses := []string{strings.TrimSpace(values["src"])}
		if !strings.Contains(values["type"], "json") {
			for _, match := range imported().FindAllSubmatch(text[t.To:t.contentEnd], -1) {
				addresses = append(addresses, string(match[1]))
			}
		}
		for _, address := range addresses {
			if strings.Contains(address, "/_/clay.js") {
				runtime = OurRuntime
			} else if otherAddress().MatchString(address) {
				return OtherRuntime
			}
		}
	}
	return runtime
}

// HasPolicy reports whether the page gives itself a Content-Security-Policy.
func HasPolicy(text []byte) bool {
	for t := range tokens(text) {
		if t.is(scan.StartTag, "body") {
			break
		}
		if t.is(scan.StartTag, "meta") && strings.EqualFold(attributeValues(text, t)["http-equiv"], "content-security-policy") {
			return true
		}
	}
	return false
}

// ShadowRoots returns the source of a page's declarative shadow roots. Only a parser can make those, so no patch can change them.
func ShadowRoots(text []byte) (source []byte) {
	const attribute = "shadowrootmode"
	if !bytes.Contains(text, []byte(attribute)) {
		return nil
	}
	depth, start := 0, 0
	for t := range tokens(text) {
		switch {
		case t.is(scan.StartTag, "template") && depth > 0:
			depth++
		case t.is(scan.StartTag, "template") && attributeValues(text, t)[attribute] != "":
			depth, start = 1, t.From
		case t.is(scan.EndTag, "template") && depth > 0:
			if depth--; depth == 0 {
				source = append(source, text[start:t.To]...)
			}
		}
	}
	return source
}
