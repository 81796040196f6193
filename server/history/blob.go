package history

import (
	"fmt"
	"io"
	"net"

	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"
)

// A blob is a bucket of zstd frames, each made from chunkSize bytes. The blobs
// bucket's sequence is the last id in use; higher ids are from a write that failed.
const chunkSize = 256 << 10

// maxPending is how many compressed bytes may wait in memory for a commit.
const maxPending = 2 << 20

// Each frame has a bucket to itself, or adding one would make bbolt rewrite its neighbours.
var frameKey = []byte("frame")

type chunk struct {
	blob, index int
	frame       []byte
}

// A blobWriter writes the blobs of one Append. Only large ones need commits of their own.
type blobWriter struct {
	db      *bolt.DB
	lastID  int
	encoder *zstd.Encoder // made on demand and dropped after, to keep an idle app small
	pending []chunk
	frames  []byte // backs the pending chunks, and is used again after each commit
	begun   bool
}

// add returns the id of a new blob, which counts once finish has been committed.
func (w *blobWriter) add(pieces net.Buffers) (id int, err error) {
	if w.encoder == nil {
		w.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(chunkSize), zstd.WithLowerEncoderMem(true))
		if err != nil {
			return 0, err
		}
	}
	w.lastID++
	buffer := make([]byte, min(totalSize(pieces), chunkSize))
	for index := 0; ; index++ {
		size, _ := io.ReadFull(&pieces, buffer) // Memory can only run short.
		if size == 0 {
			return w.lastID, nil
		}
		start := len(w.frames)
		w.frames = w.encoder.EncodeAll(buffer[:size], w.frames)
		w.pending = append(w.pending, chunk{w.lastID, index, w.frames[start:]})
		if len(w.frames) > maxPending {
			if err := update(w.db, w.flush); err != nil {
				return 0, err
			}
		}
	}
}

func (w *blobWriter) flush(tx *bolt.Tx) error {
	blobs := tx.Bucket(blobsBucket)
	for id := int(blobs.Sequence()) + 1; !w.begun && blobs.Bucket(key(id)) != nil; id++ {
		if err := blobs.DeleteBucket(key(id)); err != nil {
			return err
		}
	}
	for _, c := range w.pending {
		blob, err := blobs.CreateBucketIfNotExists(key(c.blob))
		if err != nil {
			return err
		}
		holder, err := blob.CreateBucket(key(c.index))
		if err != nil {
			return err
		}
		if err := holder.Put(frameKey, c.frame); err != nil {
			return err
		}
	}
	w.pending, w.frames, w.begun = nil, w.frames[:0], true
	return nil
}

func (w *blobWriter) finish(tx *bolt.Tx) error {
	if w.encoder == nil {
		return nil
	}
	if err := w.flush(tx); err != nil {
		return err
	}
	return tx.Bucket(blobsBucket).SetSequence(uint64(w.lastID))
}

// A blobReader unpacks only the chunks that are wanted, one at a time.
type blobReader struct {
	tx      *bolt.Tx
	decoder *zstd.Decoder
	chunk   []byte
}

func (r *blobReader) fill(id int, wants []want) error {
	loaded := -1
	for _, w := range wants {
		for len(w.into) > 0 {
			if index := w.from / chunkSize; index != loaded {
				if err := r.load(id, index); err != nil {
					return err
				}
				loaded = index
			}
			if w.from%chunkSize >= len(r.chunk) {
				return errBadRecord
			}
			size := copy(w.into, r.chunk[w.from%chunkSize:])
			w.into, w.from = w.into[size:], w.from+size
		}
	}
	return nil
}

func (r *blobReader) load(id, index int) (err error) {
	if r.decoder == nil {
		// Used only through DecodeAll, it starts no goroutine and needs no Close.
		if r.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(chunkSize)); err != nil {
			return err
		}
	}
	frame := r.tx.Bucket(blobsBucket).Bucket(key(id)).Bucket(key(index)).Get(frameKey)
	if r.chunk, err = r.decoder.DecodeAll(frame, r.chunk[:0]); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}
