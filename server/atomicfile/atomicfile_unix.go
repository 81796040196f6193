//go:build linux || darwin

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func mayWrite(path string) bool {
	err := unix.Access(path, unix.W_OK)
	return !errors.Is(err, fs.ErrPermission) && !errors.Is(err, unix.EROFS)
}

func isOurs(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// Open opens a file for reading.
func Open(path string) (*os.File, error) { return os.Open(path) }

func openToOverwrite(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		keepOthersWaiting(f)
	}
	return f, err
}

func finishOverwrite(f *os.File) error {
	letOthersIn(f)
	return errors.Join(f.Sync(), f.Close())
}

// hasLinks reports whether the file has another name.
func hasLinks(path string) bool {
	var stat unix.Stat_t
	return unix.Stat(path, &stat) == nil && stat.Nlink > 1
}

func exchange(a, b string) error {
	err := renameExchange(a, b)
	if errors.Is(err, unix.EINVAL) { // This file system has no such rename.
		return errors.ErrUnsupported
	}
	return err
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	err = folder.Sync()
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // Some network file systems can't sync a folder.
	}
	return errors.Join(err, folder.Close())
}

// copyMetadata makes temp look like the file at path, or returns errKeepInode where we may not.
func copyMetadata(temp *os.File, path string, info fs.FileInfo) error {
	owner := info.Sys().(*syscall.Stat_t)
	// The mode goes last: a change of owner or of ACL alters it.
	err := errors.Join(temp.Chown(int(owner.Uid), int(owner.Gid)), copyAttributes(temp.Name(), path), temp.Chmod(info.Mode()))
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL) {
		return errKeepInode
	}
	return err
}

func copyAttributes(to, from string) error {
	names := attributeNames(from)
	for _, inherited := range attributeNames(to) {
		if !slices.Contains(names, inherited) {
			_ = unix.Removexattr(to, inherited) // The system's own labels refuse, and may stay.
		}
	}
	for _, name := range names {
		value, err := readSized(func(buffer []byte) (int, error) { return unix.Getxattr(from, name, buffer) })
		if err != nil {
			return err
		}
		if err := unix.Setxattr(to, name, value, 0); err != nil {
			return err
		}
	}
	return nil
}

// attributeNames is empty on a file system without extended attributes.
func attributeNames(path string) []string {
	list, _ := readSized(func(buffer []byte) (int, error) { return unix.Listxattr(path, buffer) })
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

// readSized makes a system call that reports the size it needs when given no buffer.
func readSized(read func([]byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	if size, err = read(buffer); err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
