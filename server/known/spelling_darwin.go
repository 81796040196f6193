package known

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// AsOnDisk gives a resolved path the case and Unicode form that the disk has, which file events will carry.
func AsOnDisk(path string) string {
	fd, err := unix.Open(path, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return path
	}
	defer unix.Close(fd)
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(name)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name))))
	// The answer may be another hard link.
	if onDisk := unix.ByteSliceToString(name[:]); err == nil && folded(onDisk) == folded(path) {
		return onDisk
	}
	return path
}
