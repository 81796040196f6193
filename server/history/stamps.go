package history

import (
	"bytes"
	"maps"
)

// Stamps lists the paths that the store knows, each with what SetStamp last gave it, which may be nil.
func (s *Store) Stamps() (stamps map[string][]byte, err error) {
	err = s.use(func(*findings) error {
		return s.db.View(func(root *bucket) error {
			stamps = map[string][]byte{}
			files := root.Bucket(filesBucket)
			for _, path := range files.Keys() {
				stamps[string(path)] = unsealed(files.Bucket(path).Get(stampKey))
			}
			return nil
		})
	})
	return stamps, err
}

// SetStamp keeps a few bytes that tell the file at a path from others. It doesn't wait:
// they reach the disk with the next commit of any file, or with Flush.
func (s *Store) SetStamp(path string, stamp []byte) {
	s.stampsMu.Lock()
	defer s.stampsMu.Unlock()
	s.stamps[path] = stamp
}

// Flush stores the stamps that wait.
func (s *Store) Flush() error {
	if len(s.waitingStamps()) == 0 {
		return nil
	}
	return s.use(func(*findings) error { return s.update(func(*bucket) error { return nil }) })
}

func (s *Store) waitingStamps() map[string][]byte {
	s.stampsMu.Lock()
	defer s.stampsMu.Unlock()
	return maps.Clone(s.stamps)
}

// update makes one commit of an edit and the stamps that wait.
func (s *Store) update(edit func(root *bucket) error) error {
	stamps := s.waitingStamps()
	err := s.db.Update(func(root *bucket) error {
		err := edit(root)
		for path, stamp := range stamps {
			ensureHolder(root, path).Put(stampKey, sealed(stamp))
		}
		return err
	})
	if err == nil {
		s.stampsMu.Lock()
		defer s.stampsMu.Unlock()
		maps.DeleteFunc(s.stamps, func(path string, stamp []byte) bool { return bytes.Equal(stamps[path], stamp) })
	}
	return err
}
