package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newFile makes a file with the longest name that file systems allow, alone in its folder.
func newFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 250)+".html")
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if err != nil || string(got) != want {
		t.Fatalf("the file holds %.40q (%v), want %.40q", got, err, want)
	}
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".htmlclay-*")); len(left) > 0 {
		t.Fatalf("left behind: %v", left)
	}
}

func TestReplaceNeedsTheExpectedContent(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	for _, c := range []struct {
		held, expected string
		want           error
	}{
		{"old", "old", nil},
		{"", "", nil},
		{long, long, nil},
		{"odd", "old", ErrChanged},
		{"older", "old", ErrChanged},
		{"", "old", ErrChanged},
		{"old", "", ErrChanged},
		{long + "a", long + "b", ErrChanged},
	} {
		path := newFile(t, c.held)
		if err := Replace(path, []byte("new"), []byte(c.expected)); !errors.Is(err, c.want) {
			t.Fatalf("got %v, want %v", err, c.want)
		}
		if c.want == nil {
			c.held = "new"
		}
		wantContent(t, path, c.held)
	}
}

func TestReplaceDoesNotRecreate(t *testing.T) {
	dir := t.TempDir()
	err := Replace(filepath.Join(dir, "gone.html"), []byte("new"), nil)
	if entries, _ := os.ReadDir(dir); !errors.Is(err, fs.ErrNotExist) || len(entries) > 0 {
		t.Fatalf("got %v and %v", err, entries)
	}
}

func TestReadOnlyFileStaysUnwritten(t *testing.T) {
	path := newFile(t, "old")
	must(t, os.Chmod(path, 0o444))
	if err := Replace(path, []byte("new"), []byte("old")); !errors.Is(err, ErrReadOnly) {
		t.Fatalf("got %v", err)
	}
	wantContent(t, path, "old")
}

func TestHardLinksSurvive(t *testing.T) {
	path, link := newFile(t, "old"), filepath.Join(t.TempDir(), "link")
	must(t, os.Link(path, link))
	must(t, Replace(path, []byte("much longer"), []byte("old")))
	wantContent(t, link, "much longer")
	must(t, Replace(link, []byte("short"), []byte("much longer")))
	wantContent(t, path, "short")
}

func TestRecover(t *testing.T) {
	const before, after = "the old text", "a newer, longer text"
	for name, c := range map[string]struct {
		found, want string
		journalCut  int64
	}{
		"not begun":            {found: before, want: before},
		"torn":                 {found: after[:5] + before[5:], want: after},
		"torn while growing":   {found: after[:15], want: after},
		"blocks out of order":  {found: before + "\x00\x00\x00\x00text", want: after},
		"finished":             {found: after, want: after},
		"edited after a crash": {found: "somebody's edit", want: "somebody's edit"},
		"journal cut off":      {found: after[:15], want: after[:15], journalCut: 30},
		"header cut off":       {found: before, want: before, journalCut: 3},
	} {
		t.Run(name, func(t *testing.T) {
			path := newFile(t, c.found)
			journal, err := writeJournal(path, []byte(before), []byte(after))
			must(t, err)
			if c.journalCut > 0 {
				must(t, os.Truncate(journal, c.journalCut))
			}
			must(t, Recover(path))
			wantContent(t, path, c.want)
		})
	}
}

func TestRecoverLeavesOtherFilesTemporaries(t *testing.T) {
	path := newFile(t, "")
	other, err := writeTemp(filepath.Join(filepath.Dir(path), "other"), tempSuffix, (*os.File).Sync)
	must(t, err)
	must(t, Recover(path))
	must(t, os.Remove(other))
	must(t, Recover(filepath.Join(t.TempDir(), "no", "folder")))
}

func BenchmarkSave(b *testing.B) {
	for _, size := range []int{2 << 10, 500 << 10} {
		data := bytes.Repeat([]byte("x"), size)
		path := newFile(b, string(data))
		b.Run(fmt.Sprint("Replace/", size), func(b *testing.B) {
			for b.Loop() {
				must(b, Replace(path, data, data))
			}
		})
		b.Run(fmt.Sprint("bare/", size), func(b *testing.B) {
			for b.Loop() {
				f, err := os.CreateTemp(filepath.Dir(path), "")
				must(b, err)
				_, err = f.Write(data)
				must(b, errors.Join(err, f.Sync(), f.Close(), os.Rename(f.Name(), path)))
			}
		})
	}
}
