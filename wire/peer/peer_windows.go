package peer

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

const tcpTableOwnerPIDConnections = 4

// A rowLayout gives the offsets in MIB_TCPROW_OWNER_PID or MIB_TCP6ROW_OWNER_PID.
type rowLayout struct {
	family                    uintptr
	size, addressSize         int
	localAddress, localPort   int
	remoteAddress, remotePort int
	pid                       int
}

var rowLayouts = []rowLayout{
	{family: windows.AF_INET, size: 24, addressSize: 4, localAddress: 4, localPort: 8, remoteAddress: 12, remotePort: 16, pid: 20},
	{family: windows.AF_INET6, size: 56, addressSize: 16, localAddress: 0, localPort: 20, remoteAddress: 24, remotePort: 44, pid: 52},
}

// isOurs reports whether our user owns the socket that is bound to local and connected to remote.
func isOurs(local, remote netip.AddrPort) (bool, error) {
	for _, layout := range rowLayouts {
		rows, err := layout.readRows()
		if err != nil {
			return false, err
		}
		for row := range slices.Chunk(rows, layout.size) {
			pid := binary.NativeEndian.Uint32(row[layout.pid:]) // 0 once the socket is closed
			if pid != 0 && layout.endpoint(row, layout.localAddress, layout.localPort) == local &&
				layout.endpoint(row, layout.remoteAddress, layout.remotePort) == remote {
				return runsAsUs(pid)
			}
		}
	}
	return false, errGone
}

func (l rowLayout) readRows() ([]byte, error) {
	for size := uint32(16 << 10); ; size += size / 4 {
		table := make([]byte, size)
		result, _, _ := getExtendedTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)),
			0, l.family, tcpTableOwnerPIDConnections, 0)
		if result == 0 {
			return table[4:][:int(binary.NativeEndian.Uint32(table))*l.size], nil
		}
		if err := windows.Errno(result); !errors.Is(err, windows.ERROR_INSUFFICIENT_BUFFER) {
			return nil, os.NewSyscallError("GetExtendedTcpTable", err)
		}
	}
}

func (l rowLayout) endpoint(row []byte, addressAt, portAt int) netip.AddrPort {
	address, _ := netip.AddrFromSlice(row[addressAt : addressAt+l.addressSize])
	return netip.AddrPortFrom(address.Unmap(), binary.BigEndian.Uint16(row[portAt:]))
}

func runsAsUs(pid uint32) (bool, error) {
	theirs, err := processUser(pid)
	if err != nil {
		return false, err // Most often it is another user's, but a protected program of ours refuses too.
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return false, err
	}
	return theirs.User.Sid.Equals(ours.User.Sid), nil
}

func processUser(pid uint32) (*windows.Tokenuser, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, err
	}
	defer func() { _ = token.Close() }()
	return token.GetTokenUser()
}
