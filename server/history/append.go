package history

import (
	"bytes"
	"time"
)

// rereadAfter is how long versions go on being added to a chain that has not been read back.
const rereadAfter = 10 * time.Minute

// Commit adds versions to a file's history and, unless note is nil, replaces its note: all or
// nothing, durably. It prunes old versions, and sets each entry's Number and Size, which a caller
// that passes a slice can read. previous is the content last added, if the caller has it at hand;
// anything else, or nil, only costs a read.
func (s *Store) Commit(path string, previous []byte, note *[]byte, entries ...Entry) error {
	if len(entries) == 0 {
		return s.change(path, func(f *file) error {
			if note != nil {
				f.setNote(*note)
			}
			return nil
		})
	}
	return s.use(func(found *findings) error {
		blobs := blobWriter{db: s.db, encoders: &s.encoders}
		var base base
		err := s.db.View(func(root *bucket) error {
			blobs.lastID = lastBlobID(root)
			base = s.findBase(findFile(root, path, found), previous)
			return nil
		})
		if err != nil {
			return err
		}
		records, err := prepareRecords(&blobs, base, entries)
		if err != nil {
			return err
		}
		err = s.updateFile(path, found, func(f *file) error {
			if err := f.add(entries, records); err != nil {
				return err
			}
			if note != nil {
				f.setNote(*note)
			}
			f.prune(time.Now())
			return blobs.finish(f.root)
		})
		if err == nil && !base.assumed {
			s.readAt[path] = time.Now()
		}
		return err
	})
}

// A base is the version that the next one builds on. With no record, the next is stored whole.
type base struct {
	record  *record
	content []byte
	// assumed is set if the content is the caller's, and was not read from the store.
	assumed bool
}

// findBase reads the newest version back now and then, even if the caller has it:
// all that builds on a damaged one would be lost as well.
func (s *Store) findBase(f *file, hint []byte) base {
	if f == nil || f.last == 0 {
		return base{}
	}
	r, err := f.record(f.last)
	if err == nil && time.Since(s.readAt[f.path]) < rereadAfter && r.describes(hint) {
		return base{record: r, content: hint, assumed: true}
	}
	content, err := f.read(f.last)
	if err != nil {
		return base{}
	}
	return base{record: r, content: content}
}

// prepareRecords returns each entry's record, and hands large runs of new bytes to blobs.
func prepareRecords(blobs *blobWriter, last base, entries []Entry) (records []record, err error) {
	for _, e := range entries {
		r, pieces := newRecord(last.record, last.content, e.Content)
		if totalSize(pieces) <= maxInline {
			r.inline = bytes.Join(pieces, nil)
		} else if r.blob, err = blobs.add(pieces); err != nil {
			return nil, err
		}
		records = append(records, r)
		last = base{record: &r, content: e.Content}
	}
	return records, nil
}

func (f *file) add(entries []Entry, records []record) error {
	for i, r := range records {
		e := &entries[i]
		e.Number, e.Size = f.last+1, len(e.Content)
		if err := f.putLabel(label{Version: e.Version}); err != nil {
			return err
		}
		f.putRecord(e.Number, r.marshal())
		if !ascending(r.spans) {
			needSecondFormat(f.root)
		}
	}
	return nil
}
