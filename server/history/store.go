package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	bolterrors "go.etcd.io/bbolt/errors"

	"htmlclay/server/history/safebolt"
)

var errInUse = errors.New("another htmlclay is using it; quit that one first")

// Store is the history of all files. Its methods are safe for concurrent use.
type Store struct {
	path string
	// lock keeps other processes out also while the file is being replaced.
	lock   *flock.Flock
	damage atomic.Pointer[string]

	mu     sync.Mutex
	db     *safebolt.DB // nil when closed, or when the file could not be opened again
	closed bool
	toll   toll
	// encoders are zstd's. A pool drops them when they go unused, which keeps an idle app small.
	encoders sync.Pool
	// readAt is when each path's newest version was last known to be readable.
	readAt map[string]time.Time

	stampsMu sync.Mutex
	// stamps wait for the next commit.
	stamps map[string][]byte
}

func storePath(dir string) string { return filepath.Join(dir, "history.db") }

// Open opens or creates the store in dir, for this process alone. A store in a
// newer format is refused and left as it is.
func Open(dir string) (*Store, error) {
	s := &Store{path: storePath(dir), readAt: map[string]time.Time{}, stamps: map[string][]byte{}}
	s.lock = flock.New(s.path + ".lock")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, describeError(s.path, err)
	}
	if locked, err := s.lock.TryLock(); !locked {
		return nil, describeError(s.path, cmp.Or(err, errInUse))
	}
	if err := s.use(func(*findings) error { return nil }); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close releases the store. It may be called twice.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return errors.Join(s.release(), s.lock.Unlock())
}

// Damage tells the person what has been lost since Open began, or is "". It
// changes whenever more is lost, which any call may find. It never waits.
func (s *Store) Damage() string {
	if sentence := s.damage.Load(); sentence != nil {
		return *sentence
	}
	return ""
}

func (s *Store) announce() {
	clear(s.readAt)
	s.damage.Store(new(s.toll.sentence()))
}

// view passes nil to look for a path that has no history.
func (s *Store) view(path string, look func(*file) error) error {
	return s.use(func(found *findings) error {
		return s.db.View(func(root *bucket) error { return look(findFile(root, path, found)) })
	})
}

func (s *Store) change(path string, edit func(*file) error) error {
	return s.use(func(found *findings) error { return s.updateFile(path, found, edit) })
}

func (s *Store) updateFile(path string, found *findings, edit func(*file) error) error {
	return s.update(func(root *bucket) error {
		if f := ensureFile(root, path, found); f != nil {
			return edit(f)
		}
		return nil
	})
}

// use does work, and does it again after a rebuild if the store proves broken.
func (s *Store) use(work func(*findings) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.attempt(work)
	if errors.Is(err, safebolt.ErrBroken) {
		if err = s.rebuild(true); err == nil {
			err = s.attempt(work)
		}
	}
	if err == nil || errors.Is(err, ErrNoVersion) || errors.Is(err, ErrDamaged) {
		return err
	}
	return describeError(s.path, err)
}

func (s *Store) attempt(work func(*findings) error) (err error) {
	if s.closed {
		return fs.ErrClosed
	}
	defer func() {
		if cause := recover(); cause != nil { // It costs this call alone.
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if err := s.connect(); err != nil {
		return err
	}
	defer s.db.Forget()
	var found findings
	err = work(&found)
	// What could not be reached in a broken store may yet be salvaged.
	if !errors.Is(err, safebolt.ErrBroken) && s.toll.add(found) {
		s.announce()
	}
	return err
}

func (s *Store) connect() error {
	if s.db != nil {
		return nil
	}
	db, err := safebolt.Open(s.path, layout)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(s.path); err == nil {
			db, err = safebolt.Open(s.path, layout)
		}
	}
	if err != nil {
		return err
	}
	if err = checkFormat(db); err == nil {
		err = db.Claim()
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = errInUse
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	s.db = db
	return nil
}

func (s *Store) release() error {
	db := s.db
	if s.db = nil; db == nil {
		return nil
	}
	return db.Close()
}

func describeError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok && inner.Path == path {
		err = inner.Err
	}
	return fmt.Errorf("history in %s: %w", path, err)
}
