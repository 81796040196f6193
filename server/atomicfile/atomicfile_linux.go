package atomicfile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func renameExchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// hasWriter reports whether a process has the file open for writing, which is
// when the kernel refuses a read lease.
func hasWriter(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	var volume unix.Statfs_t
	if unix.Fstatfs(fd, &volume) != nil {
		return false
	}
	switch uint32(volume.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false // These also refuse a lease that the server has not delegated.
	}
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	// A child between fork and exec shares fd, so closing it might not end the lease.
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK)
	return errors.Is(err, unix.EAGAIN)
}

// removeUnlessOpen leaves the file to the caller, since hasWriter has told already.
func removeUnlessOpen(string) error { return nil }

// keepOthersWaiting takes a write lease, which holds up whoever opens the file. The kernel grants none
// while another program has it open, so a passing one gets a moment to leave.
func keepOthersWaiting(f *os.File) {
	const attempts = 10
	for range attempts {
		if _, err := unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_WRLCK); !errors.Is(err, unix.EAGAIN) {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func letOthersIn(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_UNLCK) }
