package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"htmlclay/server/atomicfile"
	"htmlclay/server/history/safebolt"
)

// A new store is built under this name, so that a crash or a full disk can't leave half of one.
func draftPath(path string) string { return path + ".new" }

func removeDraft(path string) {
	_ = os.Remove(draftPath(path))
	_ = os.Remove(draftPath(path) + safebolt.CheckedSuffix)
}

func create(path string) error {
	defer removeDraft(path)
	if err := safebolt.Create(draftPath(path), nil, tidy); err != nil {
		return err
	}
	return atomicfile.Rename(draftPath(path), path)
}

// rebuild replaces the store with all that can be read of it, and keeps the damaged file beside it.
// If there is no room for that, a store that is unusable gives way to an empty one, since saving needs one.
func (s *Store) rebuild(unusable bool) error {
	_ = s.release() // Nothing more is written to it.
	defer removeDraft(s.path)
	outcome, failure := salvage(s.path)
	if failure != nil && !unusable {
		return fmt.Errorf("it could not be rebuilt: %w", failure)
	}
	if failure != nil {
		outcome = toll{failure: failure}
		if err := safebolt.Create(draftPath(s.path), nil, tidy); err != nil {
			return fmt.Errorf("it is damaged, and no new one can be made: %w", err)
		}
	}
	aside := s.path + time.Now().Format(".damaged-20060102-150405.000000")
	// With a link, there is a store under the name at every moment.
	if os.Link(s.path, aside) != nil {
		if err := atomicfile.Rename(s.path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("it is damaged, and could not be moved aside; move it away yourself: %w", err)
		}
	}
	if err := atomicfile.Rename(draftPath(s.path), s.path); err != nil {
		return err
	}
	if failure == nil {
		outcome.add(s.toll.findings)
		outcome.uncounted = outcome.uncounted || s.toll.uncounted || s.toll.failure != nil
	}
	outcome.aside = aside
	s.toll = outcome
	s.announce()
	return nil
}

// salvage makes the draft of a store that is free of damage.
func salvage(path string) (outcome toll, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	broken, err := safebolt.Open(path, layout)
	if err != nil {
		return outcome, err
	}
	err = safebolt.Create(draftPath(path), broken, func(tx *bolt.Tx, gaps safebolt.Gaps) error {
		outcome.uncounted = gaps.LastCommit || gaps.Anywhere || slices.ContainsFunc(gaps.Buckets, hidesFiles)
		return tidy(tx, gaps)
	})
	if err = errors.Join(err, broken.Close()); err != nil {
		return outcome, err
	}
	db, err := safebolt.Open(draftPath(path), layout)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	report, err := inspect(db, &outcome.findings)
	if err != nil {
		return outcome, err
	}
	outcome.kept = report.Versions
	return outcome, db.Update(func(root *bucket) error { return writeOff(root, outcome.findings) })
}

// hidesFiles reports whether a gap may have taken versions with their labels. Any other shows when they are read.
func hidesFiles(gap safebolt.Path) bool {
	return len(gap) == 0 || len(gap) < 3 && bytes.Equal(gap[0], filesBucket)
}

// writeOff notes each loss in the store, so that it is not found again.
func writeOff(root *bucket, found findings) error {
	for _, lost := range slices.SortedFunc(maps.Keys(found.lost), func(a, b loss) int { return a.number - b.number }) {
		f := findFile(root, lost.path, &findings{})
		if lost.what == lostNote {
			f.setNote(nil)
			continue
		}
		l := f.describe(lost.number)
		if lost.what == lostVersion {
			l.Lost = true
			needSecondFormat(root)
		}
		if err := f.putLabel(l); err != nil {
			return err
		}
	}
	return nil
}
