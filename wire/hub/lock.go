package hub

import (
	"time"

	"htmlclay/wire/wake"
)

// unlockChanged lets go of the lock after a change that may show in a Status.
func (h *Hub) unlockChanged() {
	h.mu.Unlock()
	h.hooks.changed()
}

func (h *Hub) unlocked(do func()) {
	h.mu.Unlock()
	defer h.mu.Lock()
	do()
}

// await lets go of the lock until the signal is raised.
func (h *Hub) await(signal *wake.Signal) {
	raised := signal.Next()
	h.unlocked(func() { <-raised })
}

// after calls do with the lock held, unless the hub has closed by then. All background work starts here.
func (h *Hub) after(delay time.Duration, do func()) *time.Timer {
	return time.AfterFunc(delay, func() {
		defer survive(new(error))
		h.mu.Lock()
		defer h.unlockChanged()
		if !h.closed {
			do()
		}
	})
}

// alarm is a timer that belongs to the hub's lock: once it was stopped or set again, it doesn't ring.
type alarm struct{ timer *time.Timer }

func (a *alarm) set(h *Hub, delay time.Duration, ring func()) {
	a.stop()
	var timer *time.Timer
	timer = h.after(delay, func() {
		if a.timer == timer {
			ring()
		}
	})
	a.timer = timer
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
		a.timer = nil
	}
}
