// Package wake lets goroutines wait for news without polling.
package wake

import "sync"

// Signal wakes everyone who waits for it. The zero value is ready to use.
//
// Call Next before looking at the state that the signal is about, so that no change is missed:
//
//	for {
//		changed := signal.Next()
//		look()
//		<-changed
//	}
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that closes at the next Raise.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Raise never blocks.
func (s *Signal) Raise() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
