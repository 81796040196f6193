package history_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func formatOf(t *testing.T, dir string) (format string) {
	t.Helper()
	tamper(t, dir, func(tx *bolt.Tx) error {
		format = string(tx.Bucket([]byte("meta")).Get([]byte("format")))
		return nil
	})
	return format
}

func images(count, size int) (parts [][]byte) {
	for image := range slices.Chunk(randomBytes(count*size*3/4), size*3/4) {
		parts = append(parts, fmt.Appendf(nil, "<img src=\"data:image/png;base64,%s\">\n", base64.StdEncoding.EncodeToString(image)))
	}
	return parts
}

func tableRows(count int) (rows [][]byte) {
	random := seeded()
	for i := range count {
		rows = append(rows, fmt.Appendf(nil, "<tr class=\"invoice\"><td>%d</td><td>%s</td><td class=\"state\">Invoice sent</td></tr>\n", i, prose(random, 63)[3:]))
	}
	return rows
}

func TestMovingCostsAboutTheSizeOfTheMove(t *testing.T) {
	random := seeded()
	for name, c := range map[string]struct {
		parts  [][]byte
		move   func([][]byte) [][]byte
		rounds int
		most   int64
	}{
		"one of five images": {images(5, 1<<20), func(p [][]byte) [][]byte { return slices.Concat(p[1:], p[:1]) }, 20, 200_000},
		"all of 3000 rows": {tableRows(3000), func(p [][]byte) [][]byte {
			random.Shuffle(len(p), func(i, j int) { p[i], p[j] = p[j], p[i] })
			return p
		}, 20, 20 * 3000 * 16},
	} {
		t.Run(name, func(t *testing.T) {
			dir, text := t.TempDir(), bytes.Join(c.parts, nil)
			store := open(t, dir)
			must(t, store.Commit(page, nil, nil, entry(text)))
			start := storeSize(t, dir)
			for range c.rounds {
				previous := text
				c.parts = c.move(c.parts)
				text = insertWord(random, bytes.Join(c.parts, nil))
				must(t, store.Commit(page, previous, nil, entry(text)))
			}
			grown := storeSize(t, dir) - start
			if t.Logf("%d moves in a page of %d bytes took %d bytes", c.rounds, len(text), grown); grown > c.most {
				t.Fail()
			}
			wantIntact(t, store, page, c.rounds+1)
		})
	}
}

// Older releases would misread a move, so they must refuse the store from then on, and no sooner.
func TestTheFirstMoveRaisesTheFormat(t *testing.T) {
	dir, text := folderWith(t, sample(t)), prose(seeded(), 20_000)
	for _, step := range []struct {
		text   []byte
		format string
	}{
		{text, "1"},
		{slices.Concat(text[:5000], []byte("new"), text[9000:]), "1"},
		{slices.Concat(text[9000:], text[:5000]), "2"},
	} {
		store := open(t, dir)
		must(t, store.Commit(page, nil, nil, entry(step.text)))
		must(t, store.Close())
		if got := formatOf(t, dir); got != step.format {
			t.Fatalf("format %s, want %s", got, step.format)
		}
	}
	wantIntact(t, open(t, dir), page, 7)
}
