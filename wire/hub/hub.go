// Package hub is the host's side of the wire: it routes each file's frames between its pages,
// its observers and its responder, and sees to it that every request ends exactly once.
package hub

import (
	"slices"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/wake"
)

// Request is a request that a responder was given.
type Request struct {
	File, ID, Text string
	// Command is the responder's command.
	Command string
	// Status is the latest line of progress.
	Status  string
	Started time.Time
	// Edits is set for a wire/request whose document isn't "none".
	Edits bool
	// InProcess is set if its responder came by Attach, and so can't outlive the host.
	InProcess bool
}

// Failure is a request that ended in an error without having been cancelled.
type Failure struct{ ID, Text, Error string }

// FileStatus is what is going on with one file.
type FileStatus struct {
	// Handler describes the responder that would get the next request.
	Handler *Handler
	// Requests are the open ones, oldest first.
	Requests []Request
	// Failure lasts until the next request begins.
	Failure *Failure
}

// Hub is the wire of any number of files. Its methods are safe for concurrent use.
// Its unexported methods expect the lock to be held, unless they take it.
type Hub struct {
	hooks   Hooks
	limits  limits
	started time.Time

	mu         sync.Mutex
	channels   map[string]*channel
	responders []*Responder
	// These span all files, and have the oldest first.
	open, retained []*request
	outcomes       []outcome
	closed         bool
}

// limits are in bytes.
type limits struct {
	// backlog is what may wait for one reader, and answer is what one request may say.
	backlog, answer int
	// open is the memory that the answers of all open requests may take.
	open int
	// terminals and logs are what is retained of all files' finished requests.
	terminals, logs int
}

// channel is one file's wire. It exists only while it holds something.
type channel struct {
	file           string
	subscriptions  []*Subscription
	requests       map[string]*request // open and retained
	failure        *Failure
	handlerChanged wake.Signal
}

// New makes a hub.
func New(hooks Hooks) *Hub {
	return &Hub{
		hooks:    hooks,
		started:  time.Now(),
		channels: map[string]*channel{},
		limits: limits{
			backlog:   wire.MaxAnswer + 8<<20,
			answer:    wire.MaxAnswer,
			open:      4 * wire.MaxAnswer,
			terminals: 8 << 20,
			logs:      2 * wire.MaxAnswer,
		},
	}
}

// Status gives a copy of the file's state.
func (h *Hub) Status(file string) FileStatus {
	h.mu.Lock()
	defer h.mu.Unlock()
	var status FileStatus
	if responder := h.responderFor(file); responder.present() {
		status.Handler = new(responder.handler)
	}
	if c := h.channels[file]; c != nil && c.failure != nil {
		status.Failure = new(*c.failure)
	}
	for _, r := range h.open {
		if r.File == file {
			status.Requests = append(status.Requests, r.Request)
		}
	}
	return status
}

// Handlers describes the responders that are attached, oldest first.
func (h *Hub) Handlers() (handlers []Handler) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, responder := range h.responders {
		if responder.present() {
			handlers = append(handlers, responder.handler)
		}
	}
	return handlers
}

// Restore reopens a request that was open when the app last stopped. Its responder
// may come back and finish it; otherwise it fails after a grace period. A request that doesn't
// edit needs no Restore: the hub reopens it when its responder or its page comes back.
func (h *Hub) Restore(open Request) {
	h.mu.Lock()
	defer h.unlockChanged()
	switch {
	case h.request(open.File, open.ID) != nil:
	case open.InProcess:
		h.failSoon(h.reopen(open), wire.CodeCrashed, "htmlclay was restarted, which ended this request")
	default:
		h.awaitClaim(open)
	}
}

// Renamed keeps an ending for the requests that a rename has cut off, since their pages will ask under the new name.
func (h *Hub) Renamed(to string, cutOff []Request) {
	h.mu.Lock()
	defer h.unlockChanged()
	for _, r := range cutOff {
		if h.request(to, r.ID) == nil {
			h.concludeUnknown(hostError(to, r.ID, wire.CodeCrashed, "the file was moved or renamed"), origin{})
		}
	}
}

// Cancel asks the responder to stop a request, and reports whether the request was open.
// The request ends when the responder has stopped, or when its time to do so is up.
func (h *Hub) Cancel(file, id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.request(file, id)
	if r == nil || r.phase > running {
		return false
	}
	h.cancel(r, r.cancelFrame())
	return true
}

// Detach sends away the responder whose Handler.Path this is, and cancels its requests.
// It reports whether one was attached. One on standby stays.
func (h *Hub) Detach(path string) bool {
	h.mu.Lock()
	defer h.unlockChanged()
	responder := h.responderAt(Handler{Path: path})
	if !responder.present() {
		return false
	}
	h.dismiss(responder, detachReason)
	return true
}

// CloseFile cancels the file's requests, ends its streams and sends its own responder away; a folder's stays.
// It doesn't wait for the requests to end, so their hooks may come later.
func (h *Hub) CloseFile(file string) { h.closeFile(file, "the file was closed in htmlclay") }

func (h *Hub) closeFile(file, reason string) {
	h.mu.Lock()
	defer h.unlockChanged()
	c := h.channel(file)
	defer h.tidy(c)
	for _, r := range h.open {
		if r.File == file {
			h.cancel(r, r.cancelFrame())
		}
	}
	if responder := h.responderAt(Handler{Path: file}); responder != nil {
		h.dismiss(responder, reason)
	}
	c.endSubscriptions(dismissal(reason))
	c.failure = nil
}

// Close ends every stream and refuses new ones. It fails no request, since handlers reattach to the next run.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for _, responder := range slices.Clone(h.responders) {
		h.release(responder)
	}
	for _, c := range h.channels {
		c.endSubscriptions(ErrEnded)
		for _, r := range c.requests {
			r.clock.stop()
		}
	}
}

// channel makes the file's channel if need be. A caller that may leave it empty must tidy.
func (h *Hub) channel(file string) *channel {
	c := h.channels[file]
	if c == nil {
		c = &channel{file: file, requests: map[string]*request{}}
		h.channels[file] = c
	}
	return c
}

func (h *Hub) tidy(c *channel) {
	if c.failure == nil && len(c.subscriptions)+len(c.requests) == 0 && h.channels[c.file] == c {
		delete(h.channels, c.file)
	}
}

// request gives an open or retained request, or nil.
func (h *Hub) request(file, id string) *request {
	if c := h.channels[file]; c != nil {
		return c.requests[id]
	}
	return nil
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
