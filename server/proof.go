package server

import (
	"context"
	"net/http"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"
)

// The app proves itself to its tabs: its scripts hold a secret, and each socket starts with it.
// The other half is assets/runtime/proof.ts.

// proofMark stands in the bundled scripts where the secret goes.
const proofMark = "htmlclay-proof-of-app"

func (s *Server) proofFor(r *http.Request) []byte {
	name, _ := s.hostname(r.Host)
	return []byte(s.proofs.Of(name)[:len(proofMark)])
}

// withSocket upgrades the request, sends the proof, and closes the socket after use.
func (s *Server) withSocket(c echo.Context, use func(context.Context, *websocket.Conn)) error {
	r := c.Request()
	// A refused upgrade has been answered already.
	if conn, err := websocket.Accept(c.Response(), r, nil); err == nil {
		defer func() { _ = conn.CloseNow() }()
		if conn.Write(r.Context(), websocket.MessageText, s.proofFor(r)) == nil {
			use(r.Context(), conn)
		}
	}
	return nil
}

// serveProof is for a tab with no other socket. While this one is open, the app has the port.
func (s *Server) serveProof(c echo.Context) error {
	return s.withSocket(c, func(ctx context.Context, conn *websocket.Conn) {
		select {
		case <-conn.CloseRead(ctx).Done():
		case <-s.stopped:
		}
	})
}
