package history

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"htmlclay/server/atomicfile"
)

// ErrDamaged comes from the read that finds the store damaged. By then the store
// has been set aside and an empty one has taken its place.
var ErrDamaged = errors.New("the history store is damaged")

// Store is the history of all files. Its methods are safe for concurrent use.
type Store struct {
	path string

	// mu lets one call at a time into bbolt, where a panic may leave locks held.
	mu       sync.Mutex
	db       *database // nil when closed, or when no new store could be made yet
	closed   bool
	setAside string

	damage atomic.Pointer[string]
}

// Open opens or creates the store in dir, for this process alone. A damaged store
// is set aside and replaced; one in a newer format is refused and left as it is.
func Open(dir string) (*Store, error) {
	s := &Store{path: filepath.Join(dir, "history.db")}
	if err := s.write(func(*bolt.DB) error { return nil }); err != nil {
		return nil, err
	}
	return s, nil
}

// Close releases the store. It may be called twice.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return s.release()
}

// SetAside returns where a damaged store was moved since Open began, or "".
// Damage may come to light in any call.
func (s *Store) SetAside() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setAside
}

// Damage tells the person what has been lost since Open began, or is "". It
// changes whenever more is lost, which any call may find. It never waits.
func (s *Store) Damage() string {
	if sentence := s.damage.Load(); sentence != nil {
		return *sentence
	}
	return ""
}

// read passes nil to look for a path that has no history.
func (s *Store) read(path string, look func(*file) error) error {
	return s.use(func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error { return look(findFile(tx, path)) })
	})
}

func (s *Store) change(path string, edit func(*file) error) error {
	return s.write(func(db *bolt.DB) error { return updateFile(db, path, edit) })
}

// write does its work again in the new store if the old one proves damaged.
func (s *Store) write(work func(*bolt.DB) error) error {
	err := s.use(work)
	if errors.Is(err, ErrDamaged) {
		return s.use(work)
	}
	return err
}

func (s *Store) use(work func(*bolt.DB) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.attempt(work)
	if errors.Is(err, ErrDamaged) {
		err = s.moveAside(err)
	}
	if err == nil || errors.Is(err, ErrNoVersion) {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok && inner.Path == s.path {
		err = inner.Err
	}
	return fmt.Errorf("history in %s: %w", s.path, err)
}

func (s *Store) attempt(work func(*bolt.DB) error) (err error) {
	if s.closed {
		return fs.ErrClosed
	}
	// bbolt trusts its pages: bad ones make it panic, or fault in its memory map.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	if s.db == nil {
		s.db = &database{}
		if err := s.db.open(s.path); err != nil {
			return errors.Join(err, s.release())
		}
	}
	err = work(s.db.DB)
	// These can't come from a sound store, and would otherwise stop every save from now on.
	for _, symptom := range []error{bolterrors.ErrBucketNotFound, bolterrors.ErrBucketExists, bolterrors.ErrIncompatibleValue} {
		if errors.Is(err, symptom) {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	return err
}

func (s *Store) release() error {
	db := s.db
	if s.db = nil; db == nil {
		return nil
	}
	return db.close()
}

func (s *Store) moveAside(damage error) error {
	_ = s.release() // It is beyond repair.
	aside := s.path + time.Now().Format(".damaged-20060102-150405.000000")
	if err := atomicfile.Rename(s.path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s, and could not be moved aside; move it away yourself: %w", damage.Error(), err)
	}
	s.setAside = aside
	s.damage.Store(new("The history was damaged and is now " + aside + "; a new history has begun."))
	return fmt.Errorf("%w; it was moved to %s", damage, aside)
}
