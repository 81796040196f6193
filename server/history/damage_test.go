package history_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	bolt "go.etcd.io/bbolt"

	"htmlclay/server/history"
)

const other = "/home/notes/other.html"

// twoFiles has 40 versions of page, of which 1 and 33 are stored whole in blobs 1 and 2, and 3 of other.
func twoFiles(t *testing.T) (dir string, entries []history.Entry) {
	t.Helper()
	dir, entries = t.TempDir(), aged(40, 0, false)
	store := open(t, dir)
	must(t, store.Commit(page, nil, nil, entries...))
	must(t, store.Commit(other, nil, nil, aged(3, 0, false)...))
	must(t, store.Commit(page, nil, new([]byte(`{"open":["request"]}`))))
	must(t, store.Close())
	return dir, entries
}

func number(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)) }

// spoil changes the middle byte of the value at a path of keys.
func spoil(t *testing.T, dir string, bits byte, keys ...string) {
	t.Helper()
	tamper(t, dir, func(tx *bolt.Tx) error {
		bucket, last := tx.Cursor().Bucket(), []byte(keys[len(keys)-1])
		for _, name := range keys[:len(keys)-1] {
			bucket = bucket.Bucket([]byte(name))
		}
		value := bytes.Clone(bucket.Get(last))
		value[len(value)/2] ^= bits
		return bucket.Put(last, value)
	})
}

func unreadable(t *testing.T, store *history.Store, entries []history.Entry) (numbers []int) {
	t.Helper()
	for _, e := range entries {
		content, err := store.Read(page, e.Number)
		if errors.Is(err, history.ErrDamaged) {
			numbers = append(numbers, e.Number)
		} else if err != nil || !bytes.Equal(content, e.Content) {
			t.Fatalf("version %d reads wrong: %v", e.Number, err)
		}
	}
	return numbers
}

var values = map[string]struct {
	keys []string
	lost []int
	says string
}{
	"label":  {[]string{"files", page, "labels", number(38)}, nil, "1 version label"},
	"note":   {[]string{"files", page, "note"}, nil, "1 saved document state"},
	"record": {[]string{"files", page, "records", number(30)}, []int{30, 31, 32}, "3 versions"},
	"blob":   {[]string{"blobs", number(2), number(0), "frame"}, []int{33, 34, 35, 36, 37, 38, 39, 40}, "8 versions"},
}

func TestADamagedValueCostsOnlyWhatBuildsOnIt(t *testing.T) {
	for name, c := range values {
		t.Run(name, func(t *testing.T) {
			dir, entries := twoFiles(t)
			spoil(t, dir, 0x1F, c.keys...)
			store := open(t, dir)
			if report, err := history.Check(dir); err != nil || report.Damage != c.says+" can't be read" {
				t.Errorf("the check says %+v, %v", report, err)
			}
			if note, err := store.Note(page); err != nil || (note == nil) != (name == "note") {
				t.Errorf("the note is %q: %v", note, err)
			}
			for i, v := range versions(t, store, page) {
				if want := entries[39-i]; v.Number != want.Number || v.Etag != want.Etag {
					t.Fatalf("listed %+v, want %+v", v, want.Version)
				}
			}
			if lost := unreadable(t, store, entries); !slices.Equal(lost, c.lost) || !strings.Contains(store.Damage(), c.says) {
				t.Errorf("lost %v, and the person is told %q", lost, store.Damage())
			}
			wantIntact(t, store, other, 3)
			must(t, store.Close())

			outcome, err := history.Repair(dir)
			if err != nil || !strings.Contains(outcome, c.says) {
				t.Errorf("the repair says %q, %v", outcome, err)
			}
			wantSound(t, dir)
			store = open(t, dir)
			wantIntact(t, store, page, 40-len(c.lost))
			if lost := unreadable(t, store, entries); !slices.Equal(lost, c.lost) || store.Damage() != "" {
				t.Errorf("after the repair, lost %v, and the person is told %q", lost, store.Damage())
			}
		})
	}
}

func TestOneFlippedBitInAValueCostsNothing(t *testing.T) {
	for name, c := range values {
		t.Run(name, func(t *testing.T) {
			dir, _ := twoFiles(t)
			spoil(t, dir, 0x04, c.keys...)
			store := open(t, dir)
			wantIntact(t, store, page, 40)
			if note, err := store.Note(page); string(note) != `{"open":["request"]}` || store.Damage() != "" {
				t.Errorf("the note is %q (%v), and the person is told %q", note, err, store.Damage())
			}
			if report, err := history.Check(dir); err != nil || report != (history.Report{Versions: 43, Mended: true}) {
				t.Errorf("the check says %+v, %v", report, err)
			}
		})
	}
}

func TestNewVersionsDoNotBuildOnDamageForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, text := t.TempDir(), randomBytes(4000)
		store := open(t, dir)
		must(t, store.Commit(page, nil, nil, entry(text)))
		overwriteStore(t, dir, bytes.ReplaceAll(readStore(t, dir), text[100:120], make([]byte, 20)))
		time.Sleep(11 * time.Minute) // The clock is a fake one.
		must(t, store.Commit(page, text, nil, entry(append(text, '!'))))
		_, err := store.Read(page, 2)
		must(t, err)
		if !strings.Contains(store.Damage(), "1 version ") {
			t.Errorf("the person is told %q", store.Damage())
		}
	})
}

