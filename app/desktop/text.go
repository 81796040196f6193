package desktop

import (
	"strings"
	"unicode"

	"htmlclay/wire/plain"
)

const (
	pickFileTitle = "Open a page"

	// noticeLength is the most characters in a notification's title or text.
	noticeLength = 300
)

// OneLine makes any text fit for a menu or a notification: plain, without line breaks or
// direction marks, and at most limit characters. It shortens the middle, since the ends of
// paths and commands are what tells them apart.
func OneLine(text string, limit int) string {
	words := strings.FieldsFunc(plain.Text(text), func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Bidi_Control)
	})
	runes := []rune(strings.Join(words, " "))
	if len(runes) <= limit {
		return string(runes)
	}
	tail := limit / 3
	return string(runes[:limit-tail-1]) + "…" + string(runes[len(runes)-tail:])
}
