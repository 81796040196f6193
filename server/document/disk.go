package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/markup"
)

// ErrTooLarge refuses a page past the size limit.
var ErrTooLarge = fmt.Errorf("it is larger than %d MiB; split it, or move its images to files beside it", markup.MaxSize>>20)

// Disk is where a document's file is.
type Disk interface {
	// Recover cleans up after a write that a crash cut off.
	Recover() error
	// Read returns the file's content, which is likely itself if the two are equal.
	Read(likely []byte) ([]byte, error)
	// Replace fails with atomicfile.ErrChanged unless the file holds expected. It calls ready before the file changes.
	Replace(raw, expected []byte, ready func() error) error
	Create(raw []byte) error
	// Modified is the file's time at the last call that found it.
	Modified() time.Time
	// FromGit reports whether git has made the last write.
	FromGit() bool
}

// realDisk is the file at path.
type realDisk struct {
	path string
	info fs.FileInfo
}

func (r *realDisk) Recover() error { return atomicfile.Recover(r.path) }

func (r *realDisk) Read(likely []byte) ([]byte, error) {
	// A link put in the file's place could lead anywhere, and opening a pipe would block.
	info, err := os.Lstat(r.path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is no longer a plain file; open it again")
	}
	r.info = info
	if info.Size() == int64(len(likely)) {
		if err := atomicfile.Holds(r.path, likely); !errors.Is(err, atomicfile.ErrChanged) {
			return likely, err
		}
	}
	opened, err := atomicfile.Open(r.path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return readAll(opened)
}

// Read returns the content of a document that has no owner.
func Read(opened *os.File) (State, error) {
	raw, err := readAll(opened)
	return stateOf(raw), err
}

// ReadFile is Read for a path.
func ReadFile(path string) (State, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return State{}, errors.New("it is not a plain file") // opening a pipe would wait
	}
	opened, err := os.Open(path)
	if err != nil {
		return State{}, err
	}
	defer opened.Close()
	return Read(opened)
}

func readAll(opened *os.File) ([]byte, error) {
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > markup.MaxSize {
		return nil, ErrTooLarge
	}
	MakeRoom(int(info.Size()))
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(opened, markup.MaxSize))
	return content.Bytes(), err
}

func (r *realDisk) Replace(raw, expected []byte, ready func() error) error {
	defer r.stat()
	return atomicfile.ReplaceWhen(r.path, raw, expected, ready)
}

func (r *realDisk) Create(raw []byte) error {
	defer r.stat()
	if _, err := os.Lstat(r.path); err == nil {
		return &fs.PathError{Op: "create", Path: r.path, Err: fs.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(r.path), 0o700); err != nil {
		return err
	}
	mode := fs.FileMode(0o600) // the safe one, unless its earlier mode is known
	if r.info != nil {
		mode = r.info.Mode().Perm()
	}
	return atomicfile.Write(r.path, raw, mode)
}

func (r *realDisk) stat() {
	if info, err := os.Lstat(r.path); err == nil {
		r.info = info
	}
}

func (r *realDisk) Modified() time.Time {
	if r.info == nil {
		return time.Time{}
	}
	return r.info.ModTime()
}

func (r *realDisk) FromGit() bool { return gitWrote(r.path, r.Modified()) }
