// Package atomicfile writes files so that a crash, a full disk or another
// writer never leaves half of one, and a write that returned is on the disk.
package atomicfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

var (
	// ErrChanged means that another writer got there first. Its bytes stay in place.
	ErrChanged = errors.New("the file changed on disk during the save")
	// ErrReadOnly means that the file's permissions forbid writing it.
	ErrReadOnly = errors.New("the file is read-only; make it writable to save")

	errNotRegular = errors.New("not a regular file")
	// errKeepInode means that a new file could not stand in for the old one.
	errKeepInode = errors.New("the file has to be written in place")
	// errInUse means that a process has the file open for writing, and would write on into the old one.
	errInUse = errors.New("the file is open for writing")
)

// swapAttempts lets a passing writer finish. One that outlasts them keeps its file.
const swapAttempts = 4

// Replace makes data the content of the file at path, provided that the file
// still holds expected. It keeps the mode, owner, group, extended attributes
// and links. It never creates the file: a missing one gives fs.ErrNotExist.
func Replace(path string, data, expected []byte) error {
	return ReplaceWhen(path, data, expected, func() error { return nil })
}

// ReplaceWhen is Replace for a caller with a durable write of its own under way. It calls ready
// as late as it can before the file changes, and stops if that fails.
func ReplaceWhen(path string, data, expected []byte, ready func() error) error {
	var refusal error
	err := replace(path, data, expected, func() error {
		refusal = ready()
		return refusal
	})
	return cmp.Or(refusal, describe(path, err))
}

func replace(path string, data, expected []byte, ready func() error) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errNotRegular
	case info.Mode()&0o200 == 0 || !mayWrite(path): // The mode binds root too.
		return ErrReadOnly
	}
	if !hasLinks(path) {
		for range swapAttempts {
			if err = swapIn(path, info, data, expected, ready); !errors.Is(err, errInUse) {
				break
			}
		}
		if !errors.Is(err, errKeepInode) && !errors.Is(err, errInUse) {
			return err
		}
	}
	if err := ready(); err != nil {
		return err
	}
	return overwrite(path, data, expected)
}

// swapIn puts a new file in the old one's place.
func swapIn(path string, info fs.FileInfo, data, expected []byte, ready func() error) error {
	temp, err := writeTemp(path, tempSuffix, func(f *os.File) error { return copyMetadata(f, path, info) }, data)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }() // Recover gets what this misses.
	if err := ready(); err != nil {
		return err
	}
	// Looking first spares readers a glimpse of bytes that would be taken back.
	if err := replaceable(path, expected); err != nil {
		return err
	}
	return exchangeChecked(temp, path, data, expected)
}

// exchangeChecked swaps the two files durably, and inspects the one that it
// displaced, which catches a write that landed after the last look.
func exchangeChecked(temp, path string, data, expected []byte) error {
	err := exchange(temp, path)
	if errors.Is(err, errors.ErrUnsupported) {
		return Rename(temp, path)
	}
	if err != nil {
		return err
	}
	refusal := replaceable(temp, expected)
	if refusal == nil {
		err = syncFolder(filepath.Dir(path))
		// A writer that was inside open(2) during the swap has had time to show itself.
		if refusal = replaceable(temp, expected); refusal == nil {
			return err
		}
	}
	err = exchange(temp, path)
	if err == nil && errors.Is(Holds(temp, data), ErrChanged) {
		// A still later write hit our file during its moment in place. The latest stays.
		refusal, err = ErrChanged, exchange(temp, path)
	}
	return cmp.Or(err, syncFolder(filepath.Dir(path)), refusal)
}

// replaceable reports why a new file must not take the place of this one.
func replaceable(path string, expected []byte) error {
	// In this order, a writer is either still there or has left its bytes.
	inUse := hasWriter(path)
	if err := Holds(path, expected); err != nil {
		return err
	}
	if inUse {
		return errInUse
	}
	return nil
}

// Holds returns ErrChanged unless the file's content is want. It reads in small pieces.
func Holds(path string, want []byte) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	buffer := make([]byte, min(len(want)+1, 64<<10))
	for {
		n, err := f.Read(buffer)
		rest, same := bytes.CutPrefix(want, buffer[:n])
		switch {
		case !same, err == io.EOF && len(rest) > 0:
			return ErrChanged
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
		want = rest
	}
}

// Write creates or overwrites a file of the app's own. A symlink to it survives.
func Write(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := writeTemp(path, tempSuffix, func(f *os.File) error { return f.Chmod(perm) }, data)
	if err != nil {
		return describe(path, err)
	}
	if err = Rename(temp, path); err != nil {
		_ = os.Remove(temp)
	}
	return describe(path, err)
}

// Append adds to the end of a private file of the app's own, durably. A crash can leave a part of data there.
func Append(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close(), syncFolder(filepath.Dir(path)))
}

// Rename renames a file within its folder, durably.
func Rename(from, to string) error {
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(to))
}

// describe names the caller's file in err, in place of a temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
