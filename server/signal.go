package server

import "sync"

// signal wakes its listeners. Wake-ups that a listener has not taken yet count as one.
type signal struct {
	mu        sync.Mutex
	listeners map[chan struct{}]struct{}
	closed    bool
}

func (s *signal) listen() (woken <-chan struct{}, stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listener := make(chan struct{}, 1)
	if s.closed {
		close(listener)
		return listener, func() {}
	}
	if s.listeners == nil {
		s.listeners = map[chan struct{}]struct{}{}
	}
	s.listeners[listener] = struct{}{}
	return listener, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.listeners, listener)
	}
}

func (s *signal) raise() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for listener := range s.listeners {
		select {
		case listener <- struct{}{}:
		default:
		}
	}
}

// close closes the channel of every listener, present and future.
func (s *signal) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for listener := range s.listeners {
		close(listener)
	}
	s.listeners, s.closed = nil, true
}
