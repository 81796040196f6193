package desktop

import (
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/quick"
	"unicode"
	"unicode/utf8"
)

func TestOneLine(t *testing.T) {
	for text, want := range map[string]string{
		"  two\r\n\tlines ":      "two lines",
		"nul\x00 \u202eturn":     "nul turn",
		"bad \xff":               "bad \ufffd",
		"👩\u200d💻 at work":       "👩\u200d💻 at work",
		"exactly twelve":         "exactly…elve",
		"~/a/long/way/down.html": "~/a/lon…html",
	} {
		if got := OneLine(text, 12); got != want {
			t.Errorf("OneLine(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOneLineIsAlwaysShortValidText(t *testing.T) {
	safe := func(raw []byte, limit uint8) bool {
		got := OneLine(string(raw), int(limit)+1)
		return utf8.ValidString(got) && utf8.RuneCountInString(got) <= int(limit)+1 && !strings.ContainsFunc(got, unicode.IsControl)
	}
	if err := quick.Check(safe, &quick.Config{MaxCount: 2000, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestBrowserCommand(t *testing.T) {
	const url = "http://x.localhost/a%20b;$(c)"
	spaced := filepath.Join(t.TempDir(), "My Browser.exe")
	if err := os.WriteFile(spaced, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for entry, want := range map[string][]string{
		"surf":              {"surf", url},
		"surf --new-tab":    {"surf", "--new-tab", url},
		"surf --app=%s --x": {"surf", "--app=" + url, "--x"},
		spaced:              {spaced, url},
	} {
		if got := browserCommand(entry, url); !slices.Equal(got, want) {
			t.Errorf("BROWSER=%s runs %q, want %q", entry, got, want)
		}
	}
}

func TestMissingBrowserIsNamed(t *testing.T) {
	t.Setenv("BROWSER", "no-such-browser"+string(os.PathListSeparator))
	if err := OpenURL("http://localhost"); err == nil || !strings.Contains(err.Error(), "no-such-browser") {
		t.Errorf("got %v", err)
	}
}
