package known

import (
	"time"

	"golang.org/x/sys/unix"
)

func ask(path string) sighting {
	var s unix.Stat_t
	err := unix.Lstat(path, &s)
	kind := s.Mode & unix.S_IFMT
	if err != nil || kind != unix.S_IFREG && kind != unix.S_IFDIR {
		return sighting{}
	}
	// The Finder gives a copy its original's time of birth.
	return sighting{arrived: time.Unix(s.Ctim.Unix()), isAnothers: int(s.Uid) != unix.Geteuid(), stamp: stamp{
		ID: idOf(s.Ino, time.Unix(s.Btim.Unix())), Device: uint64(s.Dev), IsFolder: kind == unix.S_IFDIR,
		Size: s.Size, Modified: s.Mtim.Nano(), IsLinked: s.Nlink > 1,
	}}
}

// privateFolders are those in home that the system asks the person about.
var privateFolders = []string{"Desktop", "Documents", "Downloads", "Library", "Movies", "Music", "Pictures"}
