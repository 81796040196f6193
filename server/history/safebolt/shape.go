package safebolt

import (
	"encoding/binary"
	"hash/crc32"

	bolt "go.etcd.io/bbolt"
)

// Keys is a rule for the keys of a bucket.
type Keys int

// The rules for keys.
const (
	Named       Keys = iota // those in Shape.Names
	Any                     // any bytes
	Numbered                // any Key from 1 on
	Consecutive             // each Key from 0 on, with no gaps
	Counted                 // a run of Keys with no gaps, which ends at the bucket's sequence
)

// MaxNumber is far above any number in use, and below most garbage.
const MaxNumber = 1<<31 - 1

// Shape is what a bucket may hold. bbolt keeps no checksums, so a flipped bit
// in a key or a size shows only as a departure from the shape.
type Shape struct {
	Keys Keys
	// Names has the shape of each bucket that must be there, and nil for a value that may be.
	Names map[string]*Shape
	// Each is the shape under keys that aren't Named, or nil for values.
	Each *Shape
	// Sealed says that the bucket's sequence is the Seal of its name, or 0.
	Sealed bool
	// WriteOnce says that what is under a key never changes, so an old copy of a page can stand in for a lost one.
	WriteOnce bool
}

// Key is the key for a number.
func Key(number int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(number)) }

// Number undoes Key. It is 0 for no key.
func Number(key []byte) int {
	if len(key) != 8 {
		return 0
	}
	return int(binary.BigEndian.Uint64(key))
}

// Seal packs the length and the CRC-32 of data, to be kept as a bucket's sequence.
func Seal(data []byte) uint64 { return uint64(len(data))<<32 | uint64(crc32.ChecksumIEEE(data)) }

// under returns the shape under a key, which is nil for a value.
func (s *Shape) under(key []byte) (inner *Shape, allowed bool) {
	switch s.Keys {
	case Named:
		inner, allowed = s.Names[string(key)]
		return inner, allowed
	case Any:
		return s.Each, len(key) > 0 && len(key) <= bolt.MaxKeySize
	}
	number := Number(key)
	return s.Each, len(key) == 8 && number <= MaxNumber && (number > 0 || number == 0 && s.Keys == Consecutive)
}

func (s *Shape) requiredBuckets() (count int) {
	for _, inner := range s.Names {
		if inner != nil {
			count++
		}
	}
	return count
}
