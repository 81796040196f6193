package hub

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"htmlclay/wire"
	"htmlclay/wire/wake"
)

// The ways in which a subscription or a responder's stay ends.
var (
	ErrEnded  = errors.New("the subscription has ended")
	ErrBehind = errors.New("the subscriber fell too far behind")
)

// dismissal ends the queue of a program that should not come back.
type dismissal string

func (d dismissal) Error() string { return string(d) }
func (dismissal) Unwrap() error   { return ErrEnded }

// Delivery is a frame with its number and its encoding. All readers share it, so it must not be changed.
type Delivery struct {
	Seq   int64
	Frame wire.Frame
	JSON  []byte
}

// origin says where a frame came from. The zero value is for any sender but a responder.
type origin struct {
	// responder posted the frame, and doesn't get it back.
	responder *Responder
	// seen is the number under which an earlier run of the app delivered the frame.
	seen int64
	// receipted is closed once the handler that posted the frame in a batch has been told its number.
	// Were a reader to get it sooner and the app to die, the handler would post it again as new.
	receipted <-chan struct{}
}

type entry struct {
	Delivery
	origin
}

func newEntry(frame wire.Frame, from origin) *entry {
	return &entry{Delivery{Seq: wire.NextSeq(), Frame: frame, JSON: wire.JSON(frame)}, from}
}

// queue holds frames for one reader. A reader that doesn't keep up slows nobody.
type queue struct {
	// after is the last number that the reader has had, and cursor its place in the sequence at the start.
	after, cursor int64
	limit         int
	grew          wake.Signal

	mu      sync.Mutex
	entries []*entry
	backlog int
	err     error
}

func (h *Hub) newQueue(after int64) *queue {
	wire.SawSeq(after)
	return &queue{after: after, cursor: wire.NextSeq(), limit: h.limits.backlog}
}

// push adds an entry unless the reader has had it, and reports whether the queue goes on.
func (q *queue) push(e *entry) bool {
	defer q.grew.Raise()
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.err != nil:
	case e.seen != 0 && e.seen <= q.after:
	case q.backlog > q.limit:
		q.entries, q.err = nil, ErrBehind
	default:
		q.entries = append(q.entries, e)
		q.backlog += len(e.JSON)
	}
	return q.err == nil
}

// replay fills a new queue with the channel's kept frames that are wanted and that the reader hasn't had.
func (q *queue) replay(c *channel, wanted func(*request, wire.Frame) bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range c.requests {
		for _, e := range r.log {
			if cmp.Or(e.seen, e.Seq) > q.after && wanted(r, e.Frame) {
				q.entries = append(q.entries, e)
			}
		}
	}
	slices.SortFunc(q.entries, func(a, b *entry) int { return cmp.Compare(a.Seq, b.Seq) })
}

// end has the reader get err after the entries that are left. The first error stays.
func (q *queue) end(err error) {
	defer q.grew.Raise()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.err = cmp.Or(q.err, err)
}

// next waits for entries and gives all that there are.
func (q *queue) next(ctx context.Context) ([]Delivery, error) {
	for {
		grew := q.grew.Next()
		if deliveries, err := q.take(); len(deliveries) > 0 || err != nil {
			return deliveries, err
		}
		select {
		case <-grew:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// take empties the queue. It fails only when an ended queue has nothing left.
func (q *queue) take() ([]Delivery, error) {
	q.mu.Lock()
	entries, err := q.entries, q.err
	q.entries, q.backlog = nil, 0
	q.mu.Unlock()
	if len(entries) == 0 {
		return nil, err
	}
	deliveries := make([]Delivery, len(entries))
	for i, e := range entries {
		if e.receipted != nil {
			<-e.receipted
		}
		deliveries[i] = e.Delivery
	}
	return deliveries, nil
}
