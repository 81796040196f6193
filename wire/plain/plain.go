// Package plain makes anyone's text safe to show: valid UTF-8, with no escape sequences or control characters.
package plain

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// escapes matches ECMA-48's control sequences, command strings and short escapes.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\a\x1b\n]*(\a|\x1b\\)?|[ -/]*[0-~])`)
})

// Text keeps tabs and newlines.
func Text(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapes().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return -1
		}
		return r
	}, text)
}

// Line is Text with a space for each newline.
func Line(text string) string { return strings.ReplaceAll(Text(text), "\n", " ") }
