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
// While the handler is reconnecting, a request waits for it, for a few seconds at most.
func (h *Hub) SendFromPage(file string, data []byte) Receipt {
	frame, err := wire.Parse(data)
	if err != nil {
		return Receipt{Status: parseStatus(err), Error: err.Error()}
	}
	receipt := h.send(file, frame, wire.FromPage)
	return Receipt{Status: http.StatusOK, Delivered: receipt.Delivered, Observers: receipt.Observers, Refused: receipt.Refused}
}

func (h *Hub) send(file string, frame wire.Frame, from string) wire.Receipt {
	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	asks := frame.Type == wire.TypeRequest || frame.Type == wire.TypeDescribe
	if asks {
		h.awaitHandler(file)
		if c := h.channels[file]; c != nil && c.requests[frame.ID] != nil && c.requests[frame.ID].phase == finished {
			h.forget(c.requests[frame.ID]) // the id is free for a new request
		}
	}
	c := h.channel(file)
	defer h.tidy(c)
	frame = c.stamp(frame, from)
	receipt := wire.Receipt{OK: true, Observers: c.observers()}
	if c.attached() {
		receipt.Delivered = 1
	}
	if !asks || !c.attached() || c.requests[frame.ID] != nil {
		h.route(c, frame)
		return receipt
	}

	structured := c.handler.Mode == wire.ModeJSONL
	switch {
	case frame.Helper != "" && !structured:
		const message = "the attached handler takes no helper requests; start it with --protocol=jsonl"
		receipt.Delivered = 0
		receipt.Refused = &wire.Refusal{Source: wire.SourceHost, Code: wire.CodeUnsupported, Message: message}
		h.concludeUnknown(c, c.hostError(frame.ID, wire.CodeUnsupported, message), c.handler)
	case frame.Type == wire.TypeDescribe && !structured:
		c.broadcast(newEntry(frame), nil) // such a handler ignores it, so no request opens
	default:
		h.begin(c, frame)
	}
	return receipt
}

// route passes on a frame that opens no request. Frames of a request that has ended are dropped.
func (h *Hub) route(c *channel, frame wire.Frame) {
	r := c.requests[frame.ID]
	switch {
	case frame.Terminal():
		h.end(c, frame, nil)
	case r == nil:
		c.broadcast(newEntry(frame), nil)
	case frame.Type == wire.TypeCancel:
		h.cancel(r, frame)
	case r.phase != running:
	case frame.Type == wire.TypeRequest || frame.Type == wire.TypeDescribe:
		c.broadcast(newEntry(frame), nil)
	default:
		h.progress(r, newEntry(frame), nil)
		h.expectWord(r)
	}
}

// end routes a terminal frame. The first one for an id wins.
func (h *Hub) end(c *channel, frame wire.Frame, origin *attachment) {
	if r := c.requests[frame.ID]; r != nil {
		h.finish(r, frame, origin)
	} else {
		h.concludeUnknown(c, frame, origin)
	}
}

// concludeUnknown sends and retains the terminal frame of a request that never opened here.
func (h *Hub) concludeUnknown(c *channel, frame wire.Frame, origin *attachment) {
	r := &request{Request: Request{File: c.file, ID: frame.ID}, channel: c}
	c.requests[frame.ID] = r
	h.conclude(r, frame, origin)
}

func (c *channel) stamp(frame wire.Frame, from string) wire.Frame {
	frame.V, frame.From, frame.File = wire.Version, from, c.file
	return frame
}

func (c *channel) hostError(id, code, text string) wire.Frame {
	cause := wire.JSON(wire.Cause{Source: wire.SourceHost, Code: code})
	return c.stamp(wire.Frame{Type: wire.TypeError, ID: id, Text: text, Payload: cause}, wire.FromProcess)
}
