package hub

import (
	"net/http"

	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/htmd"
	"htmlclay/wire/sse"
)

// ServeAnswer answers GET /_/wire/answer with one request's answer, live or finished, as plain .htmd.
func (h *Hub) ServeAnswer(w http.ResponseWriter, r *http.Request, caller Caller) {
	query := r.URL.Query()
	id := query.Get("id")
	format, err := htmd.ParseFormat(query.Get("format"))
	if err != nil {
		writeError(w, http.StatusBadRequest, "invalid format")
		return
	}
	if id == "" {
		writeError(w, http.StatusBadRequest, "invalid id")
		return
	}
	var s *Subscription
	if file, ok := caller.resolve(query.Get("file")); ok {
		s = h.followKnown(file, id)
	}
	if s == nil {
		refuse(w, http.StatusNotFound)
		return
	}
	defer s.Close()

	format.SetHeaders(w.Header())
	stream := sse.Start(w)
	keepalive := stream.Keepalive
	if format == htmd.JSONL {
		keepalive = stream.Flush
	}
	var reader answer.Reader
	encoder := htmd.NewEncoder(stream, format)
	complete := false
	_ = pump(r.Context(), s.queue, stream, keepalive, func(d Delivery) error {
		if d.Frame.ID != id || complete {
			return nil
		}
		for _, event := range reader.Events(d.Frame) {
			if err := encoder.Encode(event); err != nil {
				return err
			}
		}
		if complete = d.Frame.Terminal(); complete {
			s.Close()
		}
		return nil
	})
	if !complete {
		panic(http.ErrAbortHandler) // so that the reader can't take a part for the whole
	}
}

func (h *Hub) followKnown(file, id string) *Subscription {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.request(file, id) == nil {
		return nil
	}
	s := h.subscribe(file, 0)
	s.queue.replay(s.channel, func(r *request, _ wire.Frame) bool { return r.ID == id })
	return s
}
