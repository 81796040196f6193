package hub

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"htmlclay/wire"
)

// The ways in which a subscription ends.
var (
	ErrEnded  = errors.New("the subscription has ended")
	ErrBehind = errors.New("the subscriber fell too far behind")
)

// dismissal ends a subscription whose program should not come back.
type dismissal string

func (d dismissal) Error() string { return string(d) }
func (dismissal) Unwrap() error   { return ErrEnded }

// Delivery is a frame with its number and its encoding. All readers share it, so it must not be changed.
type Delivery struct {
	Seq   int64
	Frame wire.Frame
	JSON  []byte
}

type entry struct {
	Delivery
	// seen is the number under which an earlier run of the app delivered the frame.
	seen int64
	// released is closed once the handler that posted the frame in a batch has been told its number.
	// Were a reader to get it sooner and the app to die, the handler would post it again as new.
	released <-chan struct{}
}

func (e *entry) newerThan(seq int64) bool { return cmp.Or(e.seen, e.Seq) > seq }

type role int

const (
	following role = iota
	observing
	handling
)

// Subscription is a queue of one file's frames. A reader that doesn't keep up slows nobody.
type Subscription struct {
	hub     *Hub
	channel *channel
	role    role
	// after is the last number that the reader has had, and cursor its place in the sequence at the start.
	after, cursor int64
	ready         chan struct{}

	// The hub's lock guards the rest.
	queue   []*entry
	backlog int
	err     error
}

// Follow subscribes a page that has a connection of its own, and doesn't count as an observer.
// It gets the frames of the named requests that came after the given number, then every new frame.
// A request that the hub doesn't know gets an error frame, unless it may be one from just before a restart.
func (h *Hub) Follow(file string, ids []string, after int64) *Subscription {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.channel(file)
	s := h.subscribe(c, following, after)
	s.replay(func(e *entry) bool { return slices.Contains(ids, e.Frame.ID) })
	for _, id := range ids {
		switch {
		case c.requests[id] != nil:
		case after != 0 && time.Since(h.started) < restoreGrace:
			h.reopen(c, Request{File: file, ID: id, Started: time.Now()})
		default:
			s.push(newEntry(c.hostError(id, wire.CodeCrashed, "htmlclay no longer knows how this request ended")))
		}
	}
	return s
}

// Next waits for frames and gives all that are queued. It fails once the subscription has ended.
func (s *Subscription) Next(ctx context.Context) ([]Delivery, error) {
	for {
		entries, err := s.take()
		if len(entries) > 0 {
			deliveries := make([]Delivery, len(entries))
			for i, e := range entries {
				deliveries[i] = e.Delivery
			}
			return deliveries, nil
		}
		if err != nil {
			return nil, err
		}
		select {
		case <-s.ready:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// HandlerChanged returns a channel that closes when the Handler in this file's Status may have changed.
// Call it before Status, so that no change is missed. It works for as long as the subscription lasts.
func (s *Subscription) HandlerChanged() <-chan struct{} { return s.channel.handlerChanged.Next() }

// Close ends the subscription. It may be called more than once.
func (s *Subscription) Close() {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	s.end(ErrEnded)
	s.hub.tidy(s.channel)
}

// take empties the queue. The error, if any, comes after the entries.
func (s *Subscription) take() ([]*entry, error) {
	s.hub.mu.Lock()
	entries, err := s.queue, s.err
	s.queue, s.backlog = nil, 0
	s.hub.mu.Unlock()
	for _, e := range entries {
		if e.released != nil {
			<-e.released
		}
	}
	return entries, err
}

func (h *Hub) subscribe(c *channel, role role, after int64) *Subscription {
	wire.SawSeq(after)
	s := &Subscription{hub: h, channel: c, role: role, after: after, cursor: wire.NextSeq(), ready: make(chan struct{}, 1)}
	c.subscriptions = append(c.subscriptions, s)
	if h.closed {
		s.end(ErrEnded)
	}
	return s
}

// replay queues the kept frames that are wanted and that the reader hasn't had.
func (s *Subscription) replay(wanted func(*entry) bool) {
	for _, r := range s.channel.requests {
		for _, e := range r.log {
			if e.newerThan(s.after) && wanted(e) {
				s.queue = append(s.queue, e)
			}
		}
	}
	slices.SortFunc(s.queue, func(a, b *entry) int { return cmp.Compare(a.Seq, b.Seq) })
	s.signal()
}

func (s *Subscription) push(e *entry) {
	s.queue = append(s.queue, e)
	s.backlog += len(e.JSON)
	s.signal()
}

func (s *Subscription) end(err error) {
	s.err = cmp.Or(s.err, err)
	s.channel.subscriptions = without(s.channel.subscriptions, s)
	s.signal()
}

func (s *Subscription) signal() {
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

func newEntry(frame wire.Frame) *entry {
	return &entry{Delivery: Delivery{Seq: wire.NextSeq(), Frame: frame, JSON: wire.JSON(frame)}}
}

// broadcast queues the entry for every subscriber. What a handler posted in its session isn't echoed to it.
func (c *channel) broadcast(e *entry, origin *attachment) {
	var behind []*Subscription
	for _, s := range c.subscriptions {
		switch {
		case origin != nil && s == origin.stream, e.seen != 0 && e.seen <= s.after:
		case s.backlog > s.hub.limits.backlog:
			behind = append(behind, s)
		default:
			s.push(e)
		}
	}
	for _, s := range behind {
		s.queue = nil
		s.end(ErrBehind)
	}
}
