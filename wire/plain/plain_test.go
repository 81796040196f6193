package plain_test

import (
	"testing"

	"htmlclay/wire/plain"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;32mgreen\x1b[0m":                   "green",
		"\x1b[2K\x1b[?25lbar":                      "bar",
		"\x1b]0;title\aa":                          "a",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\": "link",
		"\x1b(Bcharset\x1b7":                       "charset",
		"cut\x1b[3":                                "cut",
		"a\u009b2J\x00\b\x7fb":                     "a2Jb",
		"two\nlines\tand é日本":                      "two lines\tand é日本",
		"bad \xff":                                 "bad \uFFFD",
	} {
		if got := plain.Line(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
