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
	// ErrBusy means that another program shuts us out of the file, as only Windows lets it.
	ErrBusy = errors.New("another program is holding the file; close it there")

	errNotRegular = errors.New("not a regular file")
	// errKeepInode means that a new file could not stand in for the old one.
	errKeepInode = errors.New("the file has to be written in place")
)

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
	if err := swap(path, info, data, expected, ready); !errors.Is(err, errKeepInode) {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	return overwrite(path, data, expected)
}

// Holds returns ErrChanged unless the file's content is want. It reads in small pieces.
func Holds(path string, want []byte) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	return holds(f, want)
}

func holds(f *os.File, want []byte) error {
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

// WritePassing replaces a private file that matters only while the app runs, and so doesn't wait for the disk.
func WritePassing(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), tempPrefix(path)+"*"+tempSuffix)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err == nil {
		err = robustio.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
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