func TestDamageChangesWhenMoreIsLost(t *testing.T) {
	dir, _ := twoFiles(t)
	spoil(t, dir, 0x1F, values["record"].keys...)
	store := open(t, dir)
	var told []string
	for _, n := range []int{29, 30, 30, 31} {
		_, _ = store.Read(page, n)
		told = append(told, store.Damage())
	}
	if told[0] != "" || told[1] == "" || told[2] != told[1] || told[3] == told[2] {
		t.Errorf("the person is told %q", told)
	}
}

func TestPruningPassesDamage(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	must(t, store.Commit(page, nil, nil, aged(20, 90, false)...))
	must(t, store.Close())
	spoil(t, dir, 0x1F, "files", page, "labels", number(1))
	spoil(t, dir, 0x1F, "files", page, "records", number(2))
	store = open(t, dir)
	must(t, store.Commit(page, nil, nil, aged(20, 0, false)...))
	wantIntact(t, store, page, 20)
	wantSound(t, dir)
}

// freelistOf returns the current list of free pages, as part of a store's bytes.
func freelistOf(store []byte) []byte {
	word := binary.NativeEndian.Uint64
	header := store
	if word(store[pageSize+64:]) > word(store[64:]) {
		header = store[pageSize:]
	}
	return store[word(header[48:])*pageSize:][:pageSize]
}

// Left to itself, bbolt may hang on these, ask for terabytes, or write over a page in use.
func TestBrokenStructureIsRebuiltWithNoLoss(t *testing.T) {
	source, entries := twoFiles(t)
	whole := readStore(t, source)
	eachPage := func(harm func(page []byte)) func([]byte) {
		return func(store []byte) {
			for id := 2; id < len(store)/pageSize; id++ {
				if page := store[id*pageSize:]; binary.NativeEndian.Uint64(page) == uint64(id) {
					harm(page)
				}
			}
		}
	}
	for name, harm := range map[string]func(store []byte){
		"both headers":          func(store []byte) { clear(store[:2*pageSize]) },
		"a bit in each header":  func(store []byte) { store[40], store[pageSize+40] = store[40]^1, store[pageSize+40]^1 },
		"each page's length":    eachPage(func(page []byte) { page[15] ^= 0x40 }),
		"each page's count":     eachPage(func(page []byte) { page[11] ^= 0x40 }),
		"the free list's count": func(store []byte) { copy(freelistOf(store)[10:], "\xff\xff\x00\x00\x00\x00\xff\xff\xff\xff\xff") },
		"a used page is free":   func(store []byte) { freelistOf(store)[16]++ },
		"the format's number":   func(store []byte) { copy(store, bytes.ReplaceAll(store, []byte("format1"), []byte("format3"))) },
		"a path":                func(store []byte) { copy(store, bytes.ReplaceAll(store, []byte("page.html"), []byte("pagd.html"))) },
	} {
		t.Run(name, func(t *testing.T) {
			damaged := bytes.Clone(whole)
			harm(damaged)
			dir := folderWith(t, damaged)
			must(t, os.WriteFile(storeFile(dir)+".new", []byte("left by a rebuild that was killed"), 0o600))
			if report, err := history.Check(dir); err != nil || report.Damage == "" {
				t.Errorf("the check says %+v, %v", report, err)
			}
			store, next := open(t, dir), aged(1, 0, false)
			must(t, store.Commit(page, nil, nil, next...))
			if lost := unreadable(t, store, entries); lost != nil || next[0].Number != 41 {
				t.Errorf("lost %v, and went on with version %d", lost, next[0].Number)
			}
			wantIntact(t, store, other, 3)
			wantSetAside(t, store, dir, damaged)
			wantSound(t, dir)
		})
	}
}

// A branch holds nothing but the way to other pages.
func TestALostBranchPageCostsNothing(t *testing.T) {
	dir, random := t.TempDir(), seeded()
	var entries []history.Entry
	for range 150 {
		entries = append(entries, entry(prose(random, 1100)))
	}
	store := open(t, dir)
	must(t, store.Commit(page, nil, nil, entries...))
	must(t, store.Close())
	whole, branches := readStore(t, dir), 0
	for id := 2; id < len(whole)/pageSize; id++ {
		if header := whole[id*pageSize:]; binary.NativeEndian.Uint64(header) != uint64(id) || header[8] != 0x01 {
			continue
		}
		branches++
		damaged := bytes.Clone(whole)
		clear(damaged[id*pageSize:][:pageSize])
		store := open(t, folderWith(t, damaged))
		if wantIntact(t, store, page, 150); !strings.Contains(store.Damage(), "none was lost") {
			t.Errorf("the person is told %q", store.Damage())
		}
	}
	if branches != 3 {
		t.Errorf("%d branches, want those of labels, records and blobs", branches)
	}
}

func TestCheckingAStoreInUseFindsNoFalseDamage(t *testing.T) {
	dir, _ := twoFiles(t)
	store, done := open(t, dir), make(chan error, 1)
	go func() {
		var err error
		for _, e := range aged(200, 0, false) {
			err = errors.Join(err, store.Commit(page, nil, nil, e))
		}
		done <- err
	}()
	for len(done) == 0 {
		if report, err := history.Check(dir); report.Damage != "" || err != nil && !errors.Is(err, history.ErrBusy) {
			t.Errorf("the check says %+v, %v", report, err)
		}
	}
	must(t, <-done)
}
