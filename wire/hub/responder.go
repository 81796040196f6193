package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/wake"
)

// ErrTaken refuses a second responder for one path.
var ErrTaken = errors.New("another handler is attached")

const detachReason = "the handler was detached in htmlclay"

// Everywhere is the Path of a responder for all files, on any disk.
const Everywhere = string(filepath.Separator)

// Handler describes a responder.
type Handler struct {
	// Path is the file that it answers for, or a folder: then it answers for every
	// file below that has no nearer responder. It is absolute and clean.
	Path    string
	Command string
	// Since is set by the hub.
	Since time.Time
	// Mode is wire.ModeRaw or wire.ModeJSONL.
	Mode string
	// Standby makes it the last resort: it answers only for files that no other kind of responder covers.
	// It can share its Path with one of those.
	Standby bool
}

// Responder is whoever answers requests: it takes them with Next, and answers with Post.
type Responder struct {
	hub     *Hub
	handler Handler

	// The hub's lock guards the rest.
	inbox     *queue
	inProcess bool
	// session is set if the responder will say when it leaves. Requests wait for such a one while it is away.
	session string
	state   presence
	changed wake.Signal
	clock   alarm
}

type presence int

const (
	attached  presence = iota
	away               // it has lost its connection, and may come back
	dismissed          // it gets no more requests, but may still end those that it has
	released           // it is gone
)

// Attach adds a responder in this process. The caller must Close it.
func (h *Hub) Attach(handler Handler) (*Responder, error) {
	h.mu.Lock()
	defer h.unlockChanged()
	if err := h.admit(handler, ""); err != nil {
		return nil, err
	}
	p := h.addResponder(handler)
	p.inProcess = true
	return p, nil
}

// Next waits for the frames that others send about the responder's files, such as requests and cancels.
// Once it fails, the responder should end the requests that it has, and Close.
func (p *Responder) Next(ctx context.Context) ([]Delivery, error) { return p.inbox.next(ctx) }

// Post sends a frame of one of the responder's requests. A folder's responder must set its File.
// If nobody waits for the frame any more, the error is a *wire.Refusal.
func (p *Responder) Post(frame wire.Frame) error {
	if frame.Payload != nil && !json.Valid(frame.Payload) {
		return wire.ErrInvalidJSON
	}
	frame, err := wire.Parse(wire.JSON(frame))
	if err != nil {
		return err
	}
	h := p.hub
	frame = stamp(frame, cmp.Or(frame.File, p.handler.Path), wire.FromProcess)
	h.mu.Lock()
	defer h.unlockChanged()
	if refusal := h.tooLate(frame); refusal != nil {
		return refusal
	}
	if p.state == released {
		return ErrEnded
	}
	r := h.request(frame.File, frame.ID)
	if r == nil || h.recipient(r) != p {
		return fmt.Errorf("request %q of %s was not given to this responder", frame.ID, frame.File)
	}
	h.claim(r, p)
	h.route(frame, origin{responder: p})
	return nil
}

// Close frees the responder's path, and fails the requests that it leaves open. It may be called more than once.
func (p *Responder) Close() {
	p.hub.mu.Lock()
	defer p.hub.unlockChanged()
	p.hub.release(p)
}

// Rename changes the command that people are shown.
func (p *Responder) Rename(command string) {
	p.hub.mu.Lock()
	defer p.hub.unlockChanged()
	if p.handler.Command != command {
		p.handler.Command = command
		p.hub.announce(p)
	}
}

// Present reports whether the responder still gets requests.
func (p *Responder) Present() bool {
	p.hub.mu.Lock()
	defer p.hub.mu.Unlock()
	return p.present()
}

// Dismiss is Hub.Detach for this very responder.
func (p *Responder) Dismiss() {
	p.hub.mu.Lock()
	defer p.hub.unlockChanged()
	if p.present() {
		p.hub.dismiss(p, detachReason)
	}
}

func (p *Responder) present() bool { return p != nil && p.state == attached }

