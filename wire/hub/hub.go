// Package hub is the host's side of the wire: it routes each file's frames between its pages,
// its observers and its one handler, and sees to it that every request ends exactly once.
package hub

import (
	"slices"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/wake"
)

// Request is a request that a handler was given.
type Request struct {
	File, ID, Text string
	// Command is the handler's command.
	Command string
	// Status is the latest line of progress.
	Status  string
	Started time.Time
	// Edits is set for a wire/request whose document isn't "none".
	Edits bool
}

// Handler is the program that holds a file's handler slot.
type Handler struct {
	Command string
	Since   time.Time
	Mode    string
}

// Failure is a request that ended in an error without having been cancelled.
type Failure struct{ ID, Text, Error string }

// FileStatus is what is going on with one file.
type FileStatus struct {
	Handler *Handler
	// Requests are the open ones, oldest first.
	Requests []Request
	// Failure lasts until the next request begins.
	Failure *Failure
}

// Hooks tell the host what the hub does. Each may be nil. They are called
// from any goroutine, and never with a lock of the hub held.
type Hooks struct {
	// Attaching comes before the handler slot is granted. An error refuses the handler.
	Attaching func(file string) error
	// Began comes before the handler gets a request.
	Began func(Request)
	// Ending comes once for each request that began or was reopened, before its terminal frame goes out.
	Ending func(Request, wire.Frame)
	// Changed says that some file's Status may have changed.
	Changed func()
}

// Hub is the wire of any number of files. Its methods are safe for concurrent use.
type Hub struct {
	hooks   Hooks
	limits  limits
	started time.Time

	mu       sync.Mutex
	channels map[string]*channel
	sessions map[string]*attachment
	retained []*request // finished requests of all files, oldest first
	closed   bool
}

// limits are in bytes.
type limits struct {
	// backlog is what may wait for one reader, and answer is what one request may say.
	backlog, answer int
	// terminals and logs are what is retained of all files' finished requests.
	terminals, logs int
}

// channel is one file's wire. It exists only while it holds something.
type channel struct {
	file          string
	handler       *attachment
	subscriptions []*Subscription
	requests      map[string]*request // open and retained
	open          []*request          // oldest first
	failure       *Failure
	// handlerChanged is raised when a handler comes or goes.
	handlerChanged wake.Signal
}

// New makes a hub.
func New(hooks Hooks) *Hub {
	if hooks.Attaching == nil {
		hooks.Attaching = func(string) error { return nil }
	}
	if hooks.Began == nil {
		hooks.Began = func(Request) {}
	}
	if hooks.Ending == nil {
		hooks.Ending = func(Request, wire.Frame) {}
	}
	if hooks.Changed == nil {
		hooks.Changed = func() {}
	}
	return &Hub{
		hooks: hooks, started: time.Now(), channels: map[string]*channel{}, sessions: map[string]*attachment{},
		limits: limits{backlog: wire.MaxAnswer + 2*wire.MaxKeptProgress, answer: wire.MaxAnswer, terminals: 8 << 20, logs: 2 * wire.MaxAnswer},
	}
}

// Status gives a copy of the file's state.
func (h *Hub) Status(file string) FileStatus {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.channels[file]
	if c == nil {
		return FileStatus{}
	}
	var status FileStatus
	if c.attached() {
		status.Handler = new(c.handler.Handler)
	}
	if c.failure != nil {
		status.Failure = new(*c.failure)
	}
	for _, r := range c.open {
		status.Requests = append(status.Requests, r.Request)
	}
	return status
}

// Restore reopens a request that was open when the app last stopped. Its handler
// may come back and finish it; otherwise it fails after a grace period. A request that doesn't
// edit needs no Restore: the hub reopens it when its handler or its page comes back.
func (h *Hub) Restore(open Request) {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.channel(open.File); c.requests[open.ID] == nil {
		h.reopen(c, open)
	}
}

// Cancel asks the handler to stop a request, and reports whether the request was open.
// The request ends when the handler has stopped, or when its time to do so is up.
func (h *Hub) Cancel(file, id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.channels[file]
	if c == nil || c.requests[id] == nil || c.requests[id].phase > running {
		return false
	}
	h.cancel(c.requests[id], c.stamp(wire.Frame{Type: wire.TypeCancel, ID: id}, wire.FromProcess))
	return true
}

// Detach cancels the handler's requests and sends it away. It reports whether one was attached.
func (h *Hub) Detach(file string) bool {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.channels[file]
	if c == nil || !c.attached() {
		return false
	}
	h.dismiss(c, "the handler was detached in htmlclay")
	return true
}

// CloseFile cancels the file's requests, sends its handler away and ends its streams.
// It doesn't wait for the requests to end, so their hooks may come later.
func (h *Hub) CloseFile(file string) {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.channels[file]
	if c == nil {
		return
	}
	const reason = "the file was closed in htmlclay"
	h.dismiss(c, reason)
	for _, s := range slices.Clone(c.subscriptions) {
		s.end(dismissal(reason))
	}
	c.failure = nil
	h.tidy(c)
}

// Close ends every stream and refuses new ones. It fails no request, since handlers reattach to the next run.
func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for _, a := range h.sessions {
		h.release(a)
	}
	for _, c := range h.channels {
		for _, s := range slices.Clone(c.subscriptions) {
			s.end(ErrEnded)
		}
		for _, r := range c.requests {
			r.clock.stop()
		}
	}
}

func (h *Hub) channel(file string) *channel {
	c := h.channels[file]
	if c == nil {
		c = &channel{file: file, requests: map[string]*request{}}
		h.channels[file] = c
	}
	return c
}

func (h *Hub) tidy(c *channel) {
	if c.handler == nil && c.failure == nil && len(c.subscriptions)+len(c.requests) == 0 && h.channels[c.file] == c {
		delete(h.channels, c.file)
	}
}

func (c *channel) attached() bool { return c.handler != nil && c.handler.stream != nil }

func (c *channel) observers() (count int) {
	for _, s := range c.subscriptions {
		if s.role == observing {
			count++
		}
	}
	return count
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

// alarm is a timer that belongs to the hub's lock: once it was stopped or set again, it doesn't ring.
type alarm struct{ timer *time.Timer }

// set has ring called with the lock held.
func (a *alarm) set(h *Hub, delay time.Duration, ring func()) {
	a.stop()
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if a.timer == timer && !h.closed {
			ring()
		}
	})
	a.timer = timer
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
		a.timer = nil
	}
}
