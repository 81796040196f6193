package peer_test

import (
	"net"
	"strconv"
	"testing"

	"htmlclay/wire/peer"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A family is where a test listens and what it dials to get there.
type family struct{ listen, dial string }

var ipv4 = family{"127.0.0.1", "127.0.0.1"}

func inEachFamily(t *testing.T, test func(*testing.T, family)) {
	for name, f := range map[string]family{"IPv4": ipv4, "IPv6": {"::1", "::1"}, "dual stack": {"::", "127.0.0.1"}} {
		t.Run(name, func(t *testing.T) { test(t, f) })
	}
}

func (f family) newListener(t testing.TB) (listener net.Listener, address string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", net.JoinHostPort(f.listen, "0"))
	if err != nil && f != ipv4 {
		t.Skip("no IPv6:", err)
	}
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener, net.JoinHostPort(f.dial, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
}

func dial(t testing.TB, address string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func accept(t testing.TB, listener net.Listener) net.Conn {
	t.Helper()
	conn, err := listener.Accept()
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestOurOwnConnectionsPass(t *testing.T) {
	inEachFamily(t, func(t *testing.T, f family) {
		listener, address := f.newListener(t)
		client := dial(t, address)
		must(t, peer.Check(client)) // not accepted yet
		server := accept(t, listener)
		must(t, peer.Check(client))
		must(t, peer.Check(server))
		must(t, client.(*net.TCPConn).CloseWrite())
		must(t, peer.Check(server))
	})
}

func TestOnlyLoopbackTCPPasses(t *testing.T) {
	if end, _ := net.Pipe(); peer.Check(end) == nil {
		t.Fatal("a pipe passed")
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, connections := range []int{1, 2000} {
		b.Run(strconv.Itoa(connections), func(b *testing.B) {
			listener, address := ipv4.newListener(b)
			var server net.Conn
			for range connections {
				dial(b, address)
				server = accept(b, listener)
			}
			for b.Loop() {
				must(b, peer.Check(server))
			}
		})
	}
}
