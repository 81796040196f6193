package server_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"htmlclay/server/control"
	"htmlclay/server/history"
)

// otherDisk makes a folder on another disk than the tests' homes, or gives "".
func otherDisk(t *testing.T) string {
	if runtime.GOOS != "linux" {
		return ""
	}
	folder, err := os.MkdirTemp("/dev/shm", "htmlclay") //nolint:usetesting // It must be elsewhere.
	if err != nil {
		return ""
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	probe := filepath.Join(t.TempDir(), "probe")
	if os.WriteFile(probe, nil, 0o600) != nil || os.Rename(probe, filepath.Join(folder, "probe")) == nil {
		return ""
	}
	return folder
}

// moveAcross does what mv does between two disks.
func moveAcross(t testing.TB, from, to string) {
	t.Helper()
	modified := must(os.Stat(from)).ModTime()
	if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, must(os.ReadFile(from)), 0o644), os.Chtimes(to, modified, modified), os.Remove(from)); err != nil {
		t.Fatal(err)
	}
}

func (a *app) move(from, to string) {
	a.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(a.path(to)), 0o755), os.Rename(a.path(from), a.path(to))); err != nil {
		a.t.Fatal(err)
	}
}

func (a *app) remove(name string) {
	a.t.Helper()
	if err := os.RemoveAll(a.path(name)); err != nil {
		a.t.Fatal(err)
	}
}

// follow waits until the tab's file is open under a name.
func (p *tab) follow(name string) control.File {
	p.t.Helper()
	var file control.File
	eventually(p.t, name+" is open", func() bool {
		files := p.Status().Files
		i := slices.IndexFunc(files, func(f control.File) bool { return f.Path == p.path(name) })
		if i >= 0 {
			file = files[i]
		}
		return i >= 0
	})
	p.name = name
	return file
}

func (a *app) missing() (names []string) {
	for _, file := range must(a.Do(a.t.Context(), control.Action{Verb: control.ListMissing})).Missing {
		names = append(names, filepath.ToSlash(must(filepath.Rel(a.dirs.Home, file.Path))))
	}
	return names
}

