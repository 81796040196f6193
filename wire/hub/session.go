package hub

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/wake"
)

// This file is the responder at the other end of an HTTP stream, such as `wire serve`.

const (
	// reconnectGrace is how long a handler whose stream broke is waited for.
	reconnectGrace = 2500 * time.Millisecond
	// receiptTimeout bounds how long readers wait for a handler that doesn't take its receipt.
	receiptTimeout = time.Second
	maxCommand     = 1024
)

func (h *Hub) serveHandler(w http.ResponseWriter, r *http.Request, handler Handler, from position) {
	query := r.URL.Query()
	command := cmp.Or(query.Get("command"), "a program")
	handler.Command = wire.Cut(strings.ToValidUTF8(command, "\uFFFD"), maxCommand)
	p, inbox, err := h.connect(handler, query.Get(wire.SessionParam), from)
	if err != nil {
		refuse(w, subscribeStatus(err))
		return
	}
	defer h.disconnect(p, inbox)
	if p.session != "" {
		w.Header().Set(wire.SessionHeader, p.session)
	}
	err = serveFrames(r.Context(), startStream(w, inbox), inbox)
	if _, wasDismissed := errors.AsType[dismissal](err); wasDismissed && p.session != "" {
		// It hangs up once its requests have stopped, which tells us so even if the site can no longer take its posts.
		h.awaitRelease(r.Context(), p)
	}
}

// connect gives a stream its responder: the one that it had before a break, or a new one.
// Without sessions, a handler that finds another away is taken to be that one.
func (h *Hub) connect(handler Handler, session string, from position) (*Responder, *queue, error) {
	h.mu.Lock()
	defer h.unlockChanged()
	if err := h.admit(handler, session); err != nil {
		return nil, nil, err
	}
	p := h.responderAt(handler)
	isBack := p != nil && p.session == session
	if !isBack {
		p = h.addResponder(handler)
		if session != "" {
			p.session = rand.Text()
		}
	}
	p.inbox.end(ErrEnded) // only the handler may have noticed that its last stream broke
	p.inbox = h.newQueue(from.after)
	h.setState(p, attached)
	if from.resumes || isBack && session != "" {
		h.resume(p)
	}
	return p, p.inbox, nil
}

// resume queues what a handler has missed: outcomes, and the requests and cancels that are still open.
func (h *Hub) resume(p *Responder) {
	for _, c := range h.channels {
		if !p.covers(c.file) {
			continue
		}
		for _, r := range c.requests {
			if r.owner == nil && p.session == "" {
				h.claim(r, p) // with a session, a handler claims a reopened request by posting to it
				h.expectWord(r)
			}
		}
		p.inbox.replay(c, func(r *request, frame wire.Frame) bool {
			missed := frame.Asks() && r.owner == p || frame.Type == wire.TypeCancel
			return frame.Terminal() || missed && r.phase == running
		})
	}
}

// disconnect starts the wait for a handler to come back.
func (h *Hub) disconnect(p *Responder, inbox *queue) {
	h.mu.Lock()
	defer h.unlockChanged()
	inbox.end(ErrEnded)
	switch {
	case p.inbox != inbox:
	case p.state == attached:
		h.setState(p, away)
		p.clock.set(h, reconnectGrace, func() { h.release(p) })
	case p.state == dismissed && p.session != "":
		h.release(p)
	}
}

func (h *Hub) awaitRelease(ctx context.Context, p *Responder) {
	h.mu.Lock()
	changed, state := p.changed.Next(), p.state
	h.mu.Unlock()
	if state == dismissed {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// serveBatch takes many frames from the handler of a session.
func (h *Hub) serveBatch(w http.ResponseWriter, session string, body []byte) {
	batch, err := wire.ParseBatch(body)
	if err != nil {
		writeError(w, parseStatus(err), err.Error())
		return
	}
	p := h.acknowledge(w, session, batch.Items)
	if p == nil {
		return
	}
	h.mu.Lock()
	defer h.unlockChanged()
	for _, item := range batch.Items {
		frame := stamp(item.Frame, p.fileOf(item.Frame), wire.FromProcess)
		if frame.Terminal() && !h.closed && h.tooLate(frame) == nil {
			h.route(frame, origin{responder: p})
		}
	}
	if h.closed {
		panic(http.ErrAbortHandler) // a broken response has the handler keep its outcomes for the next run
	}
	if batch.Leave {
		h.release(p)
	}
}

// acknowledge takes the frames that aren't terminal, and answers with their numbers. It gives nil for an unknown session.
func (h *Hub) acknowledge(w http.ResponseWriter, session string, items []wire.Item) *Responder {
	var receipted wake.Signal
	defer receipted.Raise()
	p, seqs := h.takeProgress(session, items, receipted.Next())
	if p == nil {
		writeError(w, http.StatusConflict, "unknown session")
		return nil
	}
	// If the receipt can't be sent the handler posts again, and what was taken is skipped.
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(receiptTimeout))
	writeJSON(w, http.StatusOK, wire.BatchReceipt{Seqs: seqs})
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
	return p
}

// takeProgress needs no throttle: a session's handler has its own, and must learn each frame's number.
func (h *Hub) takeProgress(session string, items []wire.Item, receipted <-chan struct{}) (*Responder, []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := slices.IndexFunc(h.responders, func(p *Responder) bool { return p.session == session })
	if at < 0 {
		return nil, nil
	}
	p := h.responders[at]
	seqs := make([]int64, len(items))
	heard := map[*request]bool{}
	for i, item := range items {
		frame := stamp(item.Frame, p.fileOf(item.Frame), wire.FromProcess)
		if frame.Terminal() {
			continue
		}
		r := h.request(frame.File, frame.ID)
		if r == nil && h.outcomeOf(frame.File, frame.ID) == nil {
			r = h.reopen(Request{File: frame.File, ID: frame.ID, Command: p.handler.Command, Started: time.Now()})
		}
		if r == nil || r.phase != running || item.N <= r.taken {
			continue
		}
		wire.SawSeq(item.Seen)
		h.claim(r, p)
		r.taken = item.N
		heard[r] = true
		seqs[i] = h.progress(r, frame, origin{responder: p, seen: item.Seen, receipted: receipted})
	}
	for r := range heard {
		h.expectWord(r)
	}
	return p, seqs
}
