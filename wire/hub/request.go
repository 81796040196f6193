package hub

import (
	"fmt"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/wake"
)

const (
	// slack lets a responder act on its own clock before the hub acts for it.
	slack = 3 * time.Second
	// restoreGrace covers two of a client's longest pauses between attempts to reconnect.
	restoreGrace = 12 * time.Second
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
	owner   *Responder // nil for a reopened request that no responder has claimed
	phase   phase
	begun   wake.Signal
	clock   alarm
	// patience is how long the responder may now be silent.
	patience time.Duration
	// cancel is the frame that cancelled the request.
	cancel *wire.Frame
	// taken is the highest Item.N so far.
	taken    int
	throttle wire.Throttle

	// log has the frames that are kept for replay.
	log                                  []*entry
	logBytes, progressBytes, answerBytes int
	answerMemory                         int
	// unclaimed is set while its status says that it waits for its responder.
	unclaimed bool
	// overflowed is set once it is about to fail for the size of its answer.
	overflowed bool
}

func (r *request) cancelFrame() wire.Frame {
	return stamp(wire.Frame{Type: wire.TypeCancel, ID: r.ID}, r.File, wire.FromProcess)
}

func (h *Hub) addRequest(open Request) *request {
	r := &request{Request: open, channel: h.channel(open.File), patience: wire.SilenceLimit}
	r.throttle = wire.Throttle{
		Send:  func(line wire.Frame) { h.progress(r, line, origin{responder: r.owner}) },
		After: func(delay time.Duration, flush func()) { h.after(delay, flush) },
	}
	r.channel.requests[open.ID] = r
	return r
}

// reopen opens a request of an earlier run, whose responder has yet to claim it.
func (h *Hub) reopen(open Request) *request {
	r := h.addRequest(open)
	r.phase = running
	h.open = append(h.open, r)
	h.failAfter(r, restoreGrace, wire.CodeCrashed, "htmlclay was restarted, and the handler did not come back")
	return r
}

// awaitClaim reopens a request, and says that nobody is known to work on it.
func (h *Hub) awaitClaim(open Request) {
	r := h.reopen(open)
	r.unclaimed = true
	h.say(r, "htmlclay was restarted, and waits for the handler to come back")
}

// claim gives a request to the responder that has shown a sign of working on it.
func (h *Hub) claim(r *request, p *Responder) {
	r.owner = p
	if r.unclaimed && r.phase == running {
		r.unclaimed = false
		h.say(r, "The handler is back")
	}
}

// say gives the request a status line of the hub's own.
func (h *Hub) say(r *request, status string) {
	line := wire.Frame{Type: wire.TypeStatus, ID: r.ID, Text: status, Payload: wire.JSON(map[string]string{"source": wire.SourceHost})}
	h.progress(r, stamp(line, r.File, wire.FromProcess), origin{responder: h.recipient(r)})
}

// begin gives a new request to a responder. It lets go of the lock for the hook.
func (h *Hub) begin(p *Responder, frame wire.Frame) {
	open := Request{
		File: frame.File, ID: frame.ID, Text: frame.Text, Command: p.handler.Command, Started: time.Now(),
		Edits: frame.Type == wire.TypeRequest && frame.Document != wire.DocumentNone, InProcess: p.inProcess,
	}
	r := h.addRequest(open)
	r.owner = p
	r.channel.failure = nil
	h.open = append(h.open, r)

	var err error
	h.unlocked(func() { err = h.hooks.began(open) })
	r.phase = running
	r.begun.Raise()
	if err != nil {
		h.fail(r, wire.CodeCrashed, err.Error())
		return
	}
	if p.state == released {
		return // it left meanwhile, and the request is about to fail
	}
	h.publish(r, frame, origin{})
	h.expectWord(r)
	if early := r.cancel; early != nil {
		r.cancel = nil
		h.cancel(r, *early)
	}
}

