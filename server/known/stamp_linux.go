package known

import (
	"encoding/hex"
	"time"

	"golang.org/x/sys/unix"
)

func ask(path string) sighting {
	var s unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s)
	kind := s.Mode & unix.S_IFMT
	if err != nil || kind != unix.S_IFREG && kind != unix.S_IFDIR {
		return sighting{}
	}
	timeOf := func(t unix.StatxTimestamp) time.Time { return time.Unix(t.Sec, int64(t.Nsec)) }
	// A handle holds the inode's generation, which tells apart even two files born in one tick of the clock.
	var handle []byte
	if h, _, err := unix.NameToHandleAt(unix.AT_FDCWD, path, 0); err == nil {
		handle = h.Bytes()
	}
	born, arrived := timeOf(s.Btime), timeOf(s.Btime)
	if s.Mask&unix.STATX_BTIME == 0 {
		if born, arrived = timeOf(s.Mtime), timeOf(s.Ctime); handle != nil {
			born = time.Unix(0, 0)
		}
	}
	return sighting{arrived: arrived, isAnothers: int(s.Uid) != unix.Geteuid(), stamp: stamp{
		ID: idOf(s.Ino, born) + "-" + hex.EncodeToString(handle), Device: unix.Mkdev(s.Dev_major, s.Dev_minor), IsFolder: kind == unix.S_IFDIR,
		Size: int64(s.Size), Modified: timeOf(s.Mtime).UnixNano(), IsLinked: s.Nlink > 1,
	}}
}

// privateFolders are those in home that the system asks the person about.
var privateFolders []string
