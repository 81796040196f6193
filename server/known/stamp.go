package known

import (
	"fmt"
	"time"
)

// A stamp is what the disk says about a plain file or a folder.
type stamp struct {
	// ID lasts through renames on one disk, and is never that of an earlier file. It is empty if it was never seen.
	ID string `json:"id,omitempty"`
	// Device can change with a restart, so it is no part of ID.
	Device   uint64 `json:"device,omitempty"`
	IsFolder bool   `json:"folder,omitempty"`
	// These three are a file's. Modified is in nanoseconds.
	Size     int64 `json:"size,omitempty"`
	Modified int64 `json:"modified,omitempty"`
	IsLinked bool  `json:"linked,omitempty"`
	// Sought is set once it has gone and a search has not found it.
	Sought bool `json:"sought,omitempty"`
	// One that is Sought went between these two times, in nanoseconds.
	Seen   int64 `json:"seen,omitempty"`
	Missed int64 `json:"missed,omitempty"`
	lasting
}

// A sighting is a stamp, and when the file came to its disk.
type sighting struct {
	stamp
	arrived time.Time
	// isAnothers is set if another user owns it.
	isAnothers bool
}

// sight returns a zero sighting unless a plain file or a folder is at path.
func sight(path string) sighting {
	seen := ask(path)
	if seen.IsFolder {
		seen.Size, seen.Modified, seen.IsLinked = 0, 0, false
	}
	return seen
}

// idOf joins a file's number with its time of birth, since disks use the numbers of deleted files again.
func idOf(number uint64, born time.Time) string { return fmt.Sprintf("%x-%x", number, born.UnixNano()) }

// couldBeTwin reports whether a file looks like what a move to another disk makes of the one that had the old stamp.
func (s stamp) couldBeTwin(old stamp) bool {
	if s.IsFolder || old.IsFolder || s.Size != old.Size {
		return false
	}
	apart := time.Duration(s.Modified - old.Modified).Abs()
	// NTFS rounds a time to 100 ns, exFAT to 10 ms and FAT to 2 s.
	isRounded := s.Modified%int64(10*time.Millisecond) == 0 && apart <= 2*time.Second
	return old.ID == "" || s.Device != old.Device && (apart < time.Microsecond || isRounded)
}
