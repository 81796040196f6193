package markup

import (
	"htmlclay/server/lazy"
	"htmlclay/server/scan"
)

var addressAttribute = lazy.Regexp(`(?i)(href|src|srcset|^poster|^data|^background|^style)$`)

// Readdress returns the page with what change makes of each attribute value that can hold addresses, as it is written.
func Readdress(page []byte, change func(value []byte) []byte) []byte {
	var changed []byte
	at := 0
	for t := range tokens(page) {
		if t.Kind != scan.StartTag {
			continue
		}
		for a := range attributes(page, t) {
			if a.ValueTo > a.ValueFrom && addressAttribute().Match(page[a.From:a.NameEnd]) {
				changed = append(append(changed, page[at:a.ValueFrom]...), change(page[a.ValueFrom:a.ValueTo])...)
				at = a.ValueTo
			}
		}
	}
	return append(changed, page[at:]...)
}

// HasBase reports whether a <base> may have the page's addresses count from somewhere else.
func HasBase(page []byte) bool {
	for t := range tokens(page) {
		if t.is(scan.StartTag, "base") {
			if _, has := attributeValues(page, t)["href"]; has {
				return true
			}
		}
	}
	return false
}
