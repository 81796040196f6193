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

// ErrUnknown means that the system can't say whose the other end is. A Secret may.
var ErrUnknown = errors.New("can't tell who owns the socket")

var errGone = errors.New("it has been closed")

// Check returns nil if the other end of conn, accepted or dialled, is ours.
// Any error means that it must not be trusted: ErrOtherUser, or ErrUnknown with
// the reason, for example that it has already closed its socket.
func Check(conn net.Conn) error {
	near, far := endpoint(conn.LocalAddr()), endpoint(conn.RemoteAddr())
	if !far.Addr().IsLoopback() {
		return fmt.Errorf("%v is not a loopback TCP address", conn.RemoteAddr())
	}
	ours, err := isOurs(far, near)
	if err != nil {
		return fmt.Errorf("%w at %v: %w", ErrUnknown, far, err)
	}
	if !ours {
		return ErrOtherUser
	}
	return nil
}

// Works tries Check on a connection to ourselves, as a server would.
func Works() error {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	client, err := net.Dial("tcp4", listener.Addr().String())
	if err != nil {
		return err
	}
	defer client.Close()
	server, err := listener.Accept()
	if err != nil {
		return err
	}
	defer server.Close()
	return Check(server)
}

// endpoint is invalid for anything but a TCP address.
func endpoint(address net.Addr) netip.AddrPort {
	tcp, _ := address.(*net.TCPAddr)
	point := tcp.AddrPort()
	return netip.AddrPortFrom(point.Addr().Unmap().WithZone(""), point.Port())
}
