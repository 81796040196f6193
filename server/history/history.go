// Package history keeps the versions of files in one bbolt database. A version
// is stored as its difference from the one before, so it costs about as much
// as the change. docs/storage.md describes the format.
package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"iter"
	"math"
	"time"

	bolt "go.etcd.io/bbolt"
)

// ErrNoVersion means that the file never had that version, or that it was pruned.
var ErrNoVersion = errors.New("no such version")

// Version labels one state of a file. The store sets Number and Size.
type Version struct {
	// Number counts from 1 for each file.
	Number int       `json:"-"`
	Time   time.Time `json:"time"`
	Size   int       `json:"size"`
	Etag   string    `json:"etag,omitempty"`
	Who    string    `json:"who,omitempty"`
	// Hidden marks a draft or a merge base. It doesn't count toward the newest 20 that are always kept.
	Hidden bool `json:"hidden,omitempty"`
	// Torn marks a write that was empty or cut off.
	Torn    bool   `json:"torn,omitempty"`
	Base    string `json:"base,omitempty"`
	Tab     string `json:"tab,omitempty"`
	Command string `json:"command,omitempty"`
	Request string `json:"request,omitempty"`
	Text    string `json:"text,omitempty"`
	// Undoes is the number of the version that an undo takes back.
	Undoes int `json:"undoes,omitempty"`
}

// Entry is a version to append.
type Entry struct {
	Version
	Content []byte
}

// Etag names a file's bytes: the first 16 hex digits of their SHA-256.
func Etag(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:8])
}

// Append adds versions to a file's history, all or none, durably, and prunes old
// ones. It sets each entry's Number and Size, which a caller that passes a slice
// can read. previous is the content last appended, if the caller has it at hand;
// anything else, or nil, only costs a read.
func (s *Store) Append(path string, previous []byte, entries ...Entry) error {
	if len(entries) == 0 {
		return nil
	}
	return s.write(func(db *bolt.DB) error {
		blobs := blobWriter{db: db}
		records, err := prepareRecords(&blobs, path, previous, entries)
		if err != nil {
			return err
		}
		return updateFile(db, path, func(f *file) error {
			for i := range entries {
				e := &entries[i]
				e.Number, e.Size = f.last()+1, len(e.Content)
				err := errors.Join(f.label(e.Version), f.records.Put(key(e.Number), records[i]), f.records.SetSequence(uint64(e.Number)))
				if err != nil {
					return err
				}
			}
			if err := blobs.finish(f.Tx()); err != nil {
				return err
			}
			return f.prune(time.Now())
		})
	})
}

// prepareRecords returns each entry's stored record, and hands large runs of new bytes to blobs.
func prepareRecords(blobs *blobWriter, path string, previous []byte, entries []Entry) (records [][]byte, err error) {
	var last *record
	err = blobs.db.View(func(tx *bolt.Tx) (err error) {
		blobs.lastID = int(tx.Bucket(blobsBucket).Sequence())
		f := findFile(tx, path)
		if f == nil || f.last() == 0 {
			return nil
		}
		if last, err = f.record(f.last()); err == nil && !last.describes(previous) {
			previous, err = f.content(f.last())
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		r, pieces := newRecord(last, previous, e.Content)
		if totalSize(pieces) <= maxInline {
			r.inline = bytes.Join(pieces, nil)
		} else if r.blob, err = blobs.add(pieces); err != nil {
			return nil, err
		}
		records, last, previous = append(records, r.marshal()), &r, e.Content
	}
	return records, nil
}

// Versions yields a file's versions, newest first, hidden ones included. It
// reads a few at a time, and the loop's body may use the store.
func (s *Store) Versions(path string) iter.Seq2[Version, error] {
	return func(yield func(Version, error) bool) {
		for newest, limit := math.MaxInt, 4; ; limit = min(2*limit, 512) {
			batch, err := s.versionsFrom(path, newest, limit)
			if err != nil {
				yield(Version{}, err)
				return
			}
			for _, v := range batch {
				if !yield(v, nil) {
					return
				}
				newest = v.Number - 1
			}
			if len(batch) < limit {
				return
			}
		}
	}
}

func (s *Store) versionsFrom(path string, newest, limit int) (batch []Version, err error) {
	err = s.read(path, func(f *file) error {
		if f == nil {
			return nil
		}
		cursor := f.labels.Cursor()
		k, data := cursor.Seek(key(min(newest, f.last())))
		for ; k != nil && len(batch) < limit; k, data = cursor.Prev() {
			v, err := parseLabel(k, data)
			if err != nil {
				return err
			}
			if v.Number <= newest {
				batch = append(batch, v)
			}
		}
		return nil
	})
	return batch, err
}

// Read returns a version's content.
func (s *Store) Read(path string, number int) (content []byte, err error) {
	err = s.read(path, func(f *file) (err error) {
		if !f.has(number) {
			return ErrNoVersion
		}
		content, err = f.content(number)
		return err
	})
	return content, err
}

// Update rewrites the labels of version v.Number. Its Size and content stay.
func (s *Store) Update(path string, v Version) error {
	return s.change(path, func(f *file) error {
		if !f.has(v.Number) {
			return ErrNoVersion
		}
		r, err := f.record(v.Number)
		if err != nil {
			return err
		}
		v.Size = r.size()
		return f.label(v)
	})
}

// Rename moves a file's history and note to a new path. If that path has a
// history, the moved versions are renumbered to follow it.
func (s *Store) Rename(from, to string) error {
	return s.change(to, func(target *file) error {
		source := findFile(target.Tx(), from)
		if source == nil || from == to {
			return nil
		}
		if err := target.adopt(source); err != nil {
			return err
		}
		return target.Tx().Bucket(filesBucket).DeleteBucket([]byte(from))
	})
}

// SetNote durably keeps one small value for a file. nil deletes it.
func (s *Store) SetNote(path string, note []byte) error {
	return s.change(path, func(f *file) error { return f.setNote(note) })
}

// Note returns a file's note, or nil.
func (s *Store) Note(path string) (note []byte, err error) {
	err = s.read(path, func(f *file) error {
		if f != nil {
			note = bytes.Clone(f.Get(noteKey))
		}
		return nil
	})
	return note, err
}
