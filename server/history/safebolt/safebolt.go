// Package safebolt uses a bbolt file that may be damaged. bbolt trusts its pages:
// one flipped bit can make it panic, loop, ask for terabytes or overwrite data.
// So this package does all reading itself, checks each page before bbolt is let
// near it for a write, and can salvage what is left of a broken file.
package safebolt

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
)

// ErrBroken means that the file's structure is damaged, so that it has to be made anew with Create.
var ErrBroken = errors.New("its structure is damaged")

// patience is how long to wait for a lock, another process's or one that a panic left held.
const patience = time.Second

// DB is an open file. It serves one caller at a time.
type DB struct {
	file    *os.File
	layout  *Shape
	now     *snapshot
	buffers buffers

	writer     *bolt.DB
	writerFile *os.File
	// trusted is the fingerprint of the last commit whose free list is known to be right.
	trusted string
	noted   string // what the file at checkedPath has
}

// Open opens a file for reading, which needs no lock and changes nothing.
func Open(path string, layout *Shape) (*DB, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &DB{file: file, layout: layout}, nil
}

// CheckedSuffix names the file, beside the database, that keeps the trusted fingerprint between runs.
const CheckedSuffix = ".checked"

func (db *DB) checkedPath() string { return db.file.Name() + CheckedSuffix }

// Claim takes the file for writing. Its cost doesn't grow with what the file holds.
func (db *DB) Claim() error {
	if _, err := db.snapshot(); err != nil {
		return err
	}
	noted, _ := os.ReadFile(db.checkedPath()) // Without it, the first write checks the whole file.
	db.trusted, db.noted = string(noted), string(noted)
	return db.openWriter()
}

func (db *DB) openWriter() (err error) {
	options := &bolt.Options{Timeout: patience, NoStatistics: true}
	options.OpenFile = func(path string, flag int, perm os.FileMode) (_ *os.File, err error) {
		db.writerFile, err = os.OpenFile(path, flag&^os.O_CREATE, perm)
		return db.writerFile, err
	}
	if runtime.GOOS != "windows" { // There the file grows to the size of the map.
		options.InitialMmapSize = 1 << 28 // Address space only. Each remap copies a commit's data.
	}
	if db.writer, err = bolt.Open(db.file.Name(), 0o600, options); err == nil {
		db.writer.AllocSize = 128 << 10 // The default grows the file 16 MB at a time.
	}
	return err
}

func (db *DB) closeWriter() error {
	writer := db.writer
	if db.writer = nil; writer == nil {
		return nil
	}
	closed := make(chan error, 1)
	go func() { closed <- writer.Close() }()
	select {
	case err := <-closed:
		return err
	case <-time.After(patience):
		// The memory map keeps the file locked, so only a new file will do.
		return errors.Join(fmt.Errorf("%w: it can't be closed", ErrBroken), db.writerFile.Close())
	}
}

// Close releases the file.
func (db *DB) Close() error {
	if db.trusted != db.noted {
		_ = os.WriteFile(db.checkedPath(), []byte(db.trusted), 0o600) // It only saves time.
	}
	return errors.Join(db.closeWriter(), db.file.Close())
}

// Forget drops the pages that have been read, so that the next call reads the disk as it is then.
// The keys and values from earlier calls may be overwritten.
func (db *DB) Forget() { db.now, db.buffers.used = nil, 0 }

func (db *DB) snapshot() (_ *snapshot, err error) {
	if db.now == nil {
		db.now, err = newest(db.file, &db.buffers)
	}
	return db.now, err
}

// Commit returns a value that changes with each commit, by any process.
func (db *DB) Commit() string {
	both := readHeaders(db.file)
	return string(both[0]) + string(both[1])
}

// Verify checks every page, but no values.
func (db *DB) Verify() error {
	s, err := db.snapshot()
	if err != nil {
		return err
	}
	return s.verify(db.layout)
}

// View lets look read the last commit.
func (db *DB) View(look func(root *Bucket) error) error { return db.use(nil, look) }

func (db *DB) use(live *bolt.Bucket, work func(root *Bucket) error) error {
	s, err := db.snapshot()
	if err == nil && s.root == nil {
		s.root, err = s.load(link{id: s.header.root(), shape: db.layout})
	}
	if err != nil {
		return err
	}
	var failure error
	if err = work(&Bucket{&failure, s.root, live}); failure != nil {
		return failure
	}
	return err
}

// Update commits what edit does, durably, unless it fails.
func (db *DB) Update(edit func(root *Bucket) error) (err error) {
	// The file can still be damaged between our look at a page and bbolt's.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			db.now, db.trusted = nil, ""
			err = errors.Join(db.closeWriter(), db.Verify(), fmt.Errorf("a write failed: %v", cause))
		}
	}()
	if err := db.trustFreelist(); err != nil {
		return err
	}
	// bbolt's own Update answers a panic by rereading pages, and may panic again with its lock held.
	tx, err := db.writer.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := db.use(tx.Cursor().Bucket(), edit); err != nil {
		return err
	}
	db.now = nil
	if err := tx.Commit(); err != nil {
		return err
	}
	if s, err := db.snapshot(); err == nil { // Otherwise the next call finds out why.
		db.trusted = s.fingerprint()
	}
	return nil
}

// trustFreelist keeps bbolt from writing over a page in use. Only a look at every
// page can show that none is listed as free, so that is done just when the list
// is not the one that we last wrote.
func (db *DB) trustFreelist() error {
	s, err := db.snapshot()
	if err != nil || s.fingerprint() == db.trusted && db.writer != nil {
		return err
	}
	if err := s.verify(db.layout); err != nil {
		return err
	}
	_ = db.closeWriter() // It may remember another list.
	db.trusted = s.fingerprint()
	return db.openWriter()
}

// Peek returns a value from a bucket at the top of the file, whatever the file's layout, or nil.
func (db *DB) Peek(bucket, key []byte) []byte {
	var latest header
	for _, h := range readHeaders(db.file) {
		if h.valid() && (latest == nil || h.commit() > latest.commit()) {
			latest = h
		}
	}
	info, err := db.file.Stat()
	if latest == nil || err != nil {
		return nil
	}
	s := &snapshot{file: db.file, pages: uint64(info.Size() / pageSize)}
	// Other buckets may hold anything, so only the one that is asked for is checked.
	root := s.read(link{id: latest.root(), shape: &Shape{Keys: Any, Each: &Shape{Keys: Any}}})
	if !root.hasTable() || !root.isLeaf() || !root.isPacked() {
		return nil
	}
	for i := range root.count() {
		if bytes.Equal(root.key(i), bucket) && root.fits(root.entry(i), bucket) {
			var failure error
			return (&Bucket{failure: &failure, root: root}).Bucket(bucket).Get(key)
		}
	}
	return nil
}