// progress passes on a frame of a running request that neither starts, cancels nor ends it.
// It gives the frame's number, or 0 if the frame was dropped.
func (h *Hub) progress(r *request, frame wire.Frame, from origin) (seq int64) {
	if r.overflowed {
		return 0
	}
	e := newEntry(frame, from)
	h.broadcast(e, h.recipient(r))
	if frame.Answers() {
		r.keep(e)
		r.answerBytes += len(e.JSON)
		r.answerMemory += e.memory()
		h.limitAnswers(r)
		return e.Seq
	}
	if r.progressBytes < wire.MaxKeptProgress {
		r.keep(e)
		r.progressBytes += len(e.JSON)
	}
	switch frame.Type {
	case wire.TypeAck:
		r.patience = frame.Patience()
	case wire.TypeStatus:
		r.Status = frame.Text
	}
	return e.Seq
}

// limitAnswers fails a request whose answer has grown too large, or the largest if all together have.
func (h *Hub) limitAnswers(grown *request) {
	largest, total := grown, 0
	for _, r := range h.open {
		total += r.answerMemory
		if r.answerMemory > largest.answerMemory && r.phase == running {
			largest = r
		}
	}
	switch {
	case grown.answerBytes > h.limits.answer:
		h.overflow(grown, fmt.Sprintf("the answer is larger than %d MiB", wire.MaxAnswer>>20))
	case total > h.limits.open:
		h.overflow(largest, "the answers under way are too large together, and this is the largest")
	}
}

// overflow frees the request's frames at once. Readers who were there have had them.
func (h *Hub) overflow(r *request, text string) {
	r.overflowed = true
	r.log, r.logBytes, r.answerMemory = nil, 0, 0
	h.failSoon(r, wire.CodeResultTooLarge, text)
}

// publish sends a frame that starts, cancels or ends the request, and keeps it for replay.
func (h *Hub) publish(r *request, frame wire.Frame, from origin) {
	e := newEntry(frame, from)
	h.broadcast(e, h.recipient(r))
	r.keep(e)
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
		h.publish(r, frame, origin{})
		h.failAfter(r, wire.CancelGrace+slack, wire.CodeCancelled, wire.TextCancelled)
	}
}

// failAfter replaces the request's clock.
func (h *Hub) failAfter(r *request, delay time.Duration, code, text string) {
	r.clock.set(h, delay, func() { h.fail(r, code, text) })
}

// failSoon is fail for a caller that can't let go of the lock.
func (h *Hub) failSoon(r *request, code, text string) {
	h.after(0, func() { h.fail(r, code, text) })
}

// fail ends a request for a responder that hasn't. It lets go of the lock, as finish does.
func (h *Hub) fail(r *request, code, text string) {
	if r.cancel != nil {
		code, text = wire.CodeCancelled, wire.TextCancelled
	}
	h.finish(r, hostError(r.File, r.ID, code, text), origin{})
}

// finish ends a request unless it has ended. It lets go of the lock for the hooks.
func (h *Hub) finish(r *request, last wire.Frame, from origin) {
	if r.phase == beginning {
		h.await(&r.begun)
	}
	if r.phase != running {
		return
	}
	r.phase = ending
	r.clock.stop()
	r.throttle.Flush()
	h.noteOutcome(r, last)

	var err error
	ended := r.Request
	h.unlocked(func() { err = h.hooks.ending(ended, last) })
	if err != nil {
		last = hostError(r.File, r.ID, wire.CodeCrashed, err.Error())
		h.noteOutcome(r, last)
	}
	h.open = without(h.open, r)
	if last.Type == wire.TypeError && r.cancel == nil && !last.Cancelled() {
		r.channel.failure = &Failure{ID: r.ID, Text: r.Text, Error: last.Text}
	}
	h.conclude(r, last, from)
}

// concludeUnknown sends and retains the terminal frame of a request that never opened here.
func (h *Hub) concludeUnknown(last wire.Frame, from origin) {
	h.conclude(h.addRequest(Request{File: last.File, ID: last.ID}), last, from)
}

func (h *Hub) conclude(r *request, last wire.Frame, from origin) {
	r.phase = finished
	h.publish(r, last, from)
	h.retain(r)
}
