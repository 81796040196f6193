package peer

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// The kernel's table is a run of records that each start with a length and a kind.
// A connection is an xinpcb_n (netinet/in_pcb.h), then an xsocket_n (sys/socketvar.h), then others.
const (
	kindSocket = 0x01
	kindPCB    = 0x10

	pcbRemotePort    = 16
	pcbLocalPort     = 18
	pcbVersionFlags  = 44
	pcbRemoteAddress = 48
	pcbLocalAddress  = 64
	pcbMinSize       = 80
	flagIPv4         = 0x1

	socketUID     = 64
	socketMinSize = 68
)

// isOurs reports whether our user owns the socket that is bound to local and connected to remote.
func isOurs(local, remote netip.AddrPort) (bool, error) {
	table, err := readTable()
	if err != nil {
		return false, os.NewSyscallError("sysctl", err)
	}
	for matched := false; len(table) >= 8; {
		size, kind := int(binary.NativeEndian.Uint32(table)), binary.NativeEndian.Uint32(table[4:])
		if size < 8 || size > len(table) {
			break
		}
		if matched && kind == kindSocket && size >= socketMinSize {
			return int(binary.NativeEndian.Uint32(table[socketUID:])) == os.Geteuid(), nil
		}
		matched = kind == kindPCB && size >= pcbMinSize &&
			pcbEndpoint(table, pcbLocalAddress, pcbLocalPort) == local && pcbEndpoint(table, pcbRemoteAddress, pcbRemotePort) == remote
		table = table[min((size+7)&^7, len(table)):]
	}
	return false, errGone
}

// readTable tries again when the table outgrows the room that was measured for it.
func readTable() (table []byte, err error) {
	for range 5 {
		if table, err = unix.SysctlRaw("net.inet.tcp.pcblist_n"); !errors.Is(err, unix.ENOMEM) {
			break
		}
	}
	return table, err
}

func pcbEndpoint(pcb []byte, addressAt, portAt int) netip.AddrPort {
	raw := pcb[addressAt : addressAt+16]
	if pcb[pcbVersionFlags]&flagIPv4 != 0 {
		raw = raw[12:]
	}
	address, _ := netip.AddrFromSlice(raw)
	return netip.AddrPortFrom(address.Unmap(), binary.BigEndian.Uint16(pcb[portAt:]))
}
