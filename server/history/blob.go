package history

import (
	"io"
	"net"
	"sync"

	"github.com/klauspost/compress/zstd"

	"htmlclay/server/history/safebolt"
)

// A blob is a bucket of zstd frames, each made from chunkSize bytes. The blobs
// bucket's sequence is the last id in use; higher ids are from a write that failed.
const chunkSize = 256 << 10

// maxPending is how many compressed bytes may wait in memory for a commit.
const maxPending = 2 << 20

type chunk struct {
	blob, index int
	frame       []byte
}

// A blobWriter writes the blobs of one Commit. Only large ones need commits of their own.
type blobWriter struct {
	db       *safebolt.DB
	encoders *sync.Pool
	lastID   int
	pending  []chunk
	frames   []byte // backs the pending chunks, and is used again after each commit
	begun    bool
}

// add returns the id of a new blob, which counts once finish has been committed.
func (w *blobWriter) add(pieces net.Buffers) (id int, err error) {
	encoder, _ := w.encoders.Get().(*zstd.Encoder)
	if encoder == nil {
		encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(chunkSize), zstd.WithLowerEncoderMem(true))
		if err != nil {
			return 0, err
		}
	}
	defer w.encoders.Put(encoder)
	w.lastID++
	buffer := make([]byte, min(totalSize(pieces), chunkSize))
	for index := 0; ; index++ {
		size, _ := io.ReadFull(&pieces, buffer) // Memory can only run short.
		if size == 0 {
			return w.lastID, nil
		}
		start := len(w.frames)
		w.frames = encoder.EncodeAll(buffer[:size], w.frames)
		w.pending = append(w.pending, chunk{w.lastID, index, w.frames[start:]})
		if len(w.frames) > maxPending {
			if err := w.db.Update(w.flush); err != nil {
				return 0, err
			}
		}
	}
}

// lastBlobID trusts no single number, since whatever is above it gets deleted.
// The sequence of files is the next id, except in a store from an older release.
func lastBlobID(root *bucket) int {
	believable := func(sequence uint64) int {
		if sequence > safebolt.MaxNumber/2 {
			return 0
		}
		return int(sequence)
	}
	blobs := root.Bucket(blobsBucket)
	last, next := believable(blobs.Sequence()), believable(root.Bucket(filesBucket).Sequence())
	if next == 0 {
		return max(last, numberOf(blobs.Last()))
	}
	return max(last, next-1)
}

func setLastBlobID(root *bucket, id int) {
	root.Bucket(blobsBucket).SetSequence(uint64(id))
	root.Bucket(filesBucket).SetSequence(uint64(id) + 1)
}

func (w *blobWriter) flush(root *bucket) error {
	blobs := root.Bucket(blobsBucket)
	if !w.begun {
		last := lastBlobID(root)
		setLastBlobID(root, last)
		for id := last + 1; blobs.Bucket(key(id)) != nil; id++ {
			blobs.Delete(key(id))
		}
	}
	for _, c := range w.pending {
		blob := blobs.Ensure(key(c.blob))
		blob.SetSequence(safebolt.Seal(key(c.blob)))
		// Each frame has a bucket to itself, or adding one would make bbolt rewrite its neighbours.
		holder := blob.Ensure(key(c.index))
		holder.Put(frameKey, c.frame)
		holder.SetSequence(safebolt.Seal(c.frame))
	}
	w.pending, w.frames, w.begun = nil, w.frames[:0], true
	return nil
}

func (w *blobWriter) finish(root *bucket) error {
	if len(w.pending) == 0 && !w.begun {
		return nil
	}
	err := w.flush(root)
	setLastBlobID(root, w.lastID)
	return err
}

// A blobReader unpacks only the chunks that are wanted, one at a time.
type blobReader struct {
	*findings
	blobs   *bucket
	decoder *zstd.Decoder
	chunk   []byte
}

// whole reports whether all of a blob of that size can be read.
func (r *blobReader) whole(id, size int) bool {
	for index := 0; index*chunkSize < size; index++ {
		if r.load(id, index) != nil || len(r.chunk) != min(size-index*chunkSize, chunkSize) {
			return false
		}
	}
	return true
}

// fill is quickest for wants in the order of the blob.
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
				return ErrDamaged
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
	holder := r.blobs.Bucket(key(id)).Bucket(key(index))
	frame := holder.Get(frameKey)
	if mended := r.unseal(frame, holder.Sequence()); mended != nil { // If the seal is what is damaged, zstd's checksum will tell.
		frame = mended
	}
	if r.chunk, err = r.decoder.DecodeAll(frame, r.chunk[:0]); err != nil {
		return ErrDamaged
	}
	return nil
}
