package watch

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

const (
	// foldersWatched is 1 because kqueue opens every entry of a watched folder,
	// which in the home folder would raise the system's privacy prompts.
	foldersWatched = 1
	watchesFiles   = false
	// losesWatches is set because fsnotify stops reading a changed folder at a dangling link, and so misses a new file after it.
	losesWatches = true
	errWatchGone = unix.EINVAL
)

// inode matters only where files are watched.
func inode(fs.FileInfo) uint64 { return 0 }

func isRemote(folder string) bool {
	var volume unix.Statfs_t
	return unix.Statfs(folder, &volume) == nil && volume.Flags&unix.MNT_LOCAL == 0
}
