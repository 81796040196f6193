package history_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"htmlclay/server/history"
)

const page = "/home/notes/page.html"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *history.Store {
	t.Helper()
	store, err := history.Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func storeFile(dir string) string { return filepath.Join(dir, "history.db") }

func storeSize(t testing.TB, dir string) int64 {
	t.Helper()
	info, err := os.Stat(storeFile(dir))
	must(t, err)
	return info.Size()
}

func entry(content []byte) history.Entry {
	return history.Entry{Version: history.Version{Time: time.Now(), Etag: history.Etag(content), Who: "page"}, Content: content}
}

func versions(t testing.TB, store *history.Store, path string) (all []history.Version) {
	t.Helper()
	for v, err := range store.Versions(path) {
		must(t, err)
		all = append(all, v)
	}
	return all
}

// wantIntact reads each version from within the listing's loop, and checks it against its etag.
func wantIntact(t *testing.T, store *history.Store, path string, count int) {
	t.Helper()
	found := 0
	for v, err := range store.Versions(path) {
		must(t, err)
		content, err := store.Read(path, v.Number)
		must(t, err)
		if found++; history.Etag(content) != v.Etag || len(content) != v.Size {
			t.Fatalf("version %d reads back wrong", v.Number)
		}
	}
	if found != count {
		t.Fatalf("%d versions, want %d", found, count)
	}
}

func wantSound(t *testing.T, dir string) {
	t.Helper()
	if report, err := history.Check(dir); err != nil || report.Damage != "" || report.Mended {
		t.Fatalf("the check says %+v, %v", report, err)
	}
}

// prose makes paragraphs of random letters, which compress worse than any real text.
func prose(random *rand.Rand, size int) (text []byte) {
	for len(text) < size {
		text = append(text, "<p>"...)
		for range 200 {
			text = append(text, "abcdefghijklmnopqrstuvwxyz     "[random.IntN(31)])
		}
		text = append(text, "</p>\n"...)
	}
	return text[:size]
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func insertWord(random *rand.Rand, text []byte) []byte {
	at := random.IntN(len(text) + 1)
	return slices.Concat(text[:at], fmt.Appendf(nil, " word%d ", random.IntN(1000)), text[at:])
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestEtag(t *testing.T) {
	if got := history.Etag([]byte("abc")); got != "ba7816bf8f01cfea" {
		t.Fatal(got)
	}
}

func TestRandomEditsReadBackWhateverTheHint(t *testing.T) {
	dir, random := t.TempDir(), seeded()
	store := open(t, dir)
	var text []byte
	for range 140 {
		hint := [][]byte{text, nil, bytes.ToUpper(text)}[random.IntN(3)]
		var entries []history.Entry
		for range 2 {
			from := random.IntN(len(text) + 1)
			to := min(from+random.IntN(5000), len(text))
			switch kind := random.IntN(40); {
			case kind == 0:
				text = nil
			case kind == 1:
				text = prose(random, 300_000)
			case kind < 10:
				text = slices.Concat(text[to:], text[from:to], text[:from])
			case kind < 20:
				text = slices.Concat(text[:from], prose(random, random.IntN(6000)), text[to:])
			default:
				for range random.IntN(20) {
					text = insertWord(random, text)
				}
			}
			entries = append(entries, entry(text))
		}
		must(t, store.Commit(page, hint, nil, entries...))
	}
	must(t, store.Close())
	wantIntact(t, open(t, dir), page, 280)
	wantSound(t, dir)
}

func TestSmallChangesTakeLittleDisk(t *testing.T) {
	for name, c := range map[string]struct {
		text  []byte
		words int
	}{
		"one word":                  {prose(seeded(), 500_000), 1},
		"three words in alike text": {bytes.Repeat([]byte("<p>The same words, again and again.</p>\n"), 12_500), 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, random, text := t.TempDir(), seeded(), c.text
			store := open(t, dir)
			for range 500 {
				previous := text
				for range c.words {
					text = insertWord(random, text)
				}
				must(t, store.Commit(page, previous, nil, entry(text)))
			}
			last, err := store.Read(page, 500)
			must(t, err)
			size := storeSize(t, dir)
			if t.Log(size, "bytes"); size > 2_500_000 || !bytes.Equal(last, text) {
				t.Fail()
			}
		})
	}
}

func TestAVersionLargerThanOneCommit(t *testing.T) {
	store, noise := open(t, t.TempDir()), randomBytes(5<<20)
	must(t, store.Commit(page, nil, nil, entry(noise[:3<<20]), entry(noise), entry(noise[1<<20:])))
	wantIntact(t, store, page, 3)
}

// aged makes count versions of that age, each a word on from the last.
func aged(count, days int, hidden bool) (entries []history.Entry) {
	random := seeded()
	text := prose(random, 4000)
	for range count {
		text = insertWord(random, text)
		e := entry(text)
		e.Time, e.Hidden = time.Now().AddDate(0, 0, -days), hidden
		entries = append(entries, e)
	}
	return entries
}

func TestRetention(t *testing.T) {
	for name, c := range map[string]struct {
		entries []history.Entry
		kept    int
	}{
		"the last 20 at any age":     {aged(600, 900, false), 20},
		"everything from 60 days":    {slices.Concat(aged(30, 61, false), aged(40, 59, false)), 40},
		"old ones make up the 20":    {slices.Concat(aged(30, 61, false), aged(5, 0, false)), 20},
		"drafts push no version out": {slices.Concat(aged(25, 90, false), aged(50, 0, true)), 70},
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t, t.TempDir())
			for batch := range slices.Chunk(c.entries, 7) {
				must(t, store.Commit(page, nil, nil, batch...))
			}
			wantIntact(t, store, page, c.kept)
			if _, err := store.Read(page, len(c.entries)-c.kept); !errors.Is(err, history.ErrNoVersion) {
				t.Errorf("reading a pruned version: %v", err)
			}
		})
	}
}

