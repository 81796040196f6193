package hub

import (
	"errors"
	"net/http"

	"htmlclay/wire"
	"htmlclay/wire/sse"
)

// relocation ends the queue of a program whose file or folder is now at this path.
type relocation string

func (r relocation) Error() string { return "it was moved to " + string(r) }
func (r relocation) Unwrap() error { return dismissal(r.Error()) }

// Move frees the path of each responder for which moves is true, unless it is on standby.
// Call tell when their new paths can be attached to: it sends them there.
func (h *Hub) Move(moves func(path string) bool) (tell func(to func(path string) string)) {
	h.mu.Lock()
	defer h.unlockChanged()
	var moving []*Responder
	for _, p := range h.responders {
		if p.state <= away && !p.handler.Standby && moves(p.handler.Path) {
			h.standDown(p)
			moving = append(moving, p)
		}
	}
	return func(to func(string) string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, p := range moving {
			p.inbox.end(relocation(to(p.handler.Path)))
		}
	}
}

// LeaveFile is CloseFile for a file that has moved.
func (h *Hub) LeaveFile(file string) { h.closeFile(file, "the file was moved") }

func writeDismissal(stream *sse.Writer, reason error) error {
	movedTo, _ := errors.AsType[relocation](reason)
	written := stream.Event(wire.EventDismissed, 0, wire.JSON(wire.Dismissal{Reason: reason.Error(), MovedTo: string(movedTo)}))
	return errors.Join(written, stream.Flush())
}

// forward tells a handler that comes back where its file has gone meanwhile, and reports whether it has.
func forward(w http.ResponseWriter, named string, caller Caller) bool {
	if caller.MovedTo == nil || caller.MovedTo(named) == named {
		return false
	}
	_ = writeDismissal(sse.Start(w), relocation(caller.MovedTo(named))) // one that hasn't heard asks again
	return true
}
