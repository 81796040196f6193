package atomicfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// mayWrite has nothing to add to the read-only attribute: an ACL that forbids writing fails the rename.
func mayWrite(string) bool { return true }

// isOurs leaves the question to the ACL that a file inherits from its folder.
func isOurs(fs.FileInfo) bool { return true }

// hasLinks reports whether the file has another name.
func hasLinks(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) == nil && info.NumberOfLinks > 1
}

// hasWriter need not look: an open file fails the rename, which is then retried.
func hasWriter(string) bool { return false }

func exchange(_, _ string) error { return errors.ErrUnsupported }

// syncFolder does nothing: Windows can't flush a folder, and NTFS journals renames.
func syncFolder(string) error { return nil }

// copyMetadata does nothing: the new file inherits its folder's ACL.
func copyMetadata(*os.File, string, fs.FileInfo) error { return nil }
