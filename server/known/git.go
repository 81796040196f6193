package known

import (
	"os"
	"path/filepath"
	"time"
)

// longestCheckout is how much longer git may go on changing a folder after it has written a file.
const longestCheckout = 5 * time.Second

// couldBeCheckedOut reports whether git may have renamed a file that has gone to one that is there. A checkout, merge
// or stash does that by deleting one and writing the other, so the new one is in the same repository and is no older
// than the last change to the old one's folder. A copy that was made earlier is older.
func couldBeCheckedOut(old string, last stamp, repository string, now sighting) bool {
	if repository == "" || now.IsFolder || last.IsFolder || now.Size != last.Size {
		return false
	}
	return sight(old).ID != last.ID && repository == repositoryOf(old) && cameAsItLeft(old, now)
}

// cameAsItLeft reports whether a file is about as new as the last change to the folder of one that has gone.
func cameAsItLeft(old string, now sighting) bool {
	for _, folder := range lineage(filepath.Dir(old)) {
		if info, err := os.Stat(folder); err == nil {
			return info.ModTime().Sub(now.arrived) < longestCheckout
		}
	}
	return false
}

func repositoryOf(path string) string {
	for _, folder := range lineage(filepath.Dir(path)) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return ""
}
