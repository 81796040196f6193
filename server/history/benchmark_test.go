package history_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"htmlclay/server/history"
)

func BenchmarkAppend(b *testing.B) {
	for _, size := range []int{2_000, 500_000, 50_000_000} {
		random := seeded()
		text := prose(random, size)
		for name, edited := range map[string][]byte{
			"word":      insertWord(random, text),
			"three":     insertWord(random, insertWord(random, insertWord(random, text))),
			"every-tag": bytes.ReplaceAll(text, []byte("<p>"), []byte("<p class=a>")),
			"rewrite":   prose(random, size),
		} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				store, before, after := open(b, b.TempDir()), text, edited
				must(b, store.Commit(page, nil, nil, entry(before)))
				b.ReportAllocs()
				for b.Loop() {
					must(b, store.Commit(page, before, nil, history.Entry{Version: history.Version{Time: time.Now()}, Content: after}))
					before, after = after, before
				}
			})
		}
	}
}

// BenchmarkRead reads the version that is furthest from a whole copy.
func BenchmarkRead(b *testing.B) {
	store, random := open(b, b.TempDir()), seeded()
	text := prose(random, 500_000)
	for range 256 {
		text = insertWord(random, text)
		must(b, store.Commit(page, nil, nil, entry(text)))
	}
	for b.Loop() {
		_, err := store.Read(page, 256)
		must(b, err)
	}
}

func tenThousandVersions(b *testing.B) (dir string) {
	b.Helper()
	dir = b.TempDir()
	store := open(b, dir)
	for range 10 {
		must(b, store.Commit(page, nil, nil, aged(1000, 0, false)...))
	}
	must(b, store.Close())
	return dir
}

// After a crash, every page is checked.
func BenchmarkFirstWriteWith10000Versions(b *testing.B) {
	dir := tenThousandVersions(b)
	for _, after := range []string{"quit", "crash"} {
		b.Run(after, func(b *testing.B) {
			for b.Loop() {
				if after == "crash" {
					must(b, os.Remove(storeFile(dir)+".checked"))
				}
				store, err := history.Open(dir)
				must(b, err)
				must(b, errors.Join(store.Commit(page, nil, new([]byte("note"))), store.Close()))
			}
		})
	}
}

func BenchmarkOpenWith10000Versions(b *testing.B) {
	dir := tenThousandVersions(b)
	for b.Loop() {
		store, err := history.Open(dir)
		must(b, err)
		_, err = store.Read(page, 10_000)
		must(b, err)
		must(b, store.Close())
	}
}
