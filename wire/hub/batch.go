package hub

import (
	"net/http"
	"time"

	"htmlclay/wire"
)

// receiptTimeout bounds how long readers wait for a handler that doesn't take its receipt.
const receiptTimeout = time.Second

// serveBatch takes many frames from the handler of a session.
func (h *Hub) serveBatch(w http.ResponseWriter, session string, body []byte) {
	batch, err := wire.ParseBatch(body)
	if err != nil {
		writeError(w, parseStatus(err), err.Error())
		return
	}
	released := make(chan struct{})
	a, seqs := h.takeProgress(session, batch.Items, released)
	if a == nil {
		writeError(w, http.StatusConflict, "unknown session")
		return
	}
	// If the receipt can't be sent the handler posts again, and what was taken is skipped.
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(receiptTimeout))
	writeJSON(w, http.StatusOK, wire.BatchReceipt{Seqs: seqs})
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
	close(released)

	defer h.hooks.Changed()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, item := range batch.Items {
		if item.Frame.Terminal() && !h.closed {
			c := h.channel(a.channel.file)
			h.end(c, c.stamp(item.Frame, wire.FromProcess), a)
		}
	}
	if h.closed {
		panic(http.ErrAbortHandler) // a broken response has the handler keep its outcomes for the next run
	}
	if batch.Leave {
		h.release(a)
	}
}

// takeProgress queues the frames that aren't terminal, and gives their numbers.
func (h *Hub) takeProgress(session string, items []wire.Item, released <-chan struct{}) (*attachment, []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	a := h.sessions[session]
	if a == nil || h.closed {
		return nil, nil
	}
	c := h.channel(a.channel.file)
	defer h.tidy(c)
	seqs := make([]int64, len(items))
	heard := map[*request]bool{}
	for i, item := range items {
		r := c.requests[item.Frame.ID]
		if item.Frame.Terminal() || r != nil && (r.phase != running || item.N <= r.taken) {
			continue
		}
		wire.SawSeq(item.Seen)
		e := newEntry(c.stamp(item.Frame, wire.FromProcess))
		e.seen, e.released, seqs[i] = item.Seen, released, e.Seq
		if r == nil {
			r = h.reopen(c, Request{File: c.file, ID: item.Frame.ID, Command: a.Command, Started: time.Now()})
		}
		r.owner, r.taken, heard[r] = a, item.N, true
		h.progress(r, e, a)
	}
	for r := range heard {
		h.expectWord(r)
	}
	return a, seqs
}
