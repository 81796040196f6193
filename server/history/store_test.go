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

// tamper changes a closed store through bbolt, which leaves its structure sound.
func tamper(t *testing.T, dir string, edit func(*bolt.Tx) error) {
	t.Helper()
	db, err := bolt.Open(storeFile(dir), 0o600, nil)
	must(t, err)
	must(t, errors.Join(db.Update(edit), db.Close()))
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
	must(t, store.Commit(page, nil, nil, aged(1, 0, false)...))
	wantIntact(t, store, page, 5)
	if store.Damage() != "" {
		t.Error(store.Damage())
	}
}

func TestNewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	dir := folderWith(t, sample(t))
	tamper(t, dir, func(tx *bolt.Tx) error {
		return errors.Join(tx.DeleteBucket([]byte("blobs")), tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("4")))
	})
	before := readStore(t, dir)
	for range 2 {
		if _, err := history.Open(dir); err == nil || !strings.Contains(err.Error(), "install a newer htmlclay") {
			t.Fatalf("got %v", err)
		}
	}
	if !bytes.Equal(readStore(t, dir), before) {
		t.Error("it was changed")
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
	if err := store.Commit(page, nil, new([]byte)); !errors.Is(err, os.ErrClosed) {
		t.Fatalf("got %v", err)
	}
}

// wantSetAside looks for the damaged file under the name that the person is told.
func wantSetAside(t *testing.T, store *history.Store, dir string, damaged []byte) {
	t.Helper()
	aside, _ := filepath.Glob(storeFile(dir) + ".damaged-*")
	if len(aside) != 1 || !strings.Contains(store.Damage(), aside[0]) {
		t.Fatalf("%q were set aside, and the person is told %q", aside, store.Damage())
	}
	if kept, err := os.ReadFile(aside[0]); err != nil || !bytes.Equal(kept, damaged) {
		t.Fatalf("not set aside as it was: %v", err)
	}
}

func TestAStoreWithNothingLeftGivesWayToANewOne(t *testing.T) {
	whole := sample(t)
	for name, damaged := range map[string][]byte{
		"empty":           {},
		"short junk":      []byte("not a database"),
		"long junk":       bytes.Repeat([]byte("junk"), 10_000),
		"cut off":         whole[:3*pageSize],
		"zeros past meta": slices.Concat(whole[:2*pageSize], make([]byte, len(whole))),
	} {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, damaged)
			store := open(t, dir)
			wantSetAside(t, store, dir, damaged)
			must(t, store.Commit(page, nil, nil, aged(1, 0, false)...))
			wantIntact(t, store, page, 1)
		})
	}
}
