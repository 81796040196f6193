package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

func renameExchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// hasWriter can't be known cheaply on macOS.
func hasWriter(string) bool { return false }

// macOS can't make other programs wait.
func keepOthersWaiting(*os.File) {}
func letOthersIn(*os.File)       {}
