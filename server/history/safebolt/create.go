package safebolt

import (
	"errors"
	"os"

	bolt "go.etcd.io/bbolt"
)

// Create makes a new file at path, durably. If broken is not nil, it starts with
// all that can be read of that. finish then has to bring it into its layout.
func Create(path string, broken *DB, finish func(*bolt.Tx, Gaps) error) (err error) {
	_ = os.Remove(path)
	// Until it is complete, the file is of no use after a crash, so one sync at the end will do.
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: patience, PageSize: pageSize, NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var gaps Gaps
	if broken != nil {
		c := copier{db: db}
		gaps, err = salvage(broken.file, broken.layout, c.add)
		if err = errors.Join(err, c.flush()); err != nil {
			return err
		}
	}
	if err := db.Update(func(tx *bolt.Tx) error { return finish(tx, gaps) }); err != nil {
		return err
	}
	return db.Sync()
}

// A copier writes finds in batches, to bound its memory. Of two with one key, the first counts.
type copier struct {
	db      *bolt.DB
	pending []find
	size    int
	err     error
}

func (c *copier) add(found find) {
	const batchSize, overhead = 2 << 20, 256
	c.pending = append(c.pending, found)
	if c.size += len(found.value) + overhead; c.size > batchSize {
		_ = c.flush() // The error sticks.
	}
}

func (c *copier) flush() error {
	if c.err == nil {
		c.err = c.db.Update(func(tx *bolt.Tx) error {
			for _, found := range c.pending {
				if err := found.putIn(tx.Cursor().Bucket()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	c.pending, c.size = nil, 0
	return c.err
}

func (f find) putIn(bucket *bolt.Bucket) (err error) {
	for _, name := range f.bucket {
		if bucket, err = bucket.CreateBucketIfNotExists(name); err != nil {
			return err
		}
		bucket.FillPercent = 1
	}
	switch {
	case f.key == nil && bucket.Sequence() == 0:
		return bucket.SetSequence(f.sequence)
	case f.key != nil && bucket.Get(f.key) == nil:
		return bucket.Put(f.key, f.value)
	}
	return nil
}
