package sse

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
)

// maxData bounds a line, and an event's data.
const maxData = 8 << 20

// Event is one message of a stream. Name and ID are empty unless the message itself has them.
type Event struct {
	Name, ID string
	Data     []byte
}

// Reader reads a stream whose lines end with LF or CRLF.
type Reader struct{ lines *bufio.Scanner }

// NewReader reads events from r.
func NewReader(r io.Reader) *Reader {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxData)
	return &Reader{lines}
}

// Next gives the next event that has data. One that the stream's end cuts off is dropped, and the error is io.EOF.
func (r *Reader) Next() (Event, error) {
	var event Event
	for r.lines.Scan() {
		line := r.lines.Bytes()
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
			if event.Data = append(append(event.Data, value...), '\n'); len(event.Data) > maxData {
				return Event{}, bufio.ErrTooLong
			}
		}
	}
	return Event{}, cmp.Or(r.lines.Err(), io.EOF)
}
