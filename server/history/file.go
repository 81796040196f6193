package history

import (
	"bytes"
	"cmp"
	"slices"

	"htmlclay/server/history/safebolt"
)

// A file is one path's history within a transaction. Labels and records are keyed
// by version number. A record outlives its label while later ones build on it.
type file struct {
	*findings
	path                          string
	root, holder, labels, records *bucket
	// All versions have numbers from first to last. last is 0 if there are none.
	first, last int
}

// findFile returns nil for a path that has no history.
func findFile(root *bucket, path string, found *findings) *file {
	holder := root.Bucket(filesBucket).Bucket([]byte(path))
	if holder == nil {
		return nil
	}
	f := &file{findings: found, path: path, root: root, holder: holder}
	f.labels, f.records = holder.Bucket(labelsBucket), holder.Bucket(recordsBucket)
	f.first, f.last = max(numberOf(f.records.First()), 1), numberOf(f.records.Last())
	return f
}

// ensureFile returns nil only if the transaction has failed.
func ensureFile(root *bucket, path string, found *findings) *file {
	ensureHolder(root, path)
	f := findFile(root, path, found)
	// The newest version always has a label. Once another follows it, a lost one would pass for pruned.
	if f != nil && f.last > 0 && f.labels.Get(key(f.last)) == nil {
		f.labels.Put(key(f.last), missing)
	}
	return f
}

func ensureHolder(root *bucket, path string) *bucket {
	holder := root.Bucket(filesBucket).Ensure([]byte(path))
	holder.SetSequence(safebolt.Seal([]byte(path)))
	holder.Ensure(labelsBucket)
	holder.Ensure(recordsBucket)
	return holder
}

func (f *file) putRecord(number int, record []byte) {
	f.records.Put(key(number), record)
	f.records.SetSequence(uint64(number))
	if f.last == 0 {
		f.first = number
	}
	f.last = number
}

// setNote keeps the note's seal as the sequence of labels, which has no other use.
func (f *file) setNote(note []byte) {
	if note == nil {
		f.holder.Delete(noteKey)
	} else {
		f.holder.Put(noteKey, note)
	}
	f.labels.SetSequence(safebolt.Seal(note))
}

// note returns nil also for one that is damaged.
func (f *file) note() []byte {
	stored := f.holder.Get(noteKey)
	note := f.unseal(stored, f.labels.Sequence())
	if note == nil && stored != nil {
		f.lose(loss{lostNote, f.path, 0})
	}
	return bytes.Clone(note)
}

// read is content, checked against the label.
func (f *file) read(number int) ([]byte, error) {
	if !f.has(number) {
		return nil, ErrNoVersion
	}
	l, labelled := f.label(number)
	if labelled && l.Lost {
		return nil, ErrDamaged
	}
	content, err := f.content(number)
	if err != nil || labelled && len(content) != l.Size {
		f.lose(loss{lostVersion, f.path, number})
		return nil, ErrDamaged
	}
	return content, nil
}

// content walks back through the records, copying each byte once, from the version that brought it.
// Damage to a part that this version no longer has does it no harm.
func (f *file) content(number int) ([]byte, error) {
	newest, err := f.record(number)
	if err != nil {
		return nil, err
	}
	content := make([]byte, newest.size())
	blobs := blobReader{findings: f.findings, blobs: f.root.Bucket(blobsBucket)}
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
			continue
		}
		slices.SortFunc(own, func(a, b want) int { return cmp.Compare(a.from, b.from) })
		if err := blobs.fill(r.blob, own); err != nil {
			return nil, err
		}
	}
	if !newest.describes(content) {
		return nil, ErrDamaged
	}
	return content, nil
}
