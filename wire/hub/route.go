package hub

import (
	"net/http"

	"htmlclay/wire"
)

// Receipt is the answer to a sent frame, with its HTTP status.
type Receipt struct {
	Status    int           `json:"status"`
	Delivered int           `json:"delivered"`
	Observers int           `json:"observers"`
	Error     string        `json:"error,omitempty"`
	Refused   *wire.Refusal `json:"refused,omitempty"`
}

// SendFromPage routes a frame that a page sent over a connection of its own.
// While the responder is reconnecting, a request waits for it, for a few seconds at most.
func (h *Hub) SendFromPage(file string, data []byte) Receipt {
	frame, err := wire.Parse(data)
	if err != nil {
		return Receipt{Status: parseStatus(err), Error: err.Error()}
	}
	receipt := h.send(stamp(frame, file, wire.FromPage))
	return Receipt{Status: http.StatusOK, Delivered: receipt.Delivered, Observers: receipt.Observers, Refused: receipt.Refused}
}

func (h *Hub) send(frame wire.Frame) wire.Receipt {
	h.mu.Lock()
	defer h.unlockChanged()
	p := h.responderFor(frame.File)
	for frame.Asks() && p.awaited() {
		h.await(&p.changed)
		p = h.responderFor(frame.File)
	}
	receipt := wire.Receipt{Observers: h.observers(frame.File), Refused: h.tooLate(frame)}
	if receipt.Refused != nil {
		return receipt
	}
	receipt.OK = true
	if p.present() {
		receipt.Delivered = 1
	}
	if frame.Asks() {
		h.freeID(frame.File, frame.ID)
	}
	if frame.Asks() && p.present() && h.request(frame.File, frame.ID) == nil {
		receipt.Refused = h.ask(p, frame)
	} else {
		h.route(frame, origin{})
	}
	if receipt.Refused != nil {
		receipt.Delivered = 0
	}
	return receipt
}

// ask gives a new request to a responder, if that takes requests of its kind.
func (h *Hub) ask(p *Responder, frame wire.Frame) *wire.Refusal {
	structured := p.handler.Mode == wire.ModeJSONL
	switch {
	case frame.Helper != "" && !structured:
		const message = "the attached handler takes no helper requests; start it with --protocol=jsonl"
		h.concludeUnknown(hostError(frame.File, frame.ID, wire.CodeUnsupported, message), origin{responder: p})
		return &wire.Refusal{Source: wire.SourceHost, Code: wire.CodeUnsupported, Message: message}
	case frame.Type == wire.TypeDescribe && !structured:
		h.broadcast(newEntry(frame, origin{}), p) // such a responder ignores it, so no request opens
	default:
		h.begin(p, frame)
	}
	return nil
}

// route passes on a frame that opens no request. The first terminal frame for an id wins, and later frames are dropped.
func (h *Hub) route(frame wire.Frame, from origin) {
	r := h.request(frame.File, frame.ID)
	switch {
	case r == nil && frame.Terminal():
		h.concludeUnknown(frame, from)
	case r == nil:
		h.broadcast(newEntry(frame, from), h.responderFor(frame.File))
	case frame.Terminal():
		h.finish(r, frame, from)
	case frame.Type == wire.TypeCancel:
		h.cancel(r, frame)
	case r.phase != running:
	case frame.Asks():
		h.broadcast(newEntry(frame, from), h.recipient(r))
	default:
		if !r.throttle.Hold(frame) {
			h.progress(r, frame, from)
		}
		h.expectWord(r)
	}
}

func stamp(frame wire.Frame, file, from string) wire.Frame {
	frame.V, frame.From, frame.File = wire.Version, from, file
	return frame
}

func hostError(file, id, code, text string) wire.Frame {
	cause := wire.JSON(wire.Cause{Source: wire.SourceHost, Code: code})
	return stamp(wire.Frame{Type: wire.TypeError, ID: id, Text: text, Payload: cause}, file, wire.FromProcess)
}
