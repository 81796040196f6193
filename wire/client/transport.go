package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"htmlclay/wire/peer"
)

const (
	dialTimeout   = 2 * time.Second
	headerTimeout = 5 * time.Second
	postTimeout   = 10 * time.Second
)

// newTransport is used without an http.Client, so no redirect is followed. It knows no proxy.
func newTransport() *http.Transport {
	return &http.Transport{DialContext: dialLoopback, DisableCompression: true}
}

// dialLoopback never asks the system for a name, since many systems can't resolve *.localhost.
func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ip := loopbackAddress(host)
	if ip == "" {
		return nil, fmt.Errorf("%s is not on this machine", host)
	}
	dialer := net.Dialer{Timeout: dialTimeout, KeepAlive: -1}
	conn, err := dialer.DialContext(ctx, network, net.JoinHostPort(ip, port))
	if err != nil {
		return nil, err
	}
	if err := checkServer(conn); err != nil {
		conn.Close()
		return nil, fmt.Errorf("port %s: %w", port, err)
	}
	return conn, nil
}

// checkServer fails unless the server is our own user's. Where the system can't say, htmlclay's secret does.
func checkServer(conn net.Conn) error {
	doubt := peer.Check(conn)
	if !errors.Is(doubt, peer.ErrUnknown) {
		return doubt
	}
	if err := readHints[peer.Secret]("htmlclay", peer.SecretFile).Greet(conn); err != nil {
		return fmt.Errorf("%w, and %w", doubt, err)
	}
	return nil
}

// loopbackAddress gives the address to dial for a host of this machine, and "" for any other.
func loopbackAddress(host string) string {
	if net.ParseIP(host).IsLoopback() {
		return host
	}
	if strings.HasSuffix("."+strings.ToLower(host), ".localhost") {
		return "127.0.0.1"
	}
	return ""
}
