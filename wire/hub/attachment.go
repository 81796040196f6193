package hub

import (
	"crypto/rand"
	"net/http"
	"time"

	"htmlclay/wire"
)

// reconnectGrace is how long a handler whose stream broke is waited for.
const reconnectGrace = 2500 * time.Millisecond

// attachment is one handler's stay, which may span several streams.
type attachment struct {
	Handler
	channel *channel
	session string
	// knowsSession is set if the handler asked for a session, and so will say when it leaves.
	knowsSession bool
	stream       *Subscription // nil while the handler is away
	// back is closed when a handler that is away has returned or been given up.
	back chan struct{}
	// gone is closed when the stay is over.
	gone      chan struct{}
	clock     alarm
	dismissed bool
}

// application is a program's bid for the handler slot.
type application struct {
	Handler
	session string
	resumes bool
	after   int64
}

// attach grants the handler slot, or gives the status that refuses it.
func (h *Hub) attach(file string, bid application) (*attachment, *Subscription, int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if status := h.refuseHandler(file, bid); status != 0 {
		return nil, nil, status
	}
	var err error
	h.unlocked(func() { err = h.hooks.Attaching(file) })
	if err != nil {
		return nil, nil, http.StatusServiceUnavailable
	}
	if status := h.refuseHandler(file, bid); status != 0 {
		return nil, nil, status
	}

	c := h.channel(file)
	s := h.subscribe(c, handling, bid.after)
	a := c.handler
	if a != nil && !a.isBack(bid) {
		h.release(a)
	}
	if c.handler == nil {
		a = &attachment{Handler: bid.Handler, channel: c, session: rand.Text(), knowsSession: bid.session != "", gone: make(chan struct{})}
		c.handler, h.sessions[a.session] = a, a
	}
	if a.stream != nil {
		a.stream.end(ErrEnded) // it broke, and only the handler has noticed
	}
	a.stream = s
	c.handlerChanged.Raise()
	a.clock.stop()
	a.wake()

	for _, r := range c.open {
		if r.owner == nil && bid.resumes && !a.knowsSession {
			r.owner = a // with a session, a handler claims a reopened request by posting to it
			h.expectWord(r)
		}
	}
	if bid.resumes || bid.session == a.session {
		s.replay(func(e *entry) bool {
			r, kind := c.requests[e.Frame.ID], e.Frame.Type
			missed := (kind == wire.TypeRequest || kind == wire.TypeDescribe) && r.owner == a || kind == wire.TypeCancel
			return e.Frame.Terminal() || missed && r.phase == running
		})
	}
	return a, s, 0
}

func (h *Hub) refuseHandler(file string, bid application) int {
	c := h.channels[file]
	switch {
	case h.closed:
		return http.StatusServiceUnavailable
	case c != nil && c.attached() && c.handler.session != bid.session:
		return http.StatusConflict
	}
	return 0
}

// isBack reports whether the bid comes from this handler. Without sessions that can only be assumed.
func (a *attachment) isBack(bid application) bool {
	return bid.session == a.session || bid.session == "" && !a.knowsSession
}

func (a *attachment) wake() {
	if a.back != nil {
		close(a.back)
		a.back = nil
	}
}

// streamEnded starts the wait for a handler to come back. It takes the lock.
func (h *Hub) streamEnded(a *attachment, s *Subscription) {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	s.end(ErrEnded)
	if a.stream != s || h.released(a) {
		return
	}
	a.stream = nil
	a.channel.handlerChanged.Raise()
	switch {
	case a.dismissed && a.knowsSession:
		h.release(a)
	case a.knowsSession:
		a.back = make(chan struct{})
		fallthrough
	case !a.dismissed:
		a.clock.set(h, reconnectGrace, func() { h.release(a) })
	}
}

func (h *Hub) released(a *attachment) bool { return h.sessions[a.session] == nil }

// awaitHandler lets go of the lock while the file's handler is expected back.
func (h *Hub) awaitHandler(file string) {
	if c := h.channels[file]; c != nil && c.handler != nil && c.handler.back != nil {
		back := c.handler.back
		h.unlocked(func() { <-back })
	}
}

// dismiss cancels the file's requests and frees the slot. The handler's session
// lasts a while longer, so that it can report each request as it stops.
func (h *Hub) dismiss(c *channel, reason string) {
	for _, r := range c.open {
		h.cancel(r, c.stamp(wire.Frame{Type: wire.TypeCancel, ID: r.ID}, wire.FromProcess))
	}
	a := c.handler
	if a == nil {
		return
	}
	c.handler, a.dismissed = nil, true
	c.handlerChanged.Raise()
	if a.stream != nil {
		a.stream.end(dismissal(reason))
	}
	a.wake()
	a.clock.set(h, wire.CancelGrace+slack, func() { h.release(a) })
}

// release ends a handler's stay, and fails the requests that it left open.
func (h *Hub) release(a *attachment) {
	if h.released(a) {
		return
	}
	c := a.channel
	close(a.gone)
	a.clock.stop()
	a.wake()
	delete(h.sessions, a.session)
	if a.stream != nil {
		a.stream.end(ErrEnded)
	}
	if c.handler == a {
		c.handler = nil
		c.handlerChanged.Raise()
	}
	for _, r := range c.open {
		if r.owner == a && !h.closed {
			go h.fail(r, wire.CodeCrashed, "the handler went away before it finished")
		}
	}
	h.tidy(c)
}
