// Package instance keeps to one running app per user, and lets commands talk to it over a
// socket in a private folder.
package instance

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"htmlclay/server/site"
)

// Unix sockets take about a hundred bytes of path.
const maxSocketPath = 100

const pollEvery = 2 * time.Millisecond

// ErrRunning means that another process is the app.
var ErrRunning = errors.New("htmlclay is already running")

func lockPath(dirs site.Dirs) string { return filepath.Join(dirs.State, "app.lock") }

func usualSocket(dirs site.Dirs) string { return filepath.Join(dirs.State, "control.sock") }

// socketPath is where the app listens. When the usual path is too long, it holds the real one.
func socketPath(dirs site.Dirs) string {
	usual := usualSocket(dirs)
	if len(usual) <= maxSocketPath {
		return usual
	}
	elsewhere, _ := os.ReadFile(usual)
	return string(elsewhere)
}

// Claim makes this process the app until it calls release, or exits.
// Commands that connect before the listener is served wait for it.
func Claim(dirs site.Dirs) (listener net.Listener, release func(), err error) {
	if err := errors.Join(os.MkdirAll(dirs.State, 0o700), os.Chmod(dirs.State, 0o700)); err != nil {
		return nil, nil, err
	}
	lock := flock.New(lockPath(dirs))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	} else if !locked {
		return nil, nil, ErrRunning
	}
	socket, spare := usualSocket(dirs), ""
	_ = os.Remove(socket) // left by a crash
	release = func() {
		if spare != "" {
			_ = os.RemoveAll(spare)
		}
		_ = os.Remove(usualSocket(dirs))
		_ = lock.Unlock()
	}
	if len(socket) > maxSocketPath {
		if spare, err = os.MkdirTemp("", "htmlclay"); err == nil {
			socket = filepath.Join(spare, "s")
			err = os.WriteFile(usualSocket(dirs), []byte(socket), 0o600)
		}
	}
	if err == nil {
		listener, err = net.Listen("unix", socket)
	}
	if err != nil {
		release()
		return nil, nil, fmt.Errorf("listening for commands: %w", err)
	}
	return listener, release, nil
}

// AwaitExit returns once no process is the app.
func AwaitExit(ctx context.Context, dirs site.Dirs) error {
	lock := flock.New(lockPath(dirs))
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	return lock.Unlock()
}
