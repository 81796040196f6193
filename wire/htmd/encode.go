package htmd

import (
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"time"

	"htmlclay/wire/sse"
)

// Format is how events are framed in a byte stream.
type Format string

// The formats. Auto detects the format when reading, and is SSE when writing.
const (
	Auto  Format = ""
	SSE   Format = "sse"
	JSONL Format = "jsonl"
)

// ParseFormat accepts "sse", "jsonl", and "" or "auto".
func ParseFormat(name string) (Format, error) {
	switch format := Format(name); format {
	case Auto, SSE, JSONL:
		return format, nil
	case "auto":
		return Auto, nil
	}
	return Auto, fmt.Errorf("unknown format %q: use sse or jsonl", name)
}

// SetHeaders sets the response headers of a stream in this format.
func (f Format) SetHeaders(header http.Header) {
	mediaType := sse.ContentType
	if f == JSONL {
		mediaType = "application/x-ndjson"
	}
	header.Set("Content-Type", mediaType+"; charset=utf-8")
	header.Set("Cache-Control", "no-cache")
}

// Encoder writes events to a byte stream.
type Encoder struct {
	w            io.Writer
	format       Format
	json, framed []byte
}

// NewEncoder returns an Encoder that makes one call of w.Write for each event.
func NewEncoder(w io.Writer, format Format) *Encoder {
	return &Encoder{w: w, format: format}
}

// Encode validates and writes one event.
func (e *Encoder) Encode(event Event) error {
	if err := event.Validate(); err != nil {
		return err
	}
	e.json = event.AppendJSON(e.json[:0])
	if e.format == JSONL {
		e.framed = append(append(e.framed[:0], e.json...), '\n')
	} else {
		e.framed = sse.Append(e.framed[:0], e.json)
	}
	_, err := e.w.Write(e.framed)
	return err
}

// Write encodes events until they end, they or w fail, or ctx is done. It
// pulls an event only after writing the last, so a slow w slows the source.
// A source that can block should watch ctx too.
func Write(ctx context.Context, w io.Writer, format Format, events iter.Seq2[Event, error]) error {
	encoder := NewEncoder(w, format)
	for event, err := range events {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err == nil {
			err = encoder.Encode(event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Serve answers an HTTP request with events, as [Write] does with the
// request's context, and flushes each one. A client that leaves stops the
// source. After an error the response is broken off, so that the client cannot
// take it for a whole one.
func Serve(w http.ResponseWriter, r *http.Request, format Format, events iter.Seq2[Event, error]) error {
	format.SetHeaders(w.Header())
	response := http.NewResponseController(w)
	if err := response.Flush(); err != nil {
		return err
	}
	err := Write(r.Context(), flushingWriter{w, response}, format, events)
	if err != nil {
		// With its deadline past, the server cannot write the end of the body.
		_ = response.SetWriteDeadline(time.Unix(1, 0))
	}
	return err
}

type flushingWriter struct {
	w        io.Writer
	response *http.ResponseController
}

func (f flushingWriter) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err != nil {
		return n, err
	}
	return n, f.response.Flush()
}
