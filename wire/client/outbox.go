package client

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"htmlclay/wire"
)

const (
	// maxPending is how many bytes may wait to be posted before Post holds its caller back.
	maxPending = 4 << 20
	// fullBatch keeps a batch under its limit even if each byte is escaped as six.
	fullBatch = wire.MaxBatch / 8
)

// Outbox posts a handler's frames in order and exactly once. It batches whatever has
// piled up, retries through breaks, and repeats the frames of open requests to a host that has restarted.
type Outbox struct {
	stream *Stream
	wake   chan struct{}
	// hurried is closed once a failed post is not to be tried again.
	hurried chan struct{}

	mu           sync.Mutex
	room         *sync.Cond
	pending      []*letter
	pendingBytes int
	// posted are the frames of open requests that the host has taken.
	posted []*letter
}

// Thread is the frames that answer one request.
type Thread struct {
	outbox *Outbox
	id     string
	// The outbox's lock guards the counts.
	count, progressBytes int
}

type letter struct {
	wire.Item
	thread *Thread
	// kept is set on a frame that a restarted host should get again.
	kept bool
	// result is set on a terminal frame.
	result chan error
}

// size is about that of the letter's encoding, before escapes.
func (l *letter) size() int { return 80 + len(l.Frame.ID) + len(l.Frame.Text) + len(l.Frame.Payload) }

// NewOutbox posts to the stream's host for as long as the stream lasts. A stream has at most one.
func NewOutbox(stream *Stream) *Outbox {
	o := &Outbox{stream: stream, wake: make(chan struct{}, 1), hurried: make(chan struct{})}
	o.room = sync.NewCond(&o.mu)
	go o.run()
	return o
}

// Hurry has the outbox give up on frames that it can't post at once. It may be called once.
func (o *Outbox) Hurry() { close(o.hurried) }

// Open starts the answer to a request.
func (o *Outbox) Open(id string) *Thread { return &Thread{outbox: o, id: id} }

// Post queues a frame that isn't terminal. While much is queued it waits, unless ctx has ended.
func (t *Thread) Post(ctx context.Context, frame wire.Frame) error {
	o := t.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pendingBytes > maxPending {
		defer context.AfterFunc(ctx, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.room.Broadcast()
		})()
	}
	for o.pendingBytes > maxPending {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		o.room.Wait()
	}
	return t.queue(frame, nil)
}

// End posts the terminal frame, and waits until it has gone out.
func (t *Thread) End(frame wire.Frame) error {
	result := make(chan error, 1)
	t.outbox.mu.Lock()
	err := t.queue(frame, result)
	t.outbox.mu.Unlock()
	if err != nil {
		return err
	}
	select {
	case err := <-result:
		return err
	case <-t.outbox.stream.ctx.Done():
		return t.outbox.stream.ctx.Err()
	}
}

func (t *Thread) queue(frame wire.Frame, result chan error) error {
	o := t.outbox
	frame.ID = t.id
	if len(frame.Payload) > wire.MaxFrame/2 && len(o.stream.client.encode(frame)) > wire.MaxFrame {
		return wire.ErrTooLarge
	}
	t.count++
	l := &letter{Item: wire.Item{N: t.count, Frame: frame}, thread: t, kept: frame.Answers(), result: result}
	if !l.kept && t.progressBytes < wire.MaxKeptProgress {
		l.kept = true
		t.progressBytes += l.size()
	}
	o.pending = append(o.pending, l)
	o.pendingBytes += l.size()
	signal(o.wake)
	return nil
}

func (o *Outbox) run() {
	ctx := o.stream.ctx
	var last link
	for pause := firstPause; ctx.Err() == nil; {
		link := o.stream.currentLink()
		letters := o.next(link.session != "", link.session != last.session)
		last = link
		if len(letters) == 0 {
			select {
			case <-o.wake:
			case <-o.stream.attached:
			case <-ctx.Done():
			}
			continue
		}
		err := o.stream.client.deliver(ctx, link, letters)
		if err == nil || errors.Is(err, errRejected) {
			o.settle(letters, err)
			pause = firstPause
			continue
		}
		select {
		case <-o.hurried:
			o.settle(letters, err)
		case <-o.stream.attached:
		case <-time.After(pause):
			pause = min(2*pause, longestPause)
		case <-ctx.Done():
		}
	}
}

// next gives the letters for one post: a batch, or a single one for a host without sessions.
func (o *Outbox) next(batched, restarted bool) []*letter {
	o.mu.Lock()
	defer o.mu.Unlock()
	if restarted {
		for _, l := range o.posted {
			o.pendingBytes += l.size()
		}
		o.pending, o.posted = append(o.posted, o.pending...), nil
	}
	size := 0
	for i, l := range o.pending {
		if size += l.size(); i > 0 && (!batched || size > fullBatch) {
			return o.pending[:i]
		}
	}
	return o.pending
}

// settle takes letters off the front of the queue.
func (o *Outbox) settle(letters []*letter, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, l := range letters {
		o.pendingBytes -= l.size()
		if l.result != nil {
			o.posted = slices.DeleteFunc(o.posted, func(other *letter) bool { return other.thread == l.thread })
			l.result <- err
		} else if l.kept {
			o.posted = append(o.posted, l)
		}
	}
	clear(o.pending[:len(letters)])
	o.pending = o.pending[len(letters):]
	o.room.Broadcast()
}
