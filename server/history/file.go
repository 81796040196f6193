package history

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Retention: a version stays while either rule covers it.
const (
	keepNewest = 20
	keepFor    = 60 * 24 * time.Hour
)

var (
	labelsBucket  = []byte("labels")
	recordsBucket = []byte("records")
	noteKey       = []byte("note")
)

// A file is one path's history within a transaction. Labels and records are keyed
// by version number. A record outlives its label while later ones build on it.
type file struct {
	*bolt.Bucket
	labels, records *bolt.Bucket
}

func key(number int) []byte   { return binary.BigEndian.AppendUint64(nil, uint64(number)) }
func numberOf(key []byte) int { return int(binary.BigEndian.Uint64(key)) }

// findFile returns nil for a path that has no history.
func findFile(tx *bolt.Tx, path string) *file {
	bucket := tx.Bucket(filesBucket).Bucket([]byte(path))
	if bucket == nil {
		return nil
	}
	f := &file{bucket, bucket.Bucket(labelsBucket), bucket.Bucket(recordsBucket)}
	f.labels.FillPercent, f.records.FillPercent = 1, 1 // Keys only ever rise.
	return f
}

func ensureFile(tx *bolt.Tx, path string) (*file, error) {
	if f := findFile(tx, path); f != nil {
		return f, nil
	}
	bucket, err := tx.Bucket(filesBucket).CreateBucket([]byte(path))
	if err != nil {
		return nil, err
	}
	for _, name := range [][]byte{labelsBucket, recordsBucket} {
		if _, err := bucket.CreateBucket(name); err != nil {
			return nil, err
		}
	}
	return findFile(tx, path), nil
}

// last is the newest version's number, or 0.
func (f *file) last() int { return int(f.records.Sequence()) }

func (f *file) has(number int) bool { return f != nil && f.labels.Get(key(number)) != nil }

func (f *file) record(number int) (*record, error) { return parseRecord(f.records.Get(key(number))) }

func (f *file) label(v Version) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return f.labels.Put(key(v.Number), data)
}

func parseLabel(key, data []byte) (Version, error) {
	v := Version{Number: numberOf(key)}
	if err := json.Unmarshal(data, &v); err != nil {
		return v, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return v, nil
}

func (f *file) setNote(note []byte) error {
	if note == nil {
		return f.Delete(noteKey)
	}
	return f.Put(noteKey, note)
}

// content walks back through the records, copying each byte once, from the version that brought it.
func (f *file) content(number int) ([]byte, error) {
	newest, err := f.record(number)
	if err != nil {
		return nil, err
	}
	content := make([]byte, newest.size())
	blobs := blobReader{tx: f.Tx()}
	var own, spare []want
	for wants := []want{{into: content}}; len(wants) > 0; number-- {
		r, err := f.record(number)
		if err != nil {
			return nil, err
		}
		own, spare = r.split(wants, own[:0], spare[:0])
		wants, spare = spare, wants
		if r.blob == 0 {
			for _, w := range own {
				copy(w.into, r.inline[w.from:])
			}
		} else if err := blobs.fill(r.blob, own); err != nil {
			return nil, err
		}
	}
	if !newest.describes(content) {
		return nil, errBadRecord
	}
	return content, nil
}

// prune drops the oldest versions that retention no longer covers.
func (f *file) prune(now time.Time) error {
	protected := -1
	for {
		oldest, err := parseLabel(f.labels.Cursor().First())
		if err != nil {
			return err
		}
		expired := now.Sub(oldest.Time) > keepFor
		if expired && protected < 0 {
			if protected, err = f.oldestProtected(); err != nil {
				return err
			}
		}
		if !expired || oldest.Number >= protected {
			return f.dropRecordsBefore(oldest.Number)
		}
		if err := f.labels.Delete(key(oldest.Number)); err != nil {
			return err
		}
	}
}

// oldestProtected is the number from which all versions stay whatever their age, or 0 if all do.
func (f *file) oldestProtected() (int, error) {
	cursor, shown := f.labels.Cursor(), 0
	for k, data := cursor.Last(); k != nil; k, data = cursor.Prev() {
		v, err := parseLabel(k, data)
		if err != nil {
			return 0, err
		}
		if !v.Hidden {
			shown++
		}
		if shown == keepNewest {
			return v.Number, nil
		}
	}
	return 0, nil
}

// dropRecordsBefore deletes the records and blobs that neither this version nor a later one needs.
func (f *file) dropRecordsBefore(number int) error {
	kept, err := f.record(number)
	if err != nil {
		return err
	}
	first, _ := f.records.Cursor().First()
	for n := numberOf(first); n < number-kept.depth; n++ {
		r, err := f.record(n)
		if err == nil && r.blob != 0 {
			err = f.Tx().Bucket(blobsBucket).DeleteBucket(key(r.blob))
		}
		if err = errors.Join(err, f.records.Delete(key(n))); err != nil {
			return err
		}
	}
	return nil
}

// adopt appends another file's versions to this one's. They keep their numbers if this has none.
func (f *file) adopt(other *file) error {
	shift := 0
	if first, _ := other.records.Cursor().First(); first != nil && f.last() > 0 {
		shift = f.last() + 1 - numberOf(first)
	}
	copyAll := func(to, from *bolt.Bucket) error {
		return from.ForEach(func(k, value []byte) error { return to.Put(key(numberOf(k)+shift), bytes.Clone(value)) })
	}
	return errors.Join(
		copyAll(f.labels, other.labels),
		copyAll(f.records, other.records),
		f.records.SetSequence(uint64(max(f.last(), other.last()+shift))),
		f.setNote(bytes.Clone(other.Get(noteKey))),
	)
}
