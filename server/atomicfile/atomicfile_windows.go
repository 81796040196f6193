package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

const (
	// A reader gets this long to finish before we write under it, if it allows that.
	readerPatience = 250 * time.Millisecond
	// After this long, a program that shuts us out is reported.
	holderPatience = 2 * time.Second
	openPoll       = 5 * time.Millisecond

	shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
)

// mayWrite has nothing to add to the read-only attribute: an ACL that forbids writing fails the open.
func mayWrite(string) bool { return true }

// isOurs leaves the question to the ACL that a file inherits from its folder.
func isOurs(fs.FileInfo) bool { return true }

// Open opens a file for reading. It waits out a program that shuts readers out, and lets others delete or move the file.
func Open(path string) (*os.File, error) {
	return openWithin(holderPatience, path, windows.GENERIC_READ, shareAll)
}

// openToOverwrite keeps all others from writing, replacing or deleting the file until it is closed.
func openToOverwrite(path string) (*os.File, error) {
	const access = windows.GENERIC_READ | windows.GENERIC_WRITE
	f, err := openWithin(readerPatience, path, access, 0)
	if errors.Is(err, ErrBusy) {
		return openWithin(holderPatience, path, access, windows.FILE_SHARE_READ)
	}
	return f, err
}

func openWithin(patience time.Duration, path string, access, share uint32) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(extended(path))
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(openPoll) {
		handle, err := windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
		switch {
		case err == nil:
			return os.NewFile(uintptr(handle), path), nil
		case !errors.Is(err, windows.ERROR_SHARING_VIOLATION):
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		case time.Now().After(deadline):
			return nil, ErrBusy
		}
	}
}

// extended spells a path in the form that has no limit of 260 characters.
func extended(path string) string {
	whole, err := filepath.Abs(path)
	if err != nil || strings.HasPrefix(whole, `\\?\`) {
		return path
	}
	if share, isShare := strings.CutPrefix(whole, `\\`); isShare {
		return `\\?\UNC\` + share
	}
	return `\\?\` + whole
}

// finishOverwrite lets go before it waits for the disk, so that others are shut out only for a moment.
func finishOverwrite(f *os.File) error {
	if err := f.Close(); err != nil {
		return err
	}
	again, err := openWithin(0, f.Name(), windows.GENERIC_WRITE, shareAll)
	if err != nil {
		return nil // Another program has it already. The bytes are written, and the system flushes them soon.
	}
	return errors.Join(again.Sync(), again.Close())
}

// swap is not for Windows, where no rename can tell what it has replaced, and any reader makes it fail.
func swap(string, fs.FileInfo, []byte, []byte, func() error) error { return errKeepInode }

// syncFolder does nothing: Windows can't flush a folder, and NTFS journals renames.
func syncFolder(string) error { return nil }
