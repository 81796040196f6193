package history

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"htmlclay/server/history/safebolt"
)

// Relocate gives each history the path that to returns for its own, all in one commit, so two may swap.
// It fails if two would share a path. The receipt is stored with it, for whatever else has to follow.
func (s *Store) Relocate(to func(path string) string, receipt []byte) error {
	if err := s.Flush(); err != nil {
		return err
	}
	return s.use(func(found *findings) error {
		clear(s.readAt)
		return s.db.Update(func(root *bucket) error {
			files := root.Bucket(filesBucket)
			moved, taken := map[string]tree{}, map[string]bool{}
			for _, name := range files.Keys() {
				from := string(name)
				if taken[to(from)] {
					return fmt.Errorf("two files can't both have %s", to(from))
				}
				if taken[to(from)] = true; to(from) != from {
					if err := findFile(root, from, found).relocateLoaded(to); err != nil {
						return err
					}
					moved[from] = readTree(files.Bucket(name), layout.Names["files"].Each)
				}
			}
			for from := range moved {
				files.Delete([]byte(from))
			}
			for from, holder := range moved {
				holder.sequence = safebolt.Seal([]byte(to(from)))
				holder.writeTo(files.Ensure([]byte(to(from))))
			}
			root.Bucket(metaBucket).Put(receiptKey, sealed(receipt))
			return nil
		})
	})
}

// Receipt returns what the last Relocate was given, or nil.
func (s *Store) Receipt() (receipt []byte, err error) {
	err = s.use(func(*findings) error {
		return s.db.View(func(root *bucket) error {
			receipt = unsealed(root.Bucket(metaBucket).Get(receiptKey))
			return nil
		})
	})
	return receipt, err
}

// DropReceipt forgets it.
func (s *Store) DropReceipt() error {
	return s.use(func(*findings) error {
		return s.update(func(root *bucket) error {
			root.Bucket(metaBucket).Delete(receiptKey)
			return nil
		})
	})
}

// relocateLoaded has the labels name the new paths of the files that the page loads.
func (f *file) relocateLoaded(to func(string) string) error {
	if f == nil {
		return nil
	}
	for number := f.first; number <= f.last; number++ {
		if !bytes.Contains(f.labels.Get(key(number)), []byte(`"files":`)) {
			continue
		}
		l, ok := f.label(number)
		if !ok {
			continue
		}
		for i := range l.Files {
			l.Files[i].Path = to(l.Files[i].Path)
		}
		if err := f.putLabel(l); err != nil {
			return err
		}
	}
	return nil
}

// A tree is a bucket in memory.
type tree struct {
	sequence uint64
	values   map[string][]byte
	buckets  map[string]tree
}

func readTree(b *bucket, s *shape) tree {
	t := tree{sequence: b.Sequence(), values: map[string][]byte{}, buckets: map[string]tree{}}
	for _, name := range b.Keys() {
		if inner := s.Names[string(name)]; inner != nil {
			t.buckets[string(name)] = readTree(b.Bucket(name), inner)
		} else {
			t.values[string(name)] = bytes.Clone(b.Get(name))
		}
	}
	return t
}

func (t tree) writeTo(b *bucket) {
	b.SetSequence(t.sequence)
	for _, name := range slices.Sorted(maps.Keys(t.values)) {
		b.Put([]byte(name), t.values[name])
	}
	for name, inner := range t.buckets {
		inner.writeTo(b.Ensure([]byte(name)))
	}
}
