package hub

// DivideLimits lets a test reach the limits on bytes quickly.
func (h *Hub) DivideLimits(by int) {
	l := h.limits
	h.limits = limits{backlog: l.backlog / by, answer: l.answer / by, open: l.open / by, terminals: l.terminals / by, logs: l.logs / by}
}
