package loaded_test

import (
	"os"
	"path/filepath"
	"testing"

	"htmlclay/server/history"
	"htmlclay/server/loaded"
)

const missing = "(missing)"

func TestTakeBack(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, since, want string
		isLeft                     bool
	}{
		"an edit":                    {before: "a\n", after: "b\n", since: "b\n", want: "a\n"},
		"with a later edit apart":    {before: "a\nb\nc\n", after: "A x\nb\nc\n", since: "A x\nb\nC\nd\n", want: "a\nb\nC\nd\n"},
		"with a later edit in line":  {before: "a b c\n", after: "A b c\n", since: "A b C\n", want: "A b C\n", isLeft: true},
		"taken back by hand":         {before: "a\n", after: "b\n", since: "a\n", want: "a\n"},
		"an image":                   {before: "\x00a", after: "\x00b", since: "\x00b", want: "\x00a"},
		"an image replaced since":    {before: "\x00a\n1", after: "\x00b\n1", since: "\x00b\n2", want: "\x00b\n2", isLeft: true},
		"a deletion":                 {before: "a", after: missing, since: missing, want: "a"},
		"a new file":                 {before: missing, after: "a", since: "a", want: missing},
		"a new file that was edited": {before: missing, after: "a", since: "b", want: "b", isLeft: true},
		"a file deleted since":       {before: "a", after: "b", since: missing, want: missing, isLeft: true},
	} {
		t.Run(name, func(t *testing.T) {
			store, err := history.Open(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			defer store.Close()
			path := filepath.Join(t.TempDir(), "style.css")
			files := loaded.New(store, func([]byte) []string { return []string{path} }, func(string) bool { return true })
			write(t, path, c.before)
			mark := files.Mark(nil)
			write(t, path, c.after)
			changes := files.Since(mark, history.Version{Who: "program", Request: "r"})
			write(t, path, c.since)

			files.TakeBack(changes, history.Version{}, true)
			if got := read(path); got != c.since {
				t.Errorf("a preview made it %q", got)
			}
			made, left := files.TakeBack(changes, history.Version{Who: "undo", Request: "r"}, false)
			if got := read(path); got != c.want || c.isLeft != (len(left) > 0) {
				t.Errorf("got %q, leaving %v; want %q", got, left, c.want)
			}
			files.TakeBack(made, history.Version{Who: "undo", Request: "r"}, false)
			if got := read(path); got != c.since {
				t.Errorf("the redo made it %q, want %q", got, c.since)
			}
		})
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	err := os.RemoveAll(path)
	if content != missing {
		err = os.WriteFile(path, []byte(content), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func read(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return missing
	}
	return string(content)
}
