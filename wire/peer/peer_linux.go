package peer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// These mirror linux/inet_diag.h. Ports and addresses are big-endian.
type (
	socketID struct {
		LocalPort, RemotePort       [2]byte
		LocalAddress, RemoteAddress [16]byte
		Interface                   uint32
		Cookie                      [2]uint32
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [2]uint8
		States           uint32
		ID               socketID
	}
	diagReply struct {
		_, State, _, _ uint8
		ID             socketID
		_, _, _        uint32
		UID, Inode     uint32
	}
)

const (
	loopbackInterface = 1
	all               = ^uint32(0)
)

// isOurs reports whether our user owns the socket that is bound to local and connected to remote.
func isOurs(local, remote netip.AddrPort) (bool, error) {
	socket, err := lookUp(local, remote)
	if err != nil {
		return false, err
	}
	// A socket that no process holds has no inode, and may claim to be root's.
	// In these states it is waiting to be accepted, and its listener speaks for it.
	if socket.Inode == 0 && (socket.State == unix.BPF_TCP_ESTABLISHED || socket.State == unix.BPF_TCP_SYN_RECV) {
		if socket, err = lookUp(local, netip.AddrPortFrom(remote.Addr(), 0)); errors.Is(err, errGone) {
			socket, err = lookUp(local, remote) // It was accepted meanwhile, and the listener closed.
		}
		if err != nil {
			return false, err
		}
	}
	if socket.Inode == 0 {
		return false, errGone
	}
	return int(socket.UID) == os.Geteuid(), nil
}

// lookUp asks for one socket, which the kernel finds by hash however many there are.
// With remote port 0 it finds the listener.
func lookUp(local, remote netip.AddrPort) (socket diagReply, err error) {
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: all}
	if local.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	id := &request.ID
	id.Interface, id.Cookie = loopbackInterface, [2]uint32{all, all}
	binary.BigEndian.PutUint16(id.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(id.RemotePort[:], remote.Port())
	copy(id.LocalAddress[:], local.Addr().AsSlice())
	copy(id.RemoteAddress[:], remote.Addr().AsSlice())

	reply, err := askKernel(request)
	if err != nil {
		return socket, err
	}
	if _, err := binary.Decode(reply, binary.NativeEndian, &socket); err != nil {
		return socket, err
	}
	if socket.ID.RemotePort != id.RemotePort { // With no such connection, the kernel offers a listener.
		return socket, errGone
	}
	return socket, nil
}

// askKernel returns the body of the reply.
func askKernel(request diagRequest) ([]byte, error) {
	message, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, fmt.Errorf("netlink sock_diag is not available: %w", err)
	}
	defer func() { _ = unix.Close(fd) }()
	// Once connected, the socket hears only the kernel, which answers before the write returns.
	if err := unix.Connect(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return nil, os.NewSyscallError("connect", err)
	}
	if _, err := unix.Write(fd, message); err != nil {
		return nil, os.NewSyscallError("write", err)
	}
	reply := make([]byte, 1024)
	size, _, err := unix.Recvfrom(fd, reply, unix.MSG_DONTWAIT)
	if err != nil {
		return nil, os.NewSyscallError("recvfrom", err)
	}
	body := reply[unix.SizeofNlMsghdr:max(size, unix.SizeofNlMsghdr)]
	if binary.NativeEndian.Uint16(reply[4:]) != unix.NLMSG_ERROR {
		return body, nil
	}
	errno := unix.Errno(-int32(binary.NativeEndian.Uint32(body)))
	if errno == unix.ENOENT {
		return nil, fmt.Errorf("%w, or the kernel lacks tcp_diag", errGone)
	}
	return nil, os.NewSyscallError("sock_diag", errno)
}