func TestPruningFreesRoom(t *testing.T) {
	dir, random := t.TempDir(), seeded()
	store := open(t, dir)
	for range 200 {
		e := entry(prose(random, 30_000))
		e.Time = e.Time.AddDate(-1, 0, 0)
		must(t, store.Commit(page, nil, nil, e))
	}
	if size := storeSize(t, dir); size > 40*30_000 {
		t.Fatalf("20 versions take %d bytes", size)
	}
	wantSound(t, dir)
}

func TestUpdateKeepsTheContent(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, store.Commit(page, nil, nil, aged(2, 0, true)...))
	want := versions(t, store, page)[1]
	want.Hidden, want.Who, want.Text = false, "program", "tidy up"
	relabelled := want
	relabelled.Size = 1
	must(t, store.Update(page, relabelled))
	if got := versions(t, store, page)[1]; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	wantIntact(t, store, page, 2)
	if err := store.Update(page, history.Version{Number: 3}); !errors.Is(err, history.ErrNoVersion) {
		t.Errorf("got %v", err)
	}
}

func TestRelocateCarriesEverythingAndCanSwap(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	long := "/" + strings.Repeat("folder/", 500) + "\xff.html"
	swap := func(path string) string {
		return map[string]string{page: long, long: page, "/old.css": "/new.css"}[path]
	}
	must(t, store.Commit(page, nil, nil, aged(30, 90, false)...))
	must(t, store.Commit(page, nil, new([]byte("note"))))
	store.SetStamp(page, []byte("stamp"))
	must(t, store.Relocate(swap, []byte("receipt")))
	wantIntact(t, store, page, 0)
	wantIntact(t, store, long, 20)
	stamps, _ := store.Stamps()
	if receipt, _ := store.Receipt(); string(receipt) != "receipt" || string(stamps[long]) != "stamp" || versions(t, store, long)[0].Number != 30 {
		t.Errorf("receipt %q, stamps %q, newest %+v", receipt, stamps, versions(t, store, long)[0])
	}

	other := entry([]byte("another file"))
	other.Files = []history.FileChange{{Path: "/old.css"}}
	must(t, store.Commit(page, nil, nil, other))
	if store.Relocate(func(string) string { return page }, nil) == nil {
		t.Error("two histories were given one path")
	}
	must(t, store.Relocate(swap, nil))
	wantIntact(t, store, long, 1)
	if got := versions(t, store, long)[0].Files[0].Path; got != "/new.css" {
		t.Errorf("the loaded file is %s", got)
	}
	must(t, store.Commit(page, nil, nil, aged(1, 0, false)...))
	wantIntact(t, store, page, 20)
	if report, err := history.Check(dir); report.Damage != "" || err != nil {
		t.Errorf("%+v, %v", report, err)
	}
	if note, err := store.Note(page); string(note) != "note" {
		t.Errorf("the note is %q: %v", note, err)
	}
	must(t, store.Commit(page, nil, new([]byte)))
	if note, err := store.Note(page); note != nil || err != nil {
		t.Errorf("the deleted note is %q: %v", note, err)
	}
}

func TestConcurrentUse(t *testing.T) {
	store := open(t, t.TempDir())
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for _, e := range aged(10, 0, false) {
				if err := store.Commit(page, nil, nil, e); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	wantIntact(t, store, page, 40)
}

func FuzzAnyTwoVersions(f *testing.F) {
	text := prose(seeded(), 600)
	f.Add(text, slices.Concat(text[5:300], []byte("new"), text[300:590]))
	long := prose(seeded(), 6000)
	f.Add(long, slices.Concat(long[4000:], long[2000:4100], long[:2000]))
	store, runs := open(f, f.TempDir()), 0
	f.Fuzz(func(t *testing.T, before, after []byte) {
		runs++
		must(t, store.Commit(fmt.Sprint(runs), nil, nil, entry(before), entry(after), entry(slices.Concat(after, before))))
		wantIntact(t, store, fmt.Sprint(runs), 3)
	})
}
