package typedpath_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"htmlclay/server/typedpath"
)

func TestUsualSpellings(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("these are the spellings of Unix")
	}
	home := t.TempDir()
	for name, spellings := range map[string][]string{
		"a.html":         {"~/a.html", " ~/a.html\n", "$HOME/a.html", `"${HOME}/a.html"`, "file://@/a.html#top", "FILE://localhost@/a.html?x=1", "file:@/a.html", "<file://@/a.html>"},
		"it's é #1.html": {`"@/it's é #1.html"`, `'@/it'\''s é #1.html'`, "“~/it's é #1.html”", `~/"it's é #1.html"`, `@/it\'s\ é\ \#1.html`, "file://@/it's%20%C3%A9%20%231.html", "file://@/it's é #1.html"},
		`100% \ "x" `:    {`@/100% \ "x" `, `'@/100% \ "x" '`, `'file://@/100% \ "x" '`},
	} {
		want := filepath.Join(home, name)
		if err := os.WriteFile(want, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, typed := range spellings {
			if got := typedpath.Read(strings.ReplaceAll(typed, "@", home), home); got != want {
				t.Errorf("%q is read as %q, want %q", typed, got, want)
			}
		}
	}
	for typed, want := range map[string]string{"": "", "~": home, "~ann/a.html": "~ann/a.html", `"`: `"`, "~/none.html": home + "/none.html"} {
		if got := typedpath.Read(typed, home); got != want {
			t.Errorf("%q is read as %q, want %q", typed, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"file:", "file://", "'~/a'", `"`, "file:///C:/a%", `~\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if got := typedpath.Read(typed, "/h"); len(got) > len(typed)+len("/h") {
			t.Errorf("%q grew to %q", typed, got)
		}
	})
}
