package workspace

import (
	"slices"
	"sync"
	"time"
)

const (
	mostDataReads = 16
	dataReadLasts = 30 * time.Minute
)

// dataReads are the states of a file whose data scripts have been given, newest first. One that reads, changes
// and writes without If-Match has started from one of them.
type dataReads struct {
	mu    sync.Mutex
	reads []dataRead
}

type dataRead struct {
	etag string
	at   time.Time
}

// dataReadsOf has none for a closed file, in which nobody types.
func (w *Workspace) dataReadsOf(path string) *dataReads {
	if f := w.File(path); f != nil {
		return &f.dataReads
	}
	return &dataReads{}
}

func (r *dataReads) note(etag string) { r.replace(0, etag) }

// answer notes the state that a write has given back. The read that led to that write is used up.
func (r *dataReads) answer(etag string) { r.replace(1, etag) }

func (r *dataReads) replace(newest int, etag string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	older := slices.DeleteFunc(r.reads[min(newest, len(r.reads)):], func(read dataRead) bool {
		return read.etag == etag || time.Since(read.at) > dataReadLasts
	})
	// The oldest stays, since it lacks the most typing.
	if len(older) == mostDataReads {
		older = slices.Delete(older, mostDataReads/2, mostDataReads/2+1)
	}
	r.reads = append([]dataRead{{etag, time.Now()}}, older...)
}

func (r *dataReads) etags() (etags []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, read := range r.reads {
		if time.Since(read.at) <= dataReadLasts {
			etags = append(etags, read.etag)
		}
	}
	return etags
}
