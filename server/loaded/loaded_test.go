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

func TestIsCutOff(t *testing.T) {
	const rule = "p { color: navy }\n"
	for _, c := range []struct {
		name, before, after string
		want                bool
	}{
		{"a.css", rule, "p { color: red }", false},
		{"a.css", rule, "@import 'b.css'; a::after { content: '{' } /* { */", false},
		{"a.css", missing, rule, false},
		{"a.css", rule, "a { col", true},
		{"a.CSS", rule, "@media print { a { color: red }\n", true},
		{"a.css", rule, rule + "h1, h", true},
		{"a.css", rule, rule + "/* the", true},
		{"a.css", rule + rule, rule, true},
		{"a.css", rule, "", true},
		{"a.css", rule, missing, true},
		{"a.css", missing, "a {", true},
		{"a.css", "a { color: red\n", "a { color: blue\n", false},
		{"a.js", "one()\n", "import a from './a.js'; await two(a?.b)", false},
		{"a.js", "one()\n", "function two() {\n", true},
		{"a.json", "[1]", "[2, 3]", false},
		{"a.json", "[1]", "[2,", true},
		{"a.svg", "<svg/>", "<svg><g/></svg>", false},
		{"a.svg", "<svg/>", "<svg><g/>", true},
		{"a.html", "<body>a</body>", "<body>b", true},
		{"a.jpg", "\xff\xd8a\xff\xd9", "\xff\xd8b\xff\xd9", false},
		{"a.jpg", "\xff\xd8a\xff\xd9", "\xff\xd8b", true},
		{"a.csv", "a,1\n", "b,2\n", false},
		{"a.csv", "a,1\n", "b,2\nc,", true},
	} {
		store, err := history.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), c.name)
		files := loaded.New(store, func([]byte) []string { return []string{path} }, func(string) bool { return true })
		write(t, path, c.before)
		mark := files.Mark(nil)
		write(t, path, c.after)
		if got := files.IsCutOff(files.Since(mark, history.Version{})[0]); got != c.want {
			t.Errorf("%s from %q to %q: got %v", c.name, c.before, c.after, got)
		}
		store.Close()
	}
}
