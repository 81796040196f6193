// Package sse writes and reads server-sent event streams.
package sse

import (
	"bytes"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// KeepaliveEvery is how often a stream should call Keepalive.
const KeepaliveEvery = 25 * time.Second

// ContentType is the media type of a stream.
const ContentType = "text/event-stream"

const (
	dataField = "data: "
	eventEnd  = "\n\n"
)

// writeTimeout is how long a reader may take nothing before its stream fails.
const writeTimeout = 10 * time.Second

// Writer writes one stream. After a failed write every call gives the same error.
type Writer struct {
	response http.ResponseWriter
	control  *http.ResponseController
	err      error
}

// Start sends the headers of a stream at once. A Content-Type that is already set stays.
func Start(w http.ResponseWriter) *Writer {
	header := w.Header()
	if header.Get("Content-Type") == "" {
		header.Set("Content-Type", ContentType)
	}
	header.Set("Cache-Control", "no-store")
	header.Set("Connection", "keep-alive")
	header.Set("X-Accel-Buffering", "no")
	w.WriteHeader(http.StatusOK)
	stream := &Writer{response: w, control: http.NewResponseController(w)}
	_ = stream.Flush() // the next call reports a failure
	return stream
}

// Event buffers one event until Flush. An empty name and a zero id are left out.
func (w *Writer) Event(name string, id int64, data []byte) error {
	return w.EventInPieces(name, id, slices.Values([][]byte{data}))
}

// EventInPieces is Event for data that is too large to hold at once.
func (w *Writer) EventInPieces(name string, id int64, data iter.Seq[[]byte]) error {
	head := make([]byte, 0, 64)
	if name != "" {
		head = append(append(append(head, "event: "...), name...), '\n')
	}
	if id != 0 {
		head = append(strconv.AppendInt(append(head, "id: "...), id, 10), '\n')
	}
	_ = w.write(append(head, dataField...)) // the next write reports a failure
	for piece := range data {
		if w.write(continueLines(piece)) != nil {
			break
		}
	}
	return w.write([]byte(eventEnd))
}

// Append adds an event with no name or id to b, for a stream that isn't an HTTP response.
func Append(b, data []byte) []byte {
	b = append(b, dataField...)
	b = append(b, continueLines(data)...)
	return append(b, eventEnd...)
}

func continueLines(data []byte) []byte {
	if bytes.IndexByte(data, '\n') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\n"), []byte("\n"+dataField))
}

// Keepalive sends a comment at once.
func (w *Writer) Keepalive() error {
	_ = w.write([]byte(": keepalive\n\n")) // Flush reports a failure
	return w.Flush()
}

// Write buffers bytes as they are until Flush.
func (w *Writer) Write(p []byte) (int, error) {
	if err := w.write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *Writer) write(parts ...[]byte) error {
	w.setDeadline(time.Now().Add(writeTimeout))
	for _, part := range parts {
		if w.err == nil {
			_, w.err = w.response.Write(part)
		}
	}
	return w.err
}

// Flush sends what is buffered.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.setDeadline(time.Now().Add(writeTimeout))
		w.err = w.control.Flush()
		w.setDeadline(time.Time{})
	}
	return w.err
}

func (w *Writer) setDeadline(deadline time.Time) {
	_ = w.control.SetWriteDeadline(deadline) // a writer without deadlines can still stream
}
