package watch

import (
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/windows"
)

const (
	// foldersWatched is 2 because only its parent reports that a folder was renamed.
	// Those further up can't be renamed while a folder in them is watched.
	foldersWatched = 2
	watchesFiles   = false
)

// inode matters only where files are watched.
func inode(fs.FileInfo) uint64 { return 0 }

func isRemote(folder string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(folder) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
