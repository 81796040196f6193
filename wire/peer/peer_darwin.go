package peer

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"os"
	"slices"
	"sync/atomic"
)

// macOS shows us only our own user's sockets. So another user's looks the same as one that is hidden or closed.
var errNotFound = errors.New("none of your programs is seen to hold it")

// lastHolder is asked first, since a browser makes all its connections in one process.
var lastHolder atomic.Int32

// isOurs reports whether our user owns the socket that is bound to local and connected to remote.
func isOurs(local, remote netip.AddrPort) (bool, error) {
	pids := processesOf(os.Geteuid())
	if i := slices.Index(pids, lastHolder.Load()); i > 0 {
		pids[0], pids[i] = pids[i], pids[0]
	}
	var theyListen, weListen bool
	for _, pid := range pids {
		for _, fd := range descriptorsOf(pid) {
			var socket socketInfo
			if fd.kind != fdTypeSocket || !describe(pid, fd.number, &socket) || socket.kind != kindTCP {
				continue
			}
			bound := socket.endpoint(socket.localAddress, socket.localPort)
			if socket.state == stateListening {
				theyListen = theyListen || bound == local || bound.Port() == local.Port() && bound.Addr().IsUnspecified()
				weListen = weListen || bound.Port() == remote.Port()
			} else if bound == local && socket.endpoint(socket.remoteAddress, socket.remotePort) == remote {
				lastHolder.Store(pid)
				return true, nil
			}
		}
	}
	// No process holds a socket that waits to be accepted, so a server's listener speaks for it. Never for a client.
	if theyListen && !weListen {
		return true, nil
	}
	return false, errNotFound
}

func (s *socketInfo) endpoint(address [16]byte, port [4]byte) netip.AddrPort {
	ip := netip.AddrFrom16(address).Unmap()
	if s.flags&flagIPv4 != 0 {
		ip = netip.AddrFrom4([4]byte(address[12:]))
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(port[:]))
}
