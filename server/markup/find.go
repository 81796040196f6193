package markup

import (
	"html"
	"slices"

	"htmlclay/server/scan"
)

// EndTagAt returns where the first end tag with one of these names starts, or -1.
func EndTagAt(page []byte, names ...string) int {
	for t := range tokens(page) {
		if !t.nested && slices.ContainsFunc(names, func(name string) bool { return t.is(scan.EndTag, name) }) {
			return t.From
		}
	}
	return -1
}

// Addresses returns those of the styles, scripts and images that a page's tags load, as they are written.
func Addresses(page []byte) (addresses []string) {
	for t := range tokens(page) {
		wanted := "src"
		if t.is(scan.StartTag, "link") {
			wanted = "href"
		} else if !t.is(scan.StartTag, "script") && !t.is(scan.StartTag, "img") {
			continue
		}
		for a := range attributes(page, t) {
			value := page[a.ValueFrom:a.ValueTo]
			if scan.EqualFold(page[a.From:a.NameEnd], wanted) && !scan.HasPrefixFold(value, "data:") {
				addresses = append(addresses, html.UnescapeString(string(value)))
			}
		}
	}
	return addresses
}
