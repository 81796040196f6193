package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func renameExchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// hasWriter can't be known cheaply on macOS, where removeUnlessOpen finds out instead.
func hasWriter(string) bool { return false }

// removeUnlessOpen returns errInUse if some program reads or writes the file. A watch doesn't count.
// An older system refuses the flag, and leaves the file to the caller.
func removeUnlessOpen(path string) error {
	const noDeleteBusy = 0x4000 // AT_NODELETEBUSY in <sys/fcntl.h>
	if errors.Is(unix.Unlinkat(unix.AT_FDCWD, path, noDeleteBusy), unix.EBUSY) {
		return errInUse
	}
	return nil
}

// macOS can't make other programs wait.
func keepOthersWaiting(*os.File) {}
func letOthersIn(*os.File)       {}