func (p *Responder) awaited() bool { return p != nil && p.state == away && p.session != "" }

func (p *Responder) covers(file string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(p.handler.Path, separator))
	return p.handler.Path == Everywhere || ok && (rest == "" || strings.HasPrefix(rest, separator))
}

// fileOf gives the file that a posted frame is about. Only a folder's responder has to name it.
func (p *Responder) fileOf(frame wire.Frame) string {
	if frame.File == filepath.Clean(frame.File) && p.covers(frame.File) {
		return frame.File
	}
	return p.handler.Path
}

// outranks reports whether p comes before another responder that covers the same file.
func (p *Responder) outranks(other *Responder) bool {
	if p.handler.Standby != other.handler.Standby {
		return other.handler.Standby
	}
	return len(p.handler.Path) > len(other.handler.Path)
}

// responderAt gives the responder that holds the place which the handler describes, or nil.
func (h *Hub) responderAt(place Handler) *Responder {
	for _, p := range h.responders {
		if p.handler.Path == place.Path && p.handler.Standby == place.Standby && p.state <= away {
			return p
		}
	}
	return nil
}

// responderFor gives the file's own responder, else that of the nearest folder, else the nearest on standby, or nil.
func (h *Hub) responderFor(file string) (nearest *Responder) {
	for _, p := range h.responders {
		nearer := nearest == nil || p.outranks(nearest)
		if nearer && (p.present() || p.awaited()) && p.covers(file) {
			nearest = p
		}
	}
	return nearest
}

// recipient gives the responder that gets a request's frames, or nil.
func (h *Hub) recipient(r *request) *Responder {
	if r.owner != nil && r.owner.state != released {
		return r.owner
	}
	return h.responderFor(r.File)
}

// admit decides whether a responder may have the path. It lets go of the lock for the hook.
func (h *Hub) admit(handler Handler, session string) (err error) {
	check := func() error {
		switch holder := h.responderAt(handler); {
		case h.closed:
			return ErrEnded
		case holder.present() && (session == "" || session != holder.session):
			return ErrTaken
		}
		return nil
	}
	if err := check(); err != nil || handler.Standby {
		return err
	}
	h.unlocked(func() { err = h.hooks.attaching(handler.Path) })
	return cmp.Or(err, check())
}

// addResponder gives up on the path's last responder, if that is away.
func (h *Hub) addResponder(handler Handler) *Responder {
	if last := h.responderAt(handler); last != nil {
		h.release(last)
	}
	handler.Since = time.Now()
	p := &Responder{hub: h, handler: handler, inbox: h.newQueue(0)}
	h.responders = append(h.responders, p)
	h.setState(p, attached)
	return p
}

func (h *Hub) setState(p *Responder, state presence) {
	p.state = state
	p.clock.stop()
	p.changed.Raise()
	h.announce(p)
}

// announce wakes those who watch the handler of a file that p covers.
func (h *Hub) announce(p *Responder) {
	for _, c := range h.channels {
		if p.covers(c.file) {
			c.handlerChanged.Raise()
		}
	}
}

// dismiss sends the responder away.
func (h *Hub) dismiss(p *Responder, reason string) {
	h.standDown(p)
	p.inbox.end(dismissal(reason))
}

// standDown cancels the responder's requests and frees its path. It has a while to report each request as it stops.
func (h *Hub) standDown(p *Responder) {
	for _, r := range h.open {
		if h.recipient(r) == p {
			h.cancel(r, r.cancelFrame())
		}
	}
	h.setState(p, dismissed)
	p.clock.set(h, wire.CancelGrace+slack, func() { h.release(p) })
}

// release ends a responder's stay, and fails the requests that it left open.
func (h *Hub) release(p *Responder) {
	if p.state == released {
		return
	}
	p.inbox.end(ErrEnded)
	h.setState(p, released)
	h.responders = without(h.responders, p)
	for _, r := range h.open {
		if r.owner == p {
			h.failSoon(r, wire.CodeCrashed, "the handler went away before it finished")
		}
	}
}
