package history_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"htmlclay/server/history"
)

const pageSize = 4096

// sample is a store as the first release wrote it. Later releases must read it, so it is never regenerated.
func sample(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "format1.db"))
	must(t, err)
	return data
}

func folderWith(t *testing.T, store []byte) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(storeFile(dir), store, 0o600))
	return dir
}

func TestFormat1StaysReadable(t *testing.T) {
	store := open(t, folderWith(t, sample(t)))
	wantIntact(t, store, page, 4)
	wantIntact(t, store, "/home/caf\u00e9.htmlclay", 1)
	got := versions(t, store, page)[1]
	want := history.Version{
		Number: 3, Time: time.Date(2027, 1, 2, 9, 3, 0, 0, time.UTC), Size: got.Size, Etag: got.Etag, Who: "program",
		Hidden: true, Base: "0123456789abcdef", Tab: "tab-1", Command: "./agent.sh", Request: "request-1", Text: "Add a word",
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if note, err := store.Note(page); string(note) != `{"open":[]}` {
		t.Errorf("the note is %q: %v", note, err)
	}
	must(t, store.Append(page, nil, aged(1, 0, false)...))
	wantIntact(t, store, page, 5)
}

func TestNewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	dir := folderWith(t, sample(t))
	db, err := bolt.Open(storeFile(dir), 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("2")) }))
	must(t, db.Close())
	for range 2 {
		if _, err := history.Open(dir); err == nil || !strings.Contains(err.Error(), "install a newer htmlclay") {
			t.Fatalf("got %v", err)
		}
	}
}

func TestAStoreInUseIsNotDamaged(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, sample(t))
	first := open(t, dir)
	if _, err := history.Open(dir); err == nil || !strings.Contains(err.Error(), "another htmlclay") {
		t.Fatalf("got %v", err)
	}
	wantIntact(t, first, page, 4)
}

func TestClosedStoreRefuses(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, store.Close())
	if err := store.SetNote(page, nil); !errors.Is(err, os.ErrClosed) {
		t.Fatalf("got %v", err)
	}
}

func TestDamageAtOpenIsSetAside(t *testing.T) {
	whole := sample(t)
	for name, damaged := range map[string][]byte{
		"empty":           {},
		"short junk":      []byte("not a database"),
		"long junk":       bytes.Repeat([]byte("junk"), 10_000),
		"cut off":         whole[:3*pageSize],
		"zeros past meta": slices.Concat(whole[:2*pageSize], make([]byte, len(whole))),
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t, folderWith(t, damaged))
			if kept, err := os.ReadFile(store.SetAside()); err != nil || !bytes.Equal(kept, damaged) {
				t.Fatalf("not set aside as it was: %v", err)
			}
			must(t, store.Append(page, nil, aged(1, 0, false)...))
			wantIntact(t, store, page, 1)
		})
	}
}

// Whichever page is spoiled, a read is right or says so, and saving goes on.
func TestDamageAnywhere(t *testing.T) {
	whole, foundLate := sample(t), 0
	for at := 2 * pageSize; at < len(whole); at += pageSize {
		for _, skip := range []int{0, 200} {
			damaged := bytes.Clone(whole)
			copy(damaged[at+skip:at+pageSize], bytes.Repeat([]byte{0xA5}, pageSize))
			store := open(t, folderWith(t, damaged))
			if store.SetAside() == "" && !readsWhole(t, store) {
				foundLate++
			}
			must(t, store.Append(page, nil, entry([]byte("next"))))
			if newest := versions(t, store, page)[0]; newest.Number != 5 && store.SetAside() == "" {
				t.Fatalf("damage at %d reset the history silently", at+skip)
			}
			must(t, store.Close())
		}
	}
	if foundLate == 0 {
		t.Fatal("no damage lay deep enough to be found after opening")
	}
}

func readsWhole(t *testing.T, store *history.Store) bool {
	t.Helper()
	for v, err := range store.Versions(page) {
		var content []byte
		if err == nil {
			content, err = store.Read(page, v.Number)
		}
		if errors.Is(err, history.ErrDamaged) && store.SetAside() != "" {
			return false
		}
		if err != nil || history.Etag(content) != v.Etag {
			t.Fatalf("version %d reads wrong: %v", v.Number, err)
		}
	}
	return true
}
