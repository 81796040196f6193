package watch

import (
	"io/fs"
	"math"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// foldersWatched is how many folders above a file are watched. With inotify they are cheap.
	foldersWatched = math.MaxInt
	// watchesFiles is set where a folder doesn't report a write through a hard link elsewhere.
	watchesFiles = true
	// losesWatches is set where a change can come with no event. inotify reports its losses.
	losesWatches = false
	// errWatchGone is fsnotify dropping the watch of a moved file that has since been deleted.
	errWatchGone = unix.EINVAL
)

func inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// isRemote reports whether the folder can change without this kernel knowing.
func isRemote(folder string) bool {
	var volume unix.Statfs_t
	if unix.Statfs(folder, &volume) != nil {
		return false
	}
	switch uint32(volume.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.V9FS_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CODA_SUPER_MAGIC:
		return true
	}
	return false
}
