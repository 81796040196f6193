package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"htmlclay/server/atomicfile"
)

// format is the version of the layout that docs/storage.md describes.
const format = 1

// patience is how long to wait for a lock, another process's or one that a panic left held.
const patience = time.Second

var (
	metaBucket  = []byte("meta")
	filesBucket = []byte("files")
	blobsBucket = []byte("blobs")
	formatKey   = []byte("format")
)

// A database is the open bbolt file. DB is nil if bbolt panicked while opening it.
type database struct {
	*bolt.DB
	handle *os.File
}

func (d *database) open(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(path); err == nil {
			info, err = os.Stat(path)
		}
	}
	if err != nil {
		return err
	}
	if info.Size() == 0 { // bbolt would start afresh without a word.
		return fmt.Errorf("%w: it is empty", ErrDamaged)
	}
	options := &bolt.Options{Timeout: patience, NoStatistics: true, OpenFile: d.openFile}
	if runtime.GOOS != "windows" { // There the file grows to the size of the map.
		options.InitialMmapSize = 1 << 28 // Address space only. Each remap copies a commit's data.
	}
	d.DB, err = bolt.Open(path, 0o600, options)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return errors.New("another htmlclay is using it; quit that one first")
	case fromSystem:
		return err
	case err != nil:
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	d.AllocSize = 128 << 10 // The default grows the file 16 MB at a time.
	return d.View(d.check)
}

func (d *database) openFile(path string, flag int, perm os.FileMode) (_ *os.File, err error) {
	d.handle, err = os.OpenFile(path, flag, perm)
	return d.handle, err
}

// check looks only at what is quick to look at. Deeper damage shows when it is reached.
func (d *database) check(tx *bolt.Tx) error {
	info, err := d.handle.Stat()
	if err != nil {
		return err
	}
	if info.Size() < tx.Size() {
		return fmt.Errorf("%w: it is cut off", ErrDamaged)
	}
	found := 0
	if meta := tx.Bucket(metaBucket); meta != nil {
		found, _ = strconv.Atoi(string(meta.Get(formatKey)))
	}
	if found > format {
		return fmt.Errorf("it has format %d and this htmlclay reads format %d; install a newer htmlclay", found, format)
	}
	if found != format || tx.Bucket(filesBucket) == nil || tx.Bucket(blobsBucket) == nil {
		return fmt.Errorf("%w: its layout is not a history's", ErrDamaged)
	}
	return nil
}

// create builds the store under another name, so that a crash or a full disk can't leave half of one.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + ".new"
	_ = os.Remove(draft)
	defer func() { _ = os.Remove(draft) }()
	db, err := bolt.Open(draft, 0o600, &bolt.Options{Timeout: patience, PageSize: 4096, NoGrowSync: true})
	if err != nil {
		return err
	}
	err = update(db, func(tx *bolt.Tx) error {
		for _, name := range [][]byte{metaBucket, filesBucket, blobsBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(format)))
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	return atomicfile.Rename(draft, path)
}

func (d *database) close() error {
	if d.DB != nil {
		closed := make(chan error, 1)
		go func() { closed <- d.Close() }()
		select {
		case err := <-closed:
			return err
		case <-time.After(patience):
		}
	}
	_ = d.handle.Close() // bbolt closes it itself when opening fails without a panic.
	return nil
}

// update stands in for bbolt's Update, which answers a panic by rereading pages
// that may be damaged, and so panics again with the write lock held.
func update(db *bolt.DB, edit func(*bolt.Tx) error) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := edit(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func updateFile(db *bolt.DB, path string, edit func(*file) error) error {
	return update(db, func(tx *bolt.Tx) error {
		f, err := ensureFile(tx, path)
		if err != nil {
			return err
		}
		return edit(f)
	})
}
