//go:build unix

package agent

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"htmlclay/server/site"
)

func homeWithPages(t *testing.T) site.Dirs {
	home, err := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{
		"loose.html", "diary.txt", "code/app.js", "pages-too/a.css", "pages/.env", "pages/page.html", "pages/other.html",
		"pages/style.css", "pages/unused.css", "pages/notes.txt", "pages/vite.config.js",
	} {
		path := filepath.Join(home, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600))
	}
	for link, to := range map[string]string{"out.css": "../diary.txt", "nowhere.css": "../new.sh", "door": "../code", "env.css": ".env"} {
		err = errors.Join(err, os.Symlink(to, filepath.Join(home, "pages", link)))
	}
	if err != nil {
		t.Fatal(err)
	}
	own := filepath.Join(home, ".own")
	return site.Dirs{Home: home, Config: own, Data: own, State: own}
}

func TestRights(t *testing.T) {
	dirs := homeWithPages(t)
	at := func(name string) string { return dirs.Home + "/" + name }
	loads := func() []string {
		return []string{at("pages/style.css"), at("pages/other.html"), at("pages/vite.config.js"), at("pages/notes.txt"), at("code/app.js")}
	}
	for page, table := range map[[2]string]map[string]string{
		{"pages/page.html", "pages"}: {
			"pages/page.html":         "read write",
			"pages/style.css":         "read write",
			"pages/new.js":            "read write",
			"pages/lib/new.json":      "read write",
			"pages/unused.css":        "read",
			"pages/other.html":        "read",
			"pages/notes.txt":         "read",
			"pages/vite.config.js":    "read",
			"pages/opencode.json":     "read",
			"pages/CLAUDE.md":         "read",
			"pages":                   "",
			"pages/.env":              "",
			"pages/.claude/new.json":  "",
			"pages/env.css":           "",
			"pages/out.css":           "",
			"pages/nowhere.css":       "",
			"pages/door/new.js":       "",
			"pages/door/../style.css": "",
			"pages/out.css\u00a0":     "",
			"pages/%2e%2e/new.css":    "",
			"pages-too/a.css":         "",
			"diary.txt":               "",
		},
		{"loose.html", "loose.html"}: {
			"loose.html":  "read write",
			"new.css":     "read write",
			"code/app.js": "read",
			"code/new.js": "read",
			"diary.txt":   "",
		},
	} {
		r := newRights(dirs, Page{Path: at(page[0]), Anchor: at(page[1]), Loads: loads})
		for name, want := range table {
			got := ""
			if r.cover(need{access: read, paths: []string{at(name)}}) {
				got = "read"
			}
			if r.cover(need{access: write, paths: []string{at(name)}}) {
				got += " write"
			}
			if got != want {
				t.Errorf("for %s, %q: may %q, want %q", page[0], name, got, want)
			}
		}
		for _, n := range []need{
			{access: read},
			{access: remove, paths: []string{at(page[0])}},
			{access: command, paths: []string{at(page[0])}},
			{access: write, paths: []string{at(page[0]), at("diary.txt")}},
		} {
			if r.cover(n) {
				t.Errorf("%+v needs no yes", n)
			}
		}
	}
}
