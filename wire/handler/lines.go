package handler

import (
	"bytes"
	"io"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/handler/process"
	"htmlclay/wire/plain"
)

const (
	// maxRawLine is how much of a line is looked at. A reply may be a whole answer.
	maxRawLine = answer.MaxText
	// redrawPause is how long a line that a bare CR began may rest before it counts as drawn.
	redrawPause = 40 * time.Millisecond
)

func readRaw(r *Request, stdout *process.Output) (verdict, err error) {
	readLines(stdout, func(line string) {
		if reply, isReply := (wire.Frame{Type: wire.TypeStatus, Text: line}).Reply(); isReply && len(line) > wire.MaxText {
			_ = r.postInParts(reply) // it fails only if the request is cancelled
		} else {
			r.Status(line)
		}
	})
	return nil, nil
}

// readLines gives each line that isn't empty, as plain text. LF and CR both end a line.
func readLines(r io.Reader, give func(line string)) {
	s := &splitter{give: give}
	_, _ = io.Copy(s, r) // a failed read ends the output too
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endLine()
}

type splitter struct {
	give func(string)

	mu   sync.Mutex
	line []byte
	// shown is set once the line, as it now stands, has been given.
	shown bool
	// redrawn is set while the line follows a bare CR, as a progress bar's does.
	redrawn bool
	rest    *time.Timer
}

func (s *splitter) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for rest := p; len(rest) > 0; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			s.add(rest)
			break
		}
		s.add(rest[:end])
		s.endLine()
		s.redrawn, rest = rest[end] == '\r', rest[end+1:]
	}
	if s.rest != nil {
		s.rest.Stop()
	}
	if s.redrawn && len(s.line) > 0 {
		s.rest = time.AfterFunc(redrawPause, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.redrawn {
				s.show()
			}
		})
	}
	return len(p), nil
}

func (s *splitter) add(text []byte) {
	if text = text[:min(len(text), maxRawLine-len(s.line))]; len(text) > 0 {
		s.line, s.shown = append(s.line, text...), false
	}
}

func (s *splitter) endLine() {
	s.show()
	s.line = s.line[:0]
}

func (s *splitter) show() {
	if !s.shown {
		if text := plain.Text(string(s.line)); text != "" {
			s.give(text)
		}
	}
	s.shown = true
}
