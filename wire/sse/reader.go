package sse

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"
)

// MaxData bounds a line, and an event's data. Past it, reading fails with bufio.ErrTooLong.
const MaxData = 8 << 20

// Event is one message of a stream. Name and ID are empty unless the message itself has them.
type Event struct {
	Name, ID string
	Data     []byte
}

// Reader reads a stream whose lines end with LF, CRLF or CR. One leading byte order mark is dropped.
type Reader struct {
	lines *bufio.Scanner
	line  []byte
	// started is set after the first line, and unread while the last one is to be given again.
	started, unread bool

	searched int  // bytes of the pending line that hold no line end
	afterCR  bool // an LF that comes next belongs to the last line end
}

// NewReader reads events from r.
func NewReader(r io.Reader) *Reader {
	reader := &Reader{lines: bufio.NewScanner(r)}
	reader.lines.Buffer(make([]byte, 32<<10), MaxData+len("\r\n"))
	reader.lines.Split(reader.splitLine)
	return reader
}

// Next gives the next event that has data. One that the stream's end cuts off is dropped, and the error is io.EOF.
func (r *Reader) Next() (Event, error) {
	var event Event
	for {
		line, err := r.Line()
		if err != nil {
			return Event{}, err
		}
		if len(line) == 0 {
			if event.Data != nil {
				event.Data = event.Data[:len(event.Data)-1]
				return event, nil
			}
			event = Event{}
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "event":
			event.Name = string(value)
		case "id":
			event.ID = string(value)
		case "data":
			if len(event.Data)+len(value) > MaxData {
				return Event{}, bufio.ErrTooLong
			}
			event.Data = slices.Grow(event.Data, len(value)+1)
			event.Data = append(append(event.Data, value...), '\n')
		}
	}
}

// Line gives the next line as it is, for a stream that may not be one of events. It is valid until the next read.
func (r *Reader) Line() ([]byte, error) {
	if r.unread {
		r.unread = false
		return r.line, nil
	}
	if !r.lines.Scan() {
		return nil, cmp.Or(r.lines.Err(), io.EOF)
	}
	r.line = r.lines.Bytes()
	if !r.started {
		r.line = bytes.TrimPrefix(r.line, []byte("\uFEFF"))
		r.started = true
	}
	return r.line, nil
}

// UnreadLine has the next read start with the line that Line has just given.
func (r *Reader) UnreadLine() { r.unread = true }

// splitLine ends a line at LF, CRLF or CR, and never waits to see what follows a CR.
func (r *Reader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if r.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	end := indexLineEnd(data, max(start, r.searched))
	switch {
	case end-start > MaxData:
		return 0, nil, bufio.ErrTooLong
	case end < len(data):
		r.searched, r.afterCR = 0, data[end] == '\r'
		return end + 1, data[start:end], nil
	case atEOF && end > start && r.lines.Err() == nil:
		r.searched = 0
		return end, data[start:], nil
	}
	r.searched = end
	return 0, nil, nil
}

// indexLineEnd finds the first CR or LF, or else the end. It looks through a
// window at a time, so a stream with only one of the two still takes linear time.
func indexLineEnd(data []byte, from int) int {
	for ; from < len(data); from += 256 {
		window := data[from:min(from+256, len(data))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return len(data)
}
