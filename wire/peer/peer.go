// Package peer tells whether the other end of a loopback TCP connection belongs
// to the user who runs this process. Loopback ports are open to every account
// on a machine, so both servers and clients have to ask.
package peer

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// ErrOtherUser means that the other end belongs to another account. Root is one too.
var ErrOtherUser = errors.New("the other end of the connection belongs to another user of this computer")

var errGone = errors.New("it has been closed")

// Check returns nil if the other end of conn, accepted or dialled, is ours.
// Any error means that it must not be trusted: ErrOtherUser, or the reason why
// its owner can't be told, for example that it has already closed its socket.
func Check(conn net.Conn) error {
	near, far := endpoint(conn.LocalAddr()), endpoint(conn.RemoteAddr())
	if !far.Addr().IsLoopback() {
		return fmt.Errorf("%v is not a loopback TCP address", conn.RemoteAddr())
	}
	ours, err := isOurs(far, near)
	if err != nil {
		return fmt.Errorf("can't tell who owns the socket at %v: %w", far, err)
	}
	if !ours {
		return ErrOtherUser
	}
	return nil
}

// endpoint is invalid for anything but a TCP address.
func endpoint(address net.Addr) netip.AddrPort {
	tcp, _ := address.(*net.TCPAddr)
	point := tcp.AddrPort()
	return netip.AddrPortFrom(point.Addr().Unmap().WithZone(""), point.Port())
}
