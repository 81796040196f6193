package hub

import (
	"errors"
	"net/http"
	"net/url"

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

// Places lets a handler that comes back find its file or folder.
type Places interface {
	// Identity names what is at a path, whatever becomes of that path.
	Identity(path string) string
	// HandlerMovedTo gives the present path of what was at path, and had that identity if there is one.
	HandlerMovedTo(path, identity string) string
}

// forward tells a handler that comes back where its file has gone meanwhile, and reports whether it has.
func forward(w http.ResponseWriter, query url.Values, places Places) bool {
	if places == nil {
		return false
	}
	to := places.HandlerMovedTo(query.Get("file"), query.Get(wire.PlaceParam))
	if to == query.Get("file") {
		return false
	}
	_ = writeDismissal(sse.Start(w), relocation(to)) // one that hasn't heard asks again
	return true
}
