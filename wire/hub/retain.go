package hub

import (
	"slices"
	"time"

	"htmlclay/wire"
)

// What is kept of finished requests: their frames, for a tab that comes back, and of many more a word on how they ended.
const (
	retainedPerFile = 32
	retainedFor     = 24 * time.Hour
	maxOutcomes     = 1000
	maxOutcomeText  = 200
)

// memory is about what it takes to keep a frame, which is both parsed and encoded.
func (e *entry) memory() int {
	const entryBytes = 256
	return entryBytes + 2*len(e.JSON)
}

func (r *request) keep(e *entry) {
	r.log = append(r.log, e)
	r.logBytes += e.memory()
}

func (r *request) terminal() *entry { return r.log[len(r.log)-1] }

// retain keeps a finished request for readers that come back, and makes room for it.
func (h *Hub) retain(r *request) {
	r.clock.set(h, retainedFor, func() { h.forget(r) })
	older := slices.Clone(h.retained)
	h.retained = append(h.retained, r)

	ofFile, terminalBytes, logBytes := 1, len(r.terminal().JSON), r.logBytes
	for _, kept := range slices.Backward(older) {
		if kept.answerBytes == 0 && logBytes+kept.logBytes > h.limits.logs {
			kept.log = []*entry{kept.terminal()} // its outcome matters more than its progress
			kept.logBytes = 0
		}
		if kept.File == r.File {
			ofFile++
		}
		terminalBytes += len(kept.terminal().JSON)
		logBytes += kept.logBytes
		tooMany := kept.File == r.File && ofFile > retainedPerFile
		tooLarge := terminalBytes > h.limits.terminals || kept.logBytes > 0 && logBytes > h.limits.logs
		if tooMany || tooLarge {
			h.forget(kept)
		}
	}
}

func (h *Hub) forget(r *request) {
	r.clock.stop()
	h.retained = without(h.retained, r)
	delete(r.channel.requests, r.ID)
	h.tidy(r.channel)
}

// outcome is how a request ended, for a program that answers too late.
type outcome struct{ file, id, text string }

func (h *Hub) noteOutcome(r *request, last wire.Frame) {
	text := "it was done"
	switch {
	case r.cancel != nil || last.Cancelled():
		text = "it was cancelled, or the page gave up waiting"
	case last.Type == wire.TypeError:
		text = "it failed: " + wire.Cut(last.Text, maxOutcomeText)
	}
	h.dropOutcome(r.File, r.ID)
	if len(h.outcomes) == maxOutcomes {
		h.outcomes = h.outcomes[1:]
	}
	h.outcomes = append(h.outcomes, outcome{r.File, r.ID, text})
}

func (h *Hub) outcomeOf(file, id string) *outcome {
	for i, o := range h.outcomes {
		if o.id == id && o.file == file {
			return &h.outcomes[i]
		}
	}
	return nil
}

func (h *Hub) dropOutcome(file, id string) {
	if o := h.outcomeOf(file, id); o != nil {
		h.outcomes = without(h.outcomes, *o)
	}
}

// freeID lets a new request take the id of one that has finished.
func (h *Hub) freeID(file, id string) {
	r := h.request(file, id)
	if r != nil && r.phase != finished {
		return
	}
	if r != nil {
		h.forget(r)
	}
	h.dropOutcome(file, id)
}

// tooLate refuses a frame that answers a request which nobody waits for any more.
func (h *Hub) tooLate(frame wire.Frame) *wire.Refusal {
	if frame.Asks() || frame.Type == wire.TypeCancel {
		return nil
	}
	if r := h.request(frame.File, frame.ID); r != nil && r.phase <= running {
		if r.cancel == nil || frame.Type != wire.TypeAck {
			return nil
		}
		const message = "the request was cancelled, or the page gave up waiting"
		return &wire.Refusal{Source: wire.SourceHost, Code: wire.CodeCancelled, Message: message}
	}
	if o := h.outcomeOf(frame.File, frame.ID); o != nil {
		return &wire.Refusal{Source: wire.SourceHost, Code: wire.CodeEnded, Message: "the request has already ended: " + o.text}
	}
	return nil
}
