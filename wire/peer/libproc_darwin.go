package peer

import (
	"syscall"
	"unsafe"
)

// The functions of <libproc.h>, bound as golang.org/x/sys binds its own, which needs no cgo.
// Each gives the number of bytes that it has filled, or 0 for an error.

//go:cgo_import_dynamic libc_proc_listpids proc_listpids "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_proc_pidinfo proc_pidinfo "/usr/lib/libSystem.B.dylib"
//go:cgo_import_dynamic libc_proc_pidfdinfo proc_pidfdinfo "/usr/lib/libSystem.B.dylib"
var procListPIDs, procPIDInfo, procPIDFDInfo uintptr

//go:linkname call syscall.syscall6
func call(function, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err syscall.Errno)

// From <sys/proc_info.h>.
const (
	procUIDOnly         = 4
	procPIDListFDs      = 1
	procPIDFDSocketInfo = 3
	fdTypeSocket        = 2
	kindTCP             = 2
	stateListening      = 1
	flagIPv4            = 0x1
)

// descriptor is struct proc_fdinfo.
type descriptor struct {
	number int32
	kind   uint32
}

// socketInfo is struct socket_fdinfo, as it is for a TCP socket. Ports and addresses are big-endian.
type socketInfo struct {
	_             [32]uint64
	kind          int32 // psi.soi_kind
	_             uint32
	remotePort    [4]byte // psi.soi_proto.pri_tcp.tcpsi_ini.insi_fport: an int, of which the first half is used
	localPort     [4]byte // insi_lport
	_             [16]byte
	flags         uint8 // insi_vflag
	_             [7]byte
	remoteAddress [16]byte // insi_faddr
	localAddress  [16]byte // insi_laddr
	_             [16]byte
	state         int32 // tcpsi_state
	_             [444]byte
}

func processesOf(uid int) []int32 {
	return list(func(pids []int32) uintptr {
		filled, _, _ := call(procListPIDs, procUIDOnly, uintptr(uid), uintptr(unsafe.Pointer(&pids[0])), uintptr(len(pids))*unsafe.Sizeof(pids[0]), 0, 0)
		return filled
	})
}

func descriptorsOf(pid int32) []descriptor {
	return list(func(fds []descriptor) uintptr {
		filled, _, _ := call(procPIDInfo, uintptr(pid), procPIDListFDs, 0, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds))*unsafe.Sizeof(fds[0]), 0)
		return filled
	})
}

func describe(pid, fd int32, info *socketInfo) bool {
	filled, _, _ := call(procPIDFDInfo, uintptr(pid), uintptr(fd), procPIDFDSocketInfo, uintptr(unsafe.Pointer(info)), unsafe.Sizeof(*info), 0)
	return uint32(filled) == uint32(unsafe.Sizeof(*info))
}

// list grows its buffer until fill leaves room in it, since libproc cuts a list short without a word.
func list[T any](fill func([]T) uintptr) []T {
	for room := 256; ; room *= 4 {
		items := make([]T, room)
		if count := int(int32(fill(items))) / int(unsafe.Sizeof(items[0])); count < room {
			return items[:max(count, 0)]
		}
	}
}
