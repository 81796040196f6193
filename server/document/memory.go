package document

import "runtime/debug"

const hugePage = 8 << 20

// MakeRoom is called before work on a page of this size. Go lets garbage grow as large as the
// live heap, which with a huge page is several copies of it.
func MakeRoom(size int) {
	if size > hugePage {
		debug.FreeOSMemory()
	}
}
