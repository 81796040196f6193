package wire

import (
	"slices"
	"time"
)

const (
	// statusInterval is the pace of a throttled request's status lines.
	statusInterval = 50 * time.Millisecond
	// frameOverhead is about what a frame costs beside its text and payload.
	frameOverhead = 200
)

// Throttle keeps one request's status lines from flooding their readers. The first MaxKeptProgress
// bytes pass as they come. After that a line of progress waits a moment, and a newer one takes its
// place. So does a reply that replaces the answer. The last of each is never lost, and the order stays.
//
// It has no lock of its own: its owner's must be held for every call.
type Throttle struct {
	// Send passes on a line that has waited.
	Send func(Frame)
	// After calls flush once the delay is over, with the owner's lock held.
	After func(delay time.Duration, flush func())

	spent     int
	waiting   []waitingLine
	scheduled bool
}

type waitingLine struct {
	Frame
	isReply bool
}

// Hold takes each frame of the request in turn. Unless it reports true, the caller sends the frame.
func (t *Throttle) Hold(frame Frame) bool {
	reply, isReply := frame.Reply()
	addsToAnswer := frame.Type == TypeHTMD || reply.Append
	if !addsToAnswer && !t.Spent() {
		t.spent += frameOverhead + len(frame.Text) + len(frame.Payload)
	}
	if addsToAnswer || !t.Spent() || frame.Type != TypeStatus {
		t.Flush()
		return false
	}
	t.waiting = slices.DeleteFunc(t.waiting, func(older waitingLine) bool { return older.isReply == isReply })
	t.waiting = append(t.waiting, waitingLine{frame, isReply})
	if !t.scheduled {
		t.scheduled = true
		t.After(statusInterval, func() {
			t.scheduled = false
			t.Flush()
		})
	}
	return true
}

// Spent reports whether the request has passed MaxKeptProgress.
func (t *Throttle) Spent() bool { return t.spent > MaxKeptProgress }

// Flush sends the lines that are waiting.
func (t *Throttle) Flush() {
	for _, line := range t.waiting {
		t.Send(line.Frame)
	}
	t.waiting = nil
}
