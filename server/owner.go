package server

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"htmlclay/server/atomicfile"
	"htmlclay/server/site"
	"htmlclay/wire"
	"htmlclay/wire/peer"
)

// Only the app's own user gets in. The system says who is calling; where it can't, the run's secret does.

// caller is the other end of a connection.
type caller struct {
	conn net.Conn
	// check asks the system once, off the accepting goroutine.
	check func() error
	// greeted is set once it has proved that it knows the secret.
	greeted atomic.Bool
}

type callerKey struct{}

func rememberCaller(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, callerKey{}, &caller{conn: conn, check: sync.OnceValue(func() error { return peer.Check(conn) })})
}

// letIn reports whether a request is the user's and may go on. Otherwise it has been answered.
func (s *Server) letIn(w http.ResponseWriter, r *http.Request) bool {
	c := r.Context().Value(callerKey{}).(*caller)
	doubt := c.check()
	isUser := doubt == nil || c.greeted.Load() || s.hasCookie(r)
	name, ours := s.hostname(r.Host)
	switch {
	case errors.Is(doubt, peer.ErrOtherUser):
		refuseAnotherUser(w, r)
	case r.URL.Path == peer.GreetingPath && s.secret.Answer(w, r, c.conn):
		c.greeted.Store(true)
		s.secret.isNeeded(doubt)
	case r.URL.Path == site.EntrancePath && ours:
		s.serveEntrance(w, r, doubt, isUser)
	case isUser:
		return true
	case ours && name != "localhost" && r.Method == http.MethodGet && wantsPage(r):
		// The browser may have the cookie of the home page.
		http.Redirect(w, r, site.Entrance("http://"+r.Host+r.URL.RequestURI(), ""), http.StatusFound)
	default:
		s.refuseUnknown(w, r, doubt)
	}
	return false
}

// runSecret is the secret, and its file for the user's commands.
type runSecret struct {
	peer.Secret
	path            string
	needed, refused sync.Once
}

func newSecret(dirs site.Dirs) *runSecret {
	s := &runSecret{Secret: peer.Secret{Key: rand.Text()}, path: filepath.Join(dirs.Config, peer.SecretFile)}
	s.publish("")
	s.isNeeded(peer.Works())
	return s
}

// isNeeded notes that the system couldn't vouch for the user, if there was a doubt.
func (s *runSecret) isNeeded(doubt error) {
	if doubt == nil {
		return
	}
	s.needed.Do(func() {
		slog.Warn("this system can't say who is calling, so your browser and commands are admitted by a secret", "reason", doubt)
		s.publish(doubt.Error())
	})
}

func (s *runSecret) publish(reason string) {
	if err := atomicfile.WritePassing(s.path, wire.JSON(peer.Secret{Key: s.Key, Reason: reason})); err != nil {
		slog.Warn("storing the secret", "error", err)
	}
}

func (s *runSecret) withdraw() { _ = os.Remove(s.path) }
