package history

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"strconv"
	"time"

	fastjson "github.com/go-json-experiment/json"
)

// A label is what is stored about a version besides its content.
type label struct {
	Version
	// Lost marks a version whose content a rebuild could not save.
	Lost bool `json:"lost,omitempty"`
}

// A label's last field is the checksum of all before it. Older releases wrote none.
const (
	sumField  = `,"crc":"`
	sumLength = len(`01234567"}`)
)

func withSum(start []byte) []byte {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], crc32.ChecksumIEEE(start))
	sealed := append(make([]byte, 0, len(start)+sumLength), start...)
	return append(hex.AppendEncode(sealed, sum[:]), `"}`...)
}

func (f *file) putLabel(l label) error {
	data, err := json.Marshal(l)
	if err == nil {
		f.labels.Put(key(l.Number), withSum(append(data[:len(data)-len("}")], sumField...)))
	}
	return err
}

// has reports whether a version is there, and has not been pruned.
func (f *file) has(number int) bool {
	return f != nil && number > 0 && (number == f.last || number < f.last && f.labels.Get(key(number)) != nil)
}

// label returns false for one that is missing or damaged.
func (f *file) label(number int) (l label, ok bool) {
	data := f.checkLabel(f.labels.Get(key(number)))
	ok = fastjson.Unmarshal(data, &l) == nil
	l.Number = number
	return l, ok
}

// checkLabel returns nil if data fails its checksum.
func (f *file) checkLabel(data []byte) []byte {
	if len(data) < sumLength {
		return nil
	}
	start, end := data[:len(data)-sumLength], data[len(data)-sumLength:]
	hasSum := bytes.HasSuffix(start, []byte(sumField))
	if right := withSum(start); hasSum && differences(right[len(start):], end) <= 1 {
		f.mended = f.mended || !bytes.Equal(right, data)
		return right
	}
	if sum, err := strconv.ParseUint(string(end[:8]), 16, 32); err == nil {
		if mended := f.mend(start, uint32(sum)); mended != nil {
			return withSum(mended)
		}
	}
	if hasSum {
		return nil
	}
	return data
}

func differences(a, b []byte) (count int) {
	for i := range a {
		if a[i] != b[i] {
			count++
		}
	}
	return count
}

// describe returns a version's label, or if that is damaged, what the content and the neighbours tell.
func (f *file) describe(number int) label {
	if l, ok := f.label(number); ok {
		return l
	}
	l := label{Version: Version{Number: number, Time: f.timeNear(number), Who: "unknown"}}
	if content, err := f.content(number); err == nil {
		l.Size, l.Etag = len(content), Etag(content)
		f.lose(loss{lostLabel, f.path, number})
	} else {
		l.Lost = true
		f.lose(loss{lostVersion, f.path, number})
	}
	return l
}

func (f *file) timeNear(number int) time.Time {
	for away := 1; number-away >= f.first || number+away <= f.last; away++ {
		for _, near := range []int{number - away, number + away} {
			if l, ok := f.label(near); ok {
				return l.Time
			}
		}
	}
	return time.Now()
}
