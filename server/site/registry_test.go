package site_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/site"
)

func load(t *testing.T, folder string) *site.Registry {
	t.Helper()
	registry, err := site.Load(site.Dirs{Home: "/home/user", Config: folder, Data: folder, State: folder})
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

// The files in testdata/format1 were written by the first release. Every later one must open them.
func TestFormat1Opens(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	registry := load(t, folder)
	token, err := os.ReadFile(filepath.Join(folder, "token.txt"))
	if err != nil {
		t.Fatal(err)
	}
	anchor, live := registry.Anchor("htmlclay")
	ticket, valid := registry.Redeem(anchor, strings.TrimSpace(string(token)))
	if !live || !valid || ticket.Path != "/home/user/notes/a.htmlclay" || ticket.Served != "0123456789abcdef" {
		t.Errorf("anchor %q (live %v), ticket %+v (valid %v)", anchor, live, ticket, valid)
	}
	if registry.Port() != 1212 || len(registry.Problems) > 0 ||
		!slices.Equal(registry.Trusted(), []string{"/home/user/wiki"}) || !slices.Equal(registry.Recent(), []string{"/home/user/loose.html"}) {
		t.Errorf("port %d, problems %q, trusted %q, recent %q", registry.Port(), registry.Problems, registry.Trusted(), registry.Recent())
	}
}

func TestADamagedConfigIsSetAside(t *testing.T) {
	folder := t.TempDir()
	const damaged = `{"port": 1212, "siteSl`
	if err := os.WriteFile(filepath.Join(folder, "config.json"), []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	registry := load(t, folder)
	aside, _ := filepath.Glob(filepath.Join(folder, "config.json.damaged-*"))
	if len(aside) != 1 || len(registry.Problems) != 1 || !strings.Contains(registry.Problems[0], aside[0]) {
		t.Fatalf("set aside %q, reported %q", aside, registry.Problems)
	}
	if kept, _ := os.ReadFile(aside[0]); string(kept) != damaged {
		t.Errorf("kept %q", kept)
	}
}

func TestRetiredNamesAreNotReused(t *testing.T) {
	folder := t.TempDir()
	config := `{"siteSlugs":{"/home/user/old":"htmlclay1"},"retiredSlugs":["htmlclay","htmlclay2"]}`
	if err := os.WriteFile(filepath.Join(folder, "config.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	registry := load(t, folder)
	file, err := registry.Open("/home/user/new/a.html", false)
	if slug := registry.Slug(file.Anchor); err != nil || slug != "htmlclay3" {
		t.Errorf("got %q, %v", slug, err)
	}
}

func TestATokenWithAnyCharacterChangedIsRefused(t *testing.T) {
	registry := load(t, t.TempDir())
	file, err := registry.Open("/home/user/notes/a.html", false)
	if err != nil {
		t.Fatal(err)
	}
	token := file.Token("0123456789abcdef")
	if _, valid := registry.Redeem(file.Anchor, token); !valid {
		t.Fatal("the token itself was refused")
	}
	for i := range token {
		other := "A"
		if token[i] == 'A' {
			other = "E"
		}
		if _, valid := registry.Redeem(file.Anchor, token[:i]+other+token[i+1:]); valid {
			t.Errorf("accepted with character %d changed", i)
		}
	}
}

func TestHostnamesAreAddedToAnyConfig(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("the paths are Unix's")
	}
	for _, config := range []string{`{}`, `{"siteSlugs":null}`, "{\"siteSlugs\": {\r\n} ,\"theirs\":{}}", `{"siteSlugs":{"/home/user/}":"htmlclay"}}`} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "config.json"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		registry := load(t, folder)
		anchors := []string{"/home/user/}", `/home/user/"a"`, "/home/user/b"}
		for _, anchor := range anchors {
			if _, err := registry.Open(anchor+"/a.html", false); err != nil {
				t.Fatal(err)
			}
		}
		again := load(t, folder)
		if got := again.Slug(anchors[0]) + again.Slug(anchors[1]) + again.Slug(anchors[2]); got != "htmlclayhtmlclay1htmlclay2" {
			t.Errorf("%s gave %q, with the problems %q", config, got, again.Problems)
		}
	}
}

func TestFormat1FilesInDownloadsGetHostnamesOfTheirOwn(t *testing.T) {
	home := t.TempDir()
	downloads := filepath.Join(home, "Downloads")
	file := site.File{Path: filepath.Join(downloads, "a.html"), Anchor: downloads, Key: "key"}
	stored := map[string]any{"format": 1, "files": []site.File{file}, "siteSlugs": map[string]string{downloads: "htmlclay"}}
	data, err := json.Marshal(stored)
	own := filepath.Join(home, ".own")
	err = errors.Join(err, os.Mkdir(downloads, 0o700), os.Mkdir(own, 0o700),
		os.WriteFile(filepath.Join(own, "config.json"), data, 0o600), os.WriteFile(filepath.Join(own, "open-files.json"), data, 0o600))
	registry, loadErr := site.Load(site.Dirs{Home: home, Config: own, Data: own, State: own})
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	_, canSave := registry.Redeem(downloads, file.Token("0123456789abcdef"))
	canRead := registry.MayLoad(downloads, filepath.Join(downloads, "taxes.json"))
	if slug := registry.Slug(registry.Files()[0].Anchor); slug != "htmlclay1" || !canSave || canRead {
		t.Errorf("it is on %q; its old tab can save: %v, and read the folder: %v", slug, canSave, canRead)
	}
}
