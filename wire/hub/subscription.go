package hub

import (
	"context"
	"errors"
	"slices"
	"time"

	"htmlclay/wire"
)

const maxObservers = 8

var errTooManyObservers = errors.New("the file has too many observers")

// Subscription is a queue of one file's frames. A reader that doesn't keep up slows nobody.
type Subscription struct {
	hub      *Hub
	channel  *channel
	queue    *queue
	observes bool
}

// position is where in the sequence a stream starts.
type position struct {
	resumes bool
	after   int64
}

// Follow subscribes a page that has a connection of its own, and doesn't count as an observer.
// It gets the frames of the named requests that came after the given number, then every new frame.
// A request that the hub doesn't know gets an error frame, unless it may be one from just before a restart.
func (h *Hub) Follow(file string, ids []string, after int64) *Subscription {
	h.mu.Lock()
	defer h.unlockChanged()
	s := h.subscribe(file, after)
	s.queue.replay(s.channel, func(r *request, _ wire.Frame) bool { return slices.Contains(ids, r.ID) })
	justRestarted := after != 0 && time.Since(h.started) < restoreGrace
	for _, id := range ids {
		switch {
		case h.request(file, id) != nil:
		case justRestarted && h.outcomeOf(file, id) == nil:
			h.awaitClaim(Request{File: file, ID: id, Started: time.Now()})
		default:
			lost := hostError(file, id, wire.CodeCrashed, "htmlclay no longer knows how this request ended")
			s.queue.push(newEntry(lost, origin{}))
		}
	}
	return s
}

// Next waits for frames and gives all that are queued. It fails once the subscription has ended.
func (s *Subscription) Next(ctx context.Context) ([]Delivery, error) { return s.queue.next(ctx) }

// HandlerChanged returns a channel that closes when the Handler in this file's Status may have changed.
// Call it before Status, so that no change is missed. It works for as long as the subscription lasts.
func (s *Subscription) HandlerChanged() <-chan struct{} { return s.channel.handlerChanged.Next() }

// Close ends the subscription. It may be called more than once.
func (s *Subscription) Close() {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	s.queue.end(ErrEnded)
	s.channel.subscriptions = without(s.channel.subscriptions, s)
	s.hub.tidy(s.channel)
}

// observe adds an observer. One that resumes gets the outcomes and answers that it missed.
func (h *Hub) observe(file string, from position) (*Subscription, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, ErrEnded
	}
	if h.observers(file) >= maxObservers {
		return nil, errTooManyObservers
	}
	s := h.subscribe(file, from.after)
	s.observes = true
	if from.resumes {
		s.queue.cursor = from.after
		s.queue.replay(s.channel, func(_ *request, frame wire.Frame) bool { return frame.Terminal() || frame.Answers() })
	}
	return s, nil
}

func (h *Hub) subscribe(file string, after int64) *Subscription {
	c := h.channel(file)
	s := &Subscription{hub: h, channel: c, queue: h.newQueue(after)}
	c.subscriptions = append(c.subscriptions, s)
	if h.closed {
		c.endSubscriptions(ErrEnded)
	}
	return s
}

func (h *Hub) observers(file string) (count int) {
	if c := h.channels[file]; c != nil {
		for _, s := range c.subscriptions {
			if s.observes {
				count++
			}
		}
	}
	return count
}

func (c *channel) endSubscriptions(err error) {
	for _, s := range c.subscriptions {
		s.queue.end(err)
	}
	c.subscriptions = nil
}

// broadcast queues a frame for its file's subscribers and for a responder, which may be nil.
func (h *Hub) broadcast(e *entry, to *Responder) {
	if c := h.channels[e.Frame.File]; c != nil {
		c.subscriptions = slices.DeleteFunc(c.subscriptions, func(s *Subscription) bool { return !s.queue.push(e) })
	}
	if to != nil && to != e.responder {
		to.inbox.push(e)
	}
}