func TestATabThatConnectsDuringAMoveIsNotToldThatItsFileIsClosed(t *testing.T) {
	a := start(t)
	p := a.open("wiki/a.html", page("one"))
	options := &websocket.DialOptions{HTTPClient: a.client, HTTPHeader: http.Header{"Origin": {p.origin}}}
	conn, _, err := websocket.Dial(t.Context(), p.origin+"/_/socket", options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	a.move("wiki", "handbook")
	p.follow("handbook/a.html")

	_, _, noProof := conn.Read(t.Context())
	var first map[string]any
	err = errors.Join(
		noProof,
		wsjson.Write(t.Context(), conn, map[string]any{"token": p.token, "size": len(page("one"))}),
		conn.Write(t.Context(), websocket.MessageBinary, []byte(page("one"))),
		wsjson.Read(t.Context(), conn, &first),
	)
	if err != nil || first["type"] != "welcome" {
		t.Fatalf("the app answered %v, %v", first, err)
	}
}

func TestAMovedFolderKeepsItsHostnameTrustAgentAndTabs(t *testing.T) {
	for _, whileOff := range []bool{false, true} {
		a := start(t)
		a.write("wiki/style.css", "p{}")
		a.do(control.Trust, "wiki")
		must(a.Do(t.Context(), control.Action{Verb: control.UseAgent, Path: a.path("wiki"), Agent: "demo"}))
		p := a.open("wiki/topics/a.html", page("one"))
		p.save(page("two"))
		if whileOff {
			a.stop()
		}
		a.move("wiki", "archive/2026/handbook")
		if whileOff {
			a.boot()
		}
		moved := p.follow("archive/2026/handbook/topics/a.html")
		equal(t, moved.URL, p.origin+"/"+p.name)
		equal(t, fmt.Sprint(a.Status().Trusted), "["+a.path("archive/2026/handbook")+"]")
		equal(t, moved.Handler.Path, a.path("archive/2026/handbook"))
		equal(t, p.save(page("three")).StatusCode, 200)
		equal(t, len(p.versions()), 3)
		equal(t, p.fetch("GET", "/wiki/topics/a.html", "", "Sec-Fetch-Dest", "document").Header.Get("Location"), moved.URL)

		// Another folder of the old name gets nothing.
		stranger := a.open("wiki/topics/a.html", page("one"))
		equal(t, stranger.origin == p.origin, false)
		equal(t, len(stranger.versions()), 1)
		a.stop()
		a.boot()
		equal(t, a.Status().Agents[0].Path, a.path("archive/2026/handbook"))
	}
}

func TestAPageThatMovesAloneTakesItsPicturesAndItsTab(t *testing.T) {
	a := start(t)
	p := a.open("notes/a.html", page("one"))
	picture := must(a.File(a.path(p.name)).Upload("cat.png", []byte("cat"))).String()
	p.save(page(`<img src="` + picture + `"><a download href="private.json"></a>`))
	a.write("work/private.json", "{}")
	a.move(p.name, "work/b.html")
	moved := p.follow("work/b.html")
	equal(t, strings.HasPrefix(moved.URL, p.origin), false)
	equal(t, a.visit(p.name, moved.URL).load(picture).body, "cat")
	equal(t, p.fetch("GET", "/_/export/"+p.token, "").StatusCode, 403)
	equal(t, p.save(page("from the old hostname")).StatusCode, 200)
	equal(t, a.read(p.name), page("from the old hostname"))
	equal(t, p.fetch("GET", "/work/private.json", "").StatusCode, 403)
}

func TestAFolderOnAnotherDiskKeepsItsHostnameButNotItsTrust(t *testing.T) {
	disk := otherDisk(t)
	if disk == "" {
		t.Skip("there is only one disk")
	}
	a := start(t)
	a.write("notes/style.css", "")
	a.do(control.Trust, "notes")
	p, sibling := a.open("notes/a.html", page("a")), a.open("notes/b.html", page("b"))
	p.save(page("saved"))
	a.stop()
	far := must(filepath.Rel(a.dirs.Home, disk)) + "/journal/"
	moveAcross(t, a.path(p.name), a.path(far+"a.html"))
	moveAcross(t, a.path(sibling.name), a.path(far+"b.html"))
	a.remove("notes")
	a.boot()
	p.name = far + "a.html"
	contains(t, a.do(control.Open, p.name).URL, p.origin)
	equal(t, len(p.versions()), 2)
	equal(t, len(a.missing()), 0)
	equal(t, slices.Contains(a.Status().Trusted, a.path(far)), false)
}

func TestARenameIsFollowedThoughAnotherFileTakesTheNameAtOnce(t *testing.T) {
	p := start(t).open("notes/a.html", page("one"))
	p.save(page("two"))
	p.write("next.html", page("another"))
	p.move("notes/a.html", "notes/old.html")
	p.move("next.html", "notes/a.html")
	p.follow("notes/old.html")
	equal(t, len(p.versions()), 2)
	equal(t, p.save(page("three")).StatusCode, 200)
	equal(t, p.read("notes/a.html"), page("another"))
}

func TestAFolderThatLeavesALinkBehindIsFollowed(t *testing.T) {
	for _, how := range []string{"renamed", "renamed while closed", "copied", "copied over a known page"} {
		a := start(t)
		p := a.open("notes/deep/a.html", page("one"))
		p.save(page("two"))
		if how == "renamed while closed" {
			a.do(control.Close, p.name)
		}
		want := "cloud/deep/a.html"
		if strings.HasPrefix(how, "renamed") {
			a.move("notes", "cloud")
		} else if a.write(want, page("two")); how == "copied" {
			a.remove("notes")
		} else {
			a.do(control.Open, want)
			a.remove("notes")
			want = "cloud/deep/a (earlier).html"
		}
		if os.Symlink("cloud", a.path("notes")) != nil {
			t.Skip("no links here")
		}
		if how == "renamed while closed" {
			a.do(control.Open, p.name)
		}
		if moved := p.follow(want); how != "copied over a known page" {
			contains(t, moved.URL, p.origin)
			equal(t, len(a.Status().Files), 1)
		}
		equal(t, len(must(a.Versions(a.path(want)))), 2)
	}
}

// A checkout renames a file by deleting it and writing another.
func TestARenameByGitIsFollowedButACopyIsNot(t *testing.T) {
	for _, state := range []string{"open", "closed", "off"} {
		a := start(t)
		a.write("project/.git/HEAD", "")
		p := a.open("project/docs/a.html", page("one"))
		p.save(page("two"))
		switch state {
		case "closed":
			a.do(control.Close, p.name)
		case "off":
			a.stop()
		}
		a.remove("project/docs")
		a.write("project/manual/b.html", page("two"))
		switch state {
		case "off":
			a.boot()
		case "closed":
			a.do(control.Open, "project/manual/b.html")
		}
		equal(t, len(a.visit("project/manual/b.html", p.follow("project/manual/b.html").URL).versions()), 2)
		equal(t, len(a.missing()), 0)

		a.stop()
		a.write("project/copy.html", page("two"))
		a.remove(p.name)
		later := time.Now().Add(time.Minute)
		equal(t, os.Chtimes(a.path("project/manual"), later, later), nil)
		a.boot()
		equal(t, len(a.visit("project/copy.html", a.do(control.Open, "project/copy.html").URL).versions()), 1)
		equal(t, fmt.Sprint(a.missing()), "[project/manual/b.html]")
	}
}

func TestRestoringAtTheOldPathMakesNoSecondCopy(t *testing.T) {
	p := start(t).open("notes/a.html", page("one"))
	p.save(page("two"))
	p.do(control.Close, p.name)
	p.move(p.name, "elsewhere/deep/b.html")
	must(p.Do(t.Context(), control.Action{Verb: control.Restore, Path: p.path(p.name), Version: 1}))
	equal(t, p.read("elsewhere/deep/b.html"), page("one"))
	_, err := os.Stat(p.path(p.name))
	equal(t, errors.Is(err, os.ErrNotExist), true)
}

func TestDeletedFilesAreListedAndComeBack(t *testing.T) {
	a := start(t)
	for i := range 12 {
		a.open(fmt.Sprintf("notes/%02d.html", i), page("one")).save(page(fmt.Sprint("saved ", i)))
	}
	a.move("notes/00.html", ".local/share/Trash/files/00.html")
	a.remove("notes")
	a.stop()
	a.boot()
	eventually(t, "all are closed", func() bool { return len(a.Status().Files) == 0 })
	equal(t, len(a.Status().Missing), 12)
	for i, name := range a.missing() {
		a.do(control.BringBack, name)
		equal(t, a.read(name), page(fmt.Sprint("saved ", i)))
	}
	equal(t, len(a.missing()), 0)
}

func TestANewPageLeavesTheTabAndHistoryOfADeletedOneAlone(t *testing.T) {
	p := start(t).open("notes/a.html", page("one"))
	p.save(page("two"))
	p.remove(p.name)
	must(p.Do(t.Context(), control.Action{Verb: control.New, Path: p.path("notes"), Name: "a.html"}))
	fresh := p.read(p.name)
	equal(t, len(p.visit(p.name, p.do(control.Open, p.name).URL).versions()), 1)
	contains(t, p.follow("notes/a (earlier).html").Problem, "deleted or moved away")
	equal(t, p.save(page("too late")).StatusCode, 404)
	p.do(control.BringBack, p.name)
	equal(t, p.read(p.name)+p.read("notes/a.html"), page("two")+fresh)

	unnamed := func() string { return must(p.Do(t.Context(), control.Action{Verb: control.New})).URL }
	first := unnamed()
	p.remove("htmlclay/Untitled.htmlclay")
	equal(t, unnamed() == first, false)
}

func TestAMoveThatACrashCutOffIsFinished(t *testing.T) {
	a := start(t)
	first, second := a.open("one/a.html", page("first")), a.open("two/a.html", page("second"))
	a.stop()
	a.move("one", "swap")
	a.move("two", "one")
	a.move("swap", "two")
	stale := map[string]string{}
	for _, name := range []string{"own/config/config.json", "own/data/open-files.json"} {
		stale[name] = a.read(name)
	}
	a.boot()
	// History has moved, and then none, one or both of the other files.
	for _, behind := range [][]string{{"own/config/config.json", "own/data/open-files.json"}, {"own/data/open-files.json"}, nil} {
		a.stop()
		for _, name := range behind {
			a.write(name, stale[name])
		}
		store := must(history.Open(a.dirs.Data))
		receipt := fmt.Sprintf(`{"number":1,"moves":{%q:{"to":%q},%[2]q:{"to":%[1]q}}}`, a.path("one"), a.path("two"))
		if err := errors.Join(store.Relocate(func(path string) string { return path }, []byte(receipt)), store.Close()); err != nil {
			t.Fatal(err)
		}
		a.boot()
		equal(t, a.do(control.Open, "two/a.html").URL, first.origin+"/two/a.html")
		equal(t, second.fetch("GET", "/_/read/"+second.token, "").body, page("second"))
	}
}

// A hard link stands in for a disk that ignores case and Unicode form.
func TestTwoSpellingsOfOneFileAreOneDocument(t *testing.T) {
	p := start(t).open("notes/Caf\u00e9.html", page("one"))
	const other = "notes/cafe\u0301.HTML"
	if _, err := os.Stat(p.path(other)); err != nil && os.Link(p.path(p.name), p.path(other)) != nil {
		t.Skip("no hard links here")
	}
	equal(t, p.do(control.Open, other).URL, p.url)
	equal(t, len(p.Status().Files), 1)
	equal(t, p.visit(other, p.origin+"/"+(&url.URL{Path: other}).EscapedPath()).save(page("two")).StatusCode, 200)
	equal(t, len(p.versions()), 2)
}

func TestManyOpenFilesOutliveACrash(t *testing.T) {
	a := start(t)
	var last *tab
	for i := range 40 {
		last = a.open(fmt.Sprintf("notes/%d.html", i), page("one"))
	}
	list, log := a.read("own/data/open-files.json"), a.read("own/data/open-files.log")
	a.stop()
	a.write("own/data/open-files.json", list)
	a.write("own/data/open-files.log", log+"\n"+`{"path":"/cut off`)
	a.boot()
	equal(t, len(a.Status().Files), 40)
	equal(t, last.save(page("two")).StatusCode, 200)
}

// BenchmarkOpeningManyFiles compares the last 500 of 2,000 files with the first 500. A ratio near 1 is linear.
func BenchmarkOpeningManyFiles(b *testing.B) {
	for _, kind := range []struct {
		title, name string
		batch       int
	}{
		{"in one folder", "notes/%d.html", 2000},
		{"each in its own", "%d/a.html", 2000},
		{"each just written", "notes/%d.html", 1},
	} {
		b.Run(kind.title, func(b *testing.B) {
			var took [4]time.Duration
			for b.Loop() {
				a, written := start(b), 0
				for i := range 2000 {
					for ; i%kind.batch == 0 && written < i+kind.batch; written++ {
						a.write(fmt.Sprintf(kind.name, written), page("one"))
					}
					began := time.Now()
					a.do(control.Open, fmt.Sprintf(kind.name, i))
					took[i/500] += time.Since(began)
				}
			}
			b.ReportMetric(float64(took[3])/float64(took[0]), "last/first")
			b.ReportMetric(took[3].Seconds()*1000/500/float64(b.N), "ms/late-open")
		})
	}
}

// A store of format 1 has versions and nothing else, so only their content can tell where a file has gone.
func TestFilesOfAnOlderReleaseAreKnownAgain(t *testing.T) {
	a := start(t)
	a.stop()
	store := must(history.Open(a.dirs.Data))
	for _, name := range []string{"notes/stays.html", "notes/moved.html", "notes/deleted.html"} {
		for _, content := range []string{page("first"), page(name)} {
			version := history.Version{Who: "page", Etag: history.Etag([]byte(content)), Time: time.Now()}
			equal(t, store.Commit(a.path(name), nil, nil, history.Entry{Version: version, Content: []byte(content)}), nil)
		}
	}
	equal(t, store.Close(), nil)
	a.write("notes/stays.html", page("notes/stays.html"))
	a.write("work/a.html", page("notes/moved.html"))
	a.boot()
	a.move("notes", "journal")
	for _, name := range []string{"work/a.html", "journal/stays.html"} {
		equal(t, len(a.visit(name, a.do(control.Open, name).URL).versions()), 2)
	}
	equal(t, fmt.Sprint(a.missing()), "[journal/deleted.html]")
}

func TestAWaitingAgentFollowsItsPage(t *testing.T) {
	p := start(t).open("notes/a.html", page("one"))
	asked := make(chan string, 1)
	go func() {
		frame, err := p.Next(t.Context(), control.Waiting{Path: p.path("notes/a.html"), Timeout: patience})
		asked <- fmt.Sprint(err, frame)
	}()
	isAttached := func() bool { files := p.Status().Files; return len(files) == 1 && files[0].Handler != nil }
	eventually(t, "it waits", isAttached)
	p.move(p.name, "notes/b.html")
	moved := p.follow("notes/b.html")
	eventually(t, "it waits again", isAttached)
	p.fetch("POST", "/_/wire/send", `{"type":"wire/request","id":"1"}`, "Content-Type", "application/json", "Page-URL", p.url)
	contains(t, <-asked, moved.Path)
}

func TestOnlyWhatNamesAFilesIdentityIsCarriedToIt(t *testing.T) {
	a := start(t)
	p, other := a.open("notes/a.html", page("one")), a.open("notes/other.html", page("other"))
	identityOf := func(p *tab) string {
		return p.fetch("GET", "/"+p.name, "", "Sec-Fetch-Dest", "document").Header.Get("Server-Timing")
	}
	identity := identityOf(p)
	equal(t, p.fetch("GET", "/"+p.name, "").Header.Get("Server-Timing"), "")
	a.move(p.name, "work/a.html")
	moved := a.visit("work/a.html", p.follow("work/a.html").URL)
	a.stop()
	a.boot()
	equal(t, identityOf(moved), identity)

	offer := fmt.Sprintf(`{"to":%q,"entries":[{"key":"htmlclay:ask:%s","value":"mine"},{"key":"htmlclay:ask:%s","value":"not"}]}`, moved.url, identity, identityOf(other))
	packed := p.fetch("POST", "/_/carry/parcels", offer).json()
	equal(t, fmt.Sprint(packed["packed"]), "[htmlclay:ask:"+identity+"]")
	parcel := "/_/carry/parcels/" + must(url.Parse(fmt.Sprint(packed["next"]))).Query().Get("parcel")
	a.stop()
	a.boot()
	equal(t, strings.TrimSpace(other.fetch("GET", parcel, "").body), "[]")
	contains(t, moved.fetch("GET", parcel, "").body, `"mine"`)
	moved.fetch("DELETE", parcel, "")
	equal(t, strings.TrimSpace(moved.fetch("GET", parcel, "").body), "[]")

	for _, to := range []string{"", "javascript:alert(1)", "https" + moved.url[4:], "http://localhost:1/"} {
		equal(t, p.fetch("GET", "/_/carry?to="+url.QueryEscape(to), "").StatusCode, 400)
	}
	equal(t, p.fetch("GET", "/_/carry?to="+moved.url, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document").StatusCode, 403)
}
