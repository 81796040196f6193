package hub

import (
	"fmt"
	"slices"
	"time"

	"htmlclay/wire"
)

const (
	// slack lets a handler act on its own clock before the hub acts for it.
	slack = 3 * time.Second
	// restoreGrace covers two of a client's longest pauses between attempts to reconnect.
	restoreGrace = 12 * time.Second

	retainedPerFile = 32
	retainedFor     = 5 * time.Minute
)

type phase int

const (
	beginning phase = iota // in Hooks.Began
	running
	ending // in Hooks.Ending
	finished
)

type request struct {
	Request
	channel *channel
	owner   *attachment // nil for a reopened request that no handler has claimed
	phase   phase
	begun   chan struct{} // closed when Hooks.Began has returned
	clock   alarm
	// patience is how long the handler may now be silent.
	patience time.Duration
	// cancel is the frame that cancelled the request.
	cancel *wire.Frame
	// taken is the highest Item.N so far.
	taken int

	log                                       []*entry
	progressBytes, answerBytes, terminalBytes int
}

func (c *channel) add(open Request, owner *attachment) *request {
	r := &request{Request: open, channel: c, owner: owner, begun: make(chan struct{}), patience: wire.SilenceLimit}
	c.requests[open.ID] = r
	c.open = append(c.open, r)
	return r
}

// reopen opens a request of an earlier run, whose handler has yet to claim it.
func (h *Hub) reopen(c *channel, open Request) *request {
	r := c.add(open, nil)
	close(r.begun)
	r.phase = running
	h.failAfter(r, restoreGrace, wire.CodeCrashed, "htmlclay was restarted, and the handler did not come back")
	return r
}

// begin gives a new request to the attached handler. It lets go of the lock for the hook.
func (h *Hub) begin(c *channel, frame wire.Frame) {
	r := c.add(Request{
		File: c.file, ID: frame.ID, Text: frame.Text, Command: c.handler.Command, Started: time.Now(),
		Edits: frame.Type == wire.TypeRequest && frame.Document != wire.DocumentNone,
	}, c.handler)
	c.failure = nil
	begun := r.Request
	h.unlocked(func() { h.hooks.Began(begun) })
	close(r.begun)
	r.phase = running
	if h.released(r.owner) {
		return // the handler left meanwhile, and the request is about to fail
	}
	r.publish(newEntry(frame), nil)
	h.expectWord(r)
	if frame := r.cancel; frame != nil {
		r.cancel = nil
		h.cancel(r, *frame)
	}
}

// progress passes on a frame of a running request that neither starts, cancels nor ends it.
func (h *Hub) progress(r *request, e *entry, origin *attachment) {
	switch frame := e.Frame; {
	case frame.Type == wire.TypeAck:
		r.patience = frame.Patience()
	case frame.Type == wire.TypeStatus && !frame.Answers():
		r.Status = frame.Text
	}
	if r.answerBytes > h.limits.answer {
		return
	}
	r.publish(e, origin)
	if r.answerBytes > h.limits.answer {
		go h.fail(r, wire.CodeResultTooLarge, fmt.Sprintf("the answer is larger than %d MiB", wire.MaxAnswer>>20))
	}
}

// publish sends a frame of the request, and keeps it for replay.
func (r *request) publish(e *entry, origin *attachment) {
	r.channel.broadcast(e, origin)
	switch {
	case e.Frame.Terminal():
		r.terminalBytes = len(e.JSON)
	case e.Frame.Answers():
		r.answerBytes += len(e.JSON)
	case r.progressBytes < wire.MaxKeptProgress:
		r.progressBytes += len(e.JSON)
	default:
		return
	}
	r.log = append(r.log, e)
}

// expectWord restarts the clock that keeps a forgotten request from holding the page's autosave for ever.
func (h *Hub) expectWord(r *request) {
	if r.phase == running && r.cancel == nil {
		h.failAfter(r, r.patience+wire.CancelGrace+slack, wire.CodeTimeout, "the handler stopped responding")
	}
}

func (h *Hub) cancel(r *request, frame wire.Frame) {
	if r.cancel != nil || r.phase > running {
		return
	}
	r.cancel = &frame
	if r.phase == running {
		r.publish(newEntry(frame), nil)
		h.failAfter(r, wire.CancelGrace+slack, wire.CodeCancelled, wire.TextCancelled)
	}
}

func (h *Hub) failAfter(r *request, delay time.Duration, code, text string) {
	r.clock.set(h, delay, func() { go h.fail(r, code, text) })
}

// fail ends a request for a handler that hasn't. It takes the lock.
func (h *Hub) fail(r *request, code, text string) {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.cancel != nil {
		code, text = wire.CodeCancelled, wire.TextCancelled
	}
	if !h.closed {
		h.finish(r, r.channel.hostError(r.ID, code, text), nil)
	}
}

// finish ends a request unless it has ended. It lets go of the lock for the hooks.
func (h *Hub) finish(r *request, frame wire.Frame, origin *attachment) {
	if r.phase == beginning {
		h.unlocked(func() { <-r.begun })
	}
	if r.phase != running {
		return
	}
	r.phase = ending
	r.clock.stop()
	c, ended := r.channel, r.Request
	h.unlocked(func() { h.hooks.Ending(ended, frame) })

	c.open = without(c.open, r)
	if frame.Type == wire.TypeError && r.cancel == nil && !frame.Cancelled() {
		c.failure = &Failure{ID: r.ID, Text: r.Text, Error: frame.Text}
	}
	h.conclude(r, frame, origin)
}

// conclude sends a request's terminal frame and retains the request.
func (h *Hub) conclude(r *request, frame wire.Frame, origin *attachment) {
	r.phase = finished
	r.publish(newEntry(frame), origin)
	r.clock.set(h, retainedFor, func() { h.forget(r) })
	h.retained = append(h.retained, r)

	var ofFile, terminalBytes, logBytes int
	for _, kept := range slices.Backward(slices.Clone(h.retained)) {
		if kept.channel == r.channel {
			ofFile++
		}
		terminalBytes += kept.terminalBytes
		logBytes += kept.memory()
		over := kept.channel == r.channel && ofFile > retainedPerFile || terminalBytes > h.limits.terminals || logBytes > h.limits.logs
		if over && kept != r {
			h.forget(kept)
		}
	}
}

// memory estimates what the log holds. Each frame is there both parsed and encoded.
func (r *request) memory() int {
	const entryBytes = 256
	return 2*(r.progressBytes+r.answerBytes) + entryBytes*len(r.log)
}

func (h *Hub) forget(r *request) {
	r.clock.stop()
	h.retained = without(h.retained, r)
	delete(r.channel.requests, r.ID)
	h.tidy(r.channel)
}

func (h *Hub) unlocked(do func()) {
	h.mu.Unlock()
	defer h.mu.Lock()
	do()
}
