// Package history keeps the versions of files in one bbolt database. A version
// is stored as its difference from the one before, so it costs about as much
// as the change. docs/history-store.md describes the format.
package history

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"math"
	"time"
)

// ErrNoVersion means that the file never had that version, or that it was pruned.
var ErrNoVersion = errors.New("no such version")

// ErrDamaged means that damage to the store has cost that version. Others can still be read.
var ErrDamaged = errors.New("it was lost to damage in the history store")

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
	// Found marks a write that was found at a start, and may be a save that a crash kept out of history.
	Found bool `json:"found,omitempty"`
	// Replayed marks a save of what a returning tab brought, which may have been in the file before a crash.
	Replayed bool `json:"replayed,omitempty"`
	// Files are what the same request or undo did to the files that the page loads.
	Files []FileChange `json:"files,omitempty"`
}

// FileChange names two states in the history of another file, by their etags. A missing file has none.
type FileChange struct {
	Path   string `json:"path"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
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

// Versions yields a file's versions, newest first, hidden ones included. It
// reads a few at a time, and the loop's body may use the store. Damage never
// ends it: a version whose label is lost comes with the Who "unknown".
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
	err = s.view(path, func(f *file) error {
		if batch = nil; f == nil {
			return nil
		}
		for number := min(newest, f.last); number >= f.first && len(batch) < limit; number-- {
			if !f.has(number) {
				continue
			}
			if l := f.describe(number); !l.Lost {
				batch = append(batch, l.Version)
			}
		}
		return nil
	})
	return batch, err
}

// Read returns a version's content, or ErrNoVersion or ErrDamaged.
func (s *Store) Read(path string, number int) (content []byte, err error) {
	err = s.view(path, func(f *file) (err error) {
		content, err = f.read(number)
		return err
	})
	if errors.Is(err, ErrDamaged) {
		return nil, fmt.Errorf("version %d can't be read: %w", number, err)
	}
	return content, err
}

// Update rewrites the labels of version v.Number. Its Size and content stay.
func (s *Store) Update(path string, v Version) error {
	return s.change(path, func(f *file) error {
		if !f.has(v.Number) {
			return ErrNoVersion
		}
		l := f.describe(v.Number)
		v.Size = l.Size
		return f.putLabel(label{v, l.Lost})
	})
}

// Note returns a file's note, or nil if it has none or that is damaged.
func (s *Store) Note(path string) (note []byte, err error) {
	err = s.view(path, func(f *file) error {
		if note = nil; f != nil {
			note = f.note()
		}
		return nil
	})
	return note, err
}
