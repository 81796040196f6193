package compat

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/sse"
	"htmlclay/wire/wake"
)

// Subscription asks for one lane of a document.
type Subscription struct {
	// Clients is nil when the document isn't open.
	Clients *Clients
	Lane    Lane
	// Since is the last frame that the tab has. Without it, the stream starts where ResumeID first connected, or now.
	Since    int64
	ResumeID string
}

type reader struct {
	feed  *feed
	lane  Lane
	after int64
	awake *wake.Signal
}

type cursor struct {
	Sub    *int   `json:"sub,omitempty"`
	Seq    int64  `json:"seq,omitempty"`
	Resync bool   `json:"resync,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Serve streams the subscriptions until the client leaves or one of their feeds closes.
// In the list form, events carry the index of their subscription.
func Serve(ctx context.Context, w http.ResponseWriter, subscriptions []Subscription, listForm bool) {
	awake := new(wake.Signal)
	readers := make([]*reader, len(subscriptions))
	for i, subscription := range subscriptions {
		if subscription.Clients == nil {
			continue
		}
		if subscription.Lane == Editing {
			defer subscription.Clients.document.Register()()
		}
		readers[i] = subscription.Clients.feed.join(subscription, awake)
		defer readers[i].leave()
	}
	out := sse.Start(w)
	keepalive := time.NewTicker(sse.KeepaliveEvery)
	defer keepalive.Stop()
	for first := true; ; first = false {
		woken := awake.Next()
		for i, r := range readers {
			if !send(out, r, i, listForm, first) {
				return
			}
		}
		if out.Flush() != nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-woken:
		case <-keepalive.C:
			if out.Keepalive() != nil {
				return
			}
		}
	}
}

// send writes what the reader has not had yet, and reports whether the stream goes on.
func send(out *sse.Writer, r *reader, index int, listForm, first bool) bool {
	if r == nil {
		return !first || out.Event("cursor", 0, wire.JSON(cursor{Sub: &index, Error: "not-found"})) == nil
	}
	position := cursor{Seq: r.after}
	name, cursorID := "", r.after
	if listForm {
		name, cursorID, position.Sub = "s"+strconv.Itoa(index), 0, &index
	}
	frames, gap, open := r.read()
	if position.Resync = gap; first || gap {
		if out.Event("cursor", cursorID, wire.JSON(position)) != nil {
			return false
		}
	}
	for _, frame := range frames {
		if out.EventInPieces(name, frame.seq, frame.json) != nil {
			return false
		}
	}
	return open
}

func (f *feed) join(s Subscription, awake *wake.Signal) *reader {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := &reader{feed: f, lane: s.Lane, after: s.Since, awake: awake}
	if r.after == 0 {
		r.after = f.resumes[s.ResumeID]
	}
	if r.after == 0 {
		r.after = wire.NextSeq()
		if len(f.resumes) >= keptResumeIDs {
			clear(f.resumes)
		}
		if s.ResumeID != "" {
			f.resumes[s.ResumeID] = r.after
		}
	}
	f.streams[r] = struct{}{}
	f.stopLingering()
	return r
}

// read returns the frames that the reader has not had, and whether some before them are lost.
func (r *reader) read() (frames []frame, gap, open bool) {
	f := r.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	gap = f.lost[r.lane] > r.after
	r.after = max(r.after, f.lost[r.lane])
	for _, frame := range f.frames {
		if frame.lane == r.lane && frame.seq > r.after {
			frames, r.after = append(frames, frame), frame.seq
		}
	}
	return frames, gap, !f.closed
}

func (r *reader) leave() {
	f := r.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.streams, r)
	if len(f.streams) > 0 || f.closed {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(keptFor, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.lingering == timer {
			f.lingering = nil
			for len(f.frames) > 0 {
				f.dropOldest()
			}
		}
	})
	f.lingering = timer
}
