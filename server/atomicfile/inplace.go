package atomicfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A journal is the lengths of the old and the new content, then the two contents.
const journalHeaderSize = 16

// overwrite writes into the file itself, behind a journal from which Recover can finish the job.
func overwrite(path string, data, expected []byte) error {
	journal, err := writeJournal(path, expected, data)
	if err != nil {
		return err
	}
	mayBeTorn, err := writeChecked(path, data, expected)
	if !mayBeTorn { // Otherwise the journal stays for Recover.
		_ = os.Remove(journal)
	}
	return err
}

// writeChecked compares and writes through one handle. After a failure it tries to put the old content back.
func writeChecked(path string, data, expected []byte) (mayBeTorn bool, err error) {
	f, err := openToOverwrite(path)
	if err != nil {
		return false, err
	}
	if err := holds(f, expected); err != nil {
		_ = f.Close()
		return false, err
	}
	if err = fill(f, data); err != nil {
		return errors.Join(fill(f, expected), finishOverwrite(f)) != nil, err
	}
	err = finishOverwrite(f)
	return err != nil, err
}

func writeJournal(path string, before, after []byte) (string, error) {
	header := binary.BigEndian.AppendUint64(nil, uint64(len(before)))
	header = binary.BigEndian.AppendUint64(header, uint64(len(after)))
	syncName := func(*os.File) error { return syncFolder(filepath.Dir(path)) }
	return writeTemp(path, journalSuffix, syncName, header, before, after)
}

// fill truncates last, so the file is never empty and old content fits again after a failure.
func fill(f *os.File, data []byte) error {
	if _, err := f.WriteAt(data, 0); err != nil {
		return err
	}
	return f.Truncate(int64(len(data)))
}

// replay completes the journal's write if the file is torn. A file that is
// whole, or that somebody has edited since the crash, is left alone.
func replay(journal, path string) error {
	info, err := os.Lstat(journal)
	if err != nil || !info.Mode().IsRegular() || !isOurs(info) {
		return err // In a shared folder, anybody could have put it there.
	}
	record, err := os.ReadFile(journal)
	if err != nil || len(record) < journalHeaderSize {
		return err
	}
	contents := record[journalHeaderSize:]
	split, rest := binary.BigEndian.Uint64(record), binary.BigEndian.Uint64(record[8:])
	if split > uint64(len(contents)) || rest != uint64(len(contents))-split {
		return nil // The crash came before the file was touched.
	}
	current, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || !isTorn(current, contents[:split], contents[split:]) {
		return err
	}
	_, err = writeChecked(path, contents[split:], current)
	return err
}

// isTorn reports whether current is a blend of the two. After a power cut, blocks
// may have reached the disk in any order, and new ones that did not read as zeros.
func isTorn(current, before, after []byte) bool {
	if bytes.Equal(current, before) || bytes.Equal(current, after) ||
		len(current) < min(len(before), len(after)) || len(current) > max(len(before), len(after)) {
		return false
	}
	for i, b := range current {
		var old byte
		if i < len(before) {
			old = before[i]
		}
		if b != old && (i >= len(after) || b != after[i]) {
			return false
		}
	}
	return true
}
