package desktop

import (
	"strings"
	"unicode"
)

const (
	pickFileTitle   = "Open a page"
	pickFolderTitle = "Trust a folder"

	// noticeLength is the most characters in a notification's title or text.
	noticeLength = 300
)

// OneLine makes any text fit for a menu or a notification: valid UTF-8, without control or
// direction marks, and at most limit characters. It shortens the middle, since the ends of
// paths and commands are what tells them apart.
func OneLine(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Bidi_Control)
	})
	runes := []rune(strings.Join(words, " "))
	if len(runes) <= limit {
		return string(runes)
	}
	tail := limit / 3
	return string(runes[:limit-tail-1]) + "…" + string(runes[len(runes)-tail:])
}
