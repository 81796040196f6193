package peer_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"

	"htmlclay/wire/peer"
)

// serveGreetings returns its address, and counts the clients that have proved themselves.
func serveGreetings(t *testing.T, secret peer.Secret) (string, *atomic.Int32) {
	type connKey struct{}
	listener, address := ipv4.newListener(t)
	proved := new(atomic.Int32)
	server := &http.Server{
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if secret.Answer(w, r, r.Context().Value(connKey{}).(net.Conn)) {
				proved.Add(1)
			} else {
				w.Header()["Htmlclay-Signature"] = r.Header["Htmlclay-Signature"]
			}
		}),
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return address, proved
}

func TestBothEndsMustKnowTheSecret(t *testing.T) {
	secret := peer.Secret{Key: "ours"}
	address, proved := serveGreetings(t, secret)
	for _, wrong := range []string{"", "theirs"} {
		if (peer.Secret{Key: wrong}).Greet(dial(t, address)) == nil || proved.Load() > 0 {
			t.Errorf("%q passed", wrong)
		}
	}
	must(t, secret.Greet(dial(t, address)))
}

func TestAGreetingThatIsPassedOnProvesNothing(t *testing.T) {
	secret := peer.Secret{Key: "ours"}
	address, proved := serveGreetings(t, secret)
	between, betweenAddress := ipv4.newListener(t)
	client, onward := dial(t, betweenAddress), dial(t, address)
	accepted := accept(t, between)
	go func() { _, _ = io.Copy(onward, accepted) }()
	go func() { _, _ = io.Copy(accepted, onward) }()
	if secret.Greet(client) == nil || proved.Load() > 0 {
		t.Fatal("it passed")
	}
}
