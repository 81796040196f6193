package history

import (
	"fmt"
	"slices"
	"strconv"

	"htmlclay/server/history/safebolt"
)

// docs/history-store.md describes the formats. A store stays in the first, which
// older releases read too, until it holds something that only the second has.
const (
	firstFormat  = "1"
	secondFormat = "2"
)

// flippedFormats are one bit away from those, so they mean damage. No format may take these numbers.
var flippedFormats = []int{3, 5, 6, 9}

var (
	metaBucket    = []byte("meta")
	filesBucket   = []byte("files")
	blobsBucket   = []byte("blobs")
	labelsBucket  = []byte("labels")
	recordsBucket = []byte("records")
	formatKey     = []byte("format")
	noteKey       = []byte("note")
	stampKey      = []byte("stamp")
	receiptKey    = []byte("moves")
	frameKey      = []byte("frame")
)

type (
	bucket = safebolt.Bucket
	shape  = safebolt.Shape
	names  = map[string]*shape
)

var layout = &shape{Names: names{
	"meta": {Names: names{"format": nil, "moves": nil}},
	"files": {Keys: safebolt.Any, Each: &shape{Sealed: true, Names: names{
		"note":    nil,
		"stamp":   nil,
		"labels":  {Keys: safebolt.Numbered},
		"records": {Keys: safebolt.Counted},
	}}},
	"blobs": {Keys: safebolt.Numbered, WriteOnce: true, Each: &shape{Sealed: true, Keys: safebolt.Consecutive, Each: &shape{Names: names{
		"frame": nil,
	}}}},
}}

var key, numberOf = safebolt.Key, safebolt.Number

func checkFormat(db *safebolt.DB) error {
	found := string(db.Peek(metaBucket, formatKey))
	if found == firstFormat || found == secondFormat {
		return nil
	}
	if number, _ := strconv.Atoi(found); number > 2 && !slices.Contains(flippedFormats, number) {
		return fmt.Errorf("it has format %d and this htmlclay reads formats up to %s; install a newer htmlclay", number, secondFormat)
	}
	return fmt.Errorf("%w at its start", safebolt.ErrBroken)
}

func needSecondFormat(root *bucket) {
	if meta := root.Bucket(metaBucket); string(meta.Get(formatKey)) != secondFormat {
		meta.Put(formatKey, []byte(secondFormat))
	}
}
