package wire

import (
	"sync"
	"time"
)

var sequence struct {
	sync.Mutex
	last int64
}

// NextSeq numbers an event: one more than the last, or the Unix time in
// milliseconds if that is greater, so that numbers rise across restarts too.
func NextSeq() int64 {
	sequence.Lock()
	defer sequence.Unlock()
	sequence.last = max(sequence.last+1, time.Now().UnixMilli())
	return sequence.last
}

// SawSeq keeps NextSeq above a number that a client got from an earlier run, in which a
// burst may have outrun the clock. A number more than an hour ahead is not believed.
func SawSeq(seq int64) {
	sequence.Lock()
	defer sequence.Unlock()
	if seq < time.Now().Add(time.Hour).UnixMilli() {
		sequence.last = max(sequence.last, seq)
	}
}
