package client

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/wake"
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
	// grew and shrank are about pending.
	grew, shrank wake.Signal
	// hurried ends once a failed post is not to be tried again.
	hurried context.Context
	hurry   context.CancelFunc

	mu           sync.Mutex
	pending      []*letter
	pendingBytes int
	// posted are the frames of open requests that the host has taken.
	posted []*letter
}

// Thread is the frames that answer one request.
type Thread struct {
	outbox *Outbox
	// file is empty if it is the client's own.
	file, id string
	// The outbox's lock guards the rest.
	count    int
	throttle wire.Throttle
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
func (l *letter) size() int {
	return 80 + len(l.Frame.File) + len(l.Frame.ID) + len(l.Frame.Text) + len(l.Frame.Payload)
}

// NewOutbox posts to the stream's host for as long as the stream lasts. A stream has at most one.
func NewOutbox(stream *Stream) *Outbox {
	o := &Outbox{stream: stream}
	o.hurried, o.hurry = context.WithCancel(context.Background())
	go o.run()
	return o
}

// Hurry has the outbox give up on frames that it can't post at once.
func (o *Outbox) Hurry() { o.hurry() }

// Open starts the answer to a request.
func (o *Outbox) Open(id string) *Thread { return o.OpenFor(o.stream.client.file, id) }

// OpenFor is Open for the handler of a folder, which has to say whose request it is.
func (o *Outbox) OpenFor(file, id string) *Thread {
	t := &Thread{outbox: o, id: id}
	if file != o.stream.client.file {
		t.file = file
	}
	t.throttle.Send = func(line wire.Frame) { t.add(line, nil) }
	t.throttle.After = func(delay time.Duration, flush func()) {
		time.AfterFunc(delay, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			flush()
		})
	}
	return t
}

// Post queues a frame that isn't terminal. While much is queued it waits, unless ctx has ended.
// A flood of status lines is thinned, as wire.Throttle describes.
func (t *Thread) Post(ctx context.Context, frame wire.Frame) error {
	o := t.outbox
	o.mu.Lock()
	for o.pendingBytes > maxPending {
		shrank := o.shrank.Next()
		o.mu.Unlock()
		select {
		case <-shrank:
		case <-ctx.Done():
			return ctx.Err()
		}
		o.mu.Lock()
	}
	defer o.mu.Unlock()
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
	frame.File, frame.ID = t.file, t.id
	if len(frame.Payload) > wire.MaxFrame/2 && len(t.outbox.stream.client.encode(frame)) > wire.MaxFrame {
		return wire.ErrTooLarge
	}
	if !t.throttle.Hold(frame) {
		t.add(frame, result)
	}
	return nil
}

func (t *Thread) add(frame wire.Frame, result chan error) {
	t.count++
	l := &letter{Item: wire.Item{N: t.count, Frame: frame}, thread: t, result: result}
	l.kept = !t.throttle.Spent() || frame.Answers()
	o := t.outbox
	o.pending = append(o.pending, l)
	o.pendingBytes += l.size()
	o.grew.Raise()
}

func (o *Outbox) run() {
	ctx := o.stream.ctx
	var last link
	for pause := firstPause; ctx.Err() == nil; {
		grew, attached := o.grew.Next(), o.stream.attached.Next()
		link := o.stream.currentLink()
		letters := o.next(link.session != "", link.session != last.session)
		last = link
		if len(letters) == 0 {
			select {
			case <-grew:
			case <-attached:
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
		case <-o.hurried.Done():
			o.settle(letters, err)
		case <-attached:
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
	o.shrank.Raise()
}
