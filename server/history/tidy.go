package history

import (
	"bytes"
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"

	"htmlclay/server/history/safebolt"
)

// tidy brings a new or salvaged store into the layout.
func tidy(tx *bolt.Tx, gaps safebolt.Gaps) error {
	for _, name := range [][]byte{metaBucket, filesBucket, blobsBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	meta, files, blobs := tx.Bucket(metaBucket), tx.Bucket(filesBucket), tx.Bucket(blobsBucket)
	format := secondFormat
	if first, _ := files.Cursor().First(); first == nil || string(meta.Get(formatKey)) == firstFormat {
		format = firstFormat
	}
	lastKey, _ := blobs.Cursor().Last()
	lastBlob := numberOf(lastKey)
	// A gap above the files takes whole ones, and leaves the others as they were.
	inFiles := safebolt.Gaps{Buckets: slices.DeleteFunc(slices.Clone(gaps.Buckets), func(gap safebolt.Path) bool { return len(gap) < 2 })}
	for _, path := range keysOf(files) {
		labelsLost := gaps.Anywhere || inFiles.Touch(filesBucket, path, labelsBucket)
		recordsLost := gaps.Anywhere || inFiles.Touch(filesBucket, path, recordsBucket)
		used, err := tidyFile(files.Bucket(path), labelsLost, recordsLost)
		if err != nil {
			return err
		}
		lastBlob = max(lastBlob, used) // A lost blob's id must not go to another.
	}
	for _, id := range keysOf(blobs) {
		if err := fillChunks(blobs.Bucket(id)); err != nil {
			return err
		}
	}
	return errors.Join(meta.Put(formatKey, []byte(format)), blobs.SetSequence(uint64(lastBlob)), files.SetSequence(uint64(lastBlob)+1))
}

func keysOf(b *bolt.Bucket) (keys [][]byte) {
	_ = b.ForEach(func(key, _ []byte) error {
		keys = append(keys, key)
		return nil
	})
	return keys
}

// maxGap is more versions or chunks than damage is likely to take in a row. A number that far out is garbage.
const maxGap = 100_000

// missing stands in for a record or a label, and fails its checksum.
var missing = []byte("?")

// tidyFile fills the gaps among a file's versions, so that numbers are not used twice.
func tidyFile(holder *bolt.Bucket, labelsLost, recordsLost bool) (lastBlob int, err error) {
	labels, err := holder.CreateBucketIfNotExists(labelsBucket)
	if err != nil {
		return 0, err
	}
	records, err := holder.CreateBucketIfNotExists(recordsBucket)
	if err != nil {
		return 0, err
	}
	numbers := keysOf(records)
	if recordsLost {
		numbers = append(append(numbers, keysOf(labels)...), key(int(records.Sequence())))
	}
	first, last := extent(numbers, 1)
	err = errors.Join(keepOnly(records, first, last), keepOnly(labels, first, last), records.SetSequence(uint64(last)))
	for number := first; number <= last && err == nil; number++ {
		data := records.Get(key(number))
		if r, damage := parseRecord(data, &findings{}); damage == nil {
			lastBlob = max(lastBlob, r.blob)
		} else if data == nil {
			err = records.Put(key(number), missing)
		}
		if labelsLost && labels.Get(key(number)) == nil && err == nil {
			err = labels.Put(key(number), missing)
		}
	}
	return lastBlob, err
}

// fillChunks gives a blob an empty chunk for each that is missing before its last.
func fillChunks(blob *bolt.Bucket) error {
	_, last := extent(append(keysOf(blob), key(0)), 0)
	err := keepOnly(blob, 0, last)
	for index := 0; index <= last && err == nil; index++ {
		_, err = blob.CreateBucketIfNotExists(key(index))
	}
	return err
}

// extent returns the range of the numbers from least on, up to any gap that is too wide to believe.
// With none, last is one less than first.
func extent(keys [][]byte, least int) (first, last int) {
	slices.SortFunc(keys, bytes.Compare)
	first, last = least, least-1
	for _, k := range keys {
		switch number := numberOf(k); {
		case number < least || number > safebolt.MaxNumber:
		case last < first:
			first, last = number, number
		case number-last <= maxGap:
			last = number
		}
	}
	return first, last
}

func keepOnly(b *bolt.Bucket, first, last int) (err error) {
	for _, k := range keysOf(b) {
		switch number := numberOf(k); {
		case first <= number && number <= last:
		case b.Bucket(k) != nil:
			err = errors.Join(err, b.DeleteBucket(k))
		default:
			err = errors.Join(err, b.Delete(k))
		}
	}
	return err
}
