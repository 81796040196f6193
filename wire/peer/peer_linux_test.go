package peer_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"htmlclay/wire/peer"
)

const nobody = 65534

// TestAsAnotherUser is the child process of the tests below. It drops root, dials
// or listens, prints an address and its verdict on the parent, then waits for stdin to end.
func TestAsAnotherUser(t *testing.T) {
	host, address := os.Getenv("PEER_LISTEN"), os.Getenv("PEER_DIAL")
	if host == "" && address == "" {
		t.Skip("runs only as a child process")
	}
	must(t, syscall.Setuid(nobody))
	if address != "" {
		fmt.Println(errors.Is(peer.Check(dial(t, address)), peer.ErrOtherUser))
	} else {
		listener, address := family{host, os.Getenv("PEER_HOST")}.newListener(t)
		fmt.Println(address)
		_, _ = fmt.Scanln()
		accept(t, listener)
		fmt.Println("accepted")
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

type otherUser struct {
	input  io.WriteCloser
	output io.Reader
}

func startOtherUser(t *testing.T, env ...string) otherUser {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("becoming another user needs root")
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAsAnotherUser$")
	child.Env = append(os.Environ(), env...)
	input, err := child.StdinPipe()
	must(t, err)
	output, err := child.StdoutPipe()
	must(t, errors.Join(err, child.Start()))
	t.Cleanup(func() { _ = child.Wait() })
	return otherUser{input, output}
}

func (u otherUser) says(t *testing.T) (word string) {
	t.Helper()
	_, err := fmt.Fscanln(u.output, &word)
	must(t, err)
	return word
}

func wantOtherUser(t *testing.T, conn net.Conn) {
	t.Helper()
	if err := peer.Check(conn); !errors.Is(err, peer.ErrOtherUser) {
		t.Fatalf("got %v", err)
	}
}

func TestAnotherUsersClientIsRefused(t *testing.T) {
	inEachFamily(t, func(t *testing.T, f family) {
		listener, address := f.newListener(t)
		user := startOtherUser(t, "PEER_DIAL="+address)
		if user.says(t) != "true" {
			t.Error("the child took root's server for its own")
		}
		server := accept(t, listener)
		wantOtherUser(t, server)

		// A closed socket may be listed as root's, and root is who we are.
		must(t, user.input.Close())
		_, _ = io.Copy(io.Discard, server)
		if peer.Check(server) == nil {
			t.Fatal("it passed once it had closed")
		}
	})
}

func TestAnotherUsersServerIsRefused(t *testing.T) {
	inEachFamily(t, func(t *testing.T, f family) {
		f.newListener(t) // skips without IPv6
		user := startOtherUser(t, "PEER_LISTEN="+f.listen, "PEER_HOST="+f.dial)
		client := dial(t, user.says(t))
		wantOtherUser(t, client) // not accepted yet
		_, err := fmt.Fprintln(user.input)
		must(t, err)
		user.says(t)
		wantOtherUser(t, client)
	})
}

func TestAListenerDoesNotVouchForAVanishedClient(t *testing.T) {
	listener, address := ipv4.newListener(t)
	client, server := dial(t, address), accept(t, listener)
	must(t, client.(*net.TCPConn).SetLinger(0))
	must(t, client.Close())
	successor, err := new(net.ListenConfig).Listen(t.Context(), "tcp", client.LocalAddr().String())
	if err != nil {
		t.Skip("another socket has the port:", err)
	}
	defer func() { must(t, successor.Close()) }()
	if peer.Check(server) == nil {
		t.Fatal("it passed")
	}
}
