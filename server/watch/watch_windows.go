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
	// losesWatches is set because a write may be reported only once its file is closed, or under the file's short name.
	losesWatches = true
	// errWatchGone is fsnotify getting one more event from a watch that it has ended.
	errWatchGone = windows.ERROR_INVALID_HANDLE
)

// inode matters only where files are watched.
func inode(fs.FileInfo) uint64 { return 0 }

func isRemote(folder string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(folder) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
