package htmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"

	"htmlclay/wire/sse"
)

// MaxMessage is the most bytes in one line, and in the joined data lines of
// one SSE message. A region's whole default allowance of text fits, however it
// is escaped.
const MaxMessage = sse.MaxData

// ErrTooLong is wrapped by the error for a message over [MaxMessage].
var ErrTooLong = errors.New("longer than the limit of 8 MiB: send the text in smaller chunks")

// MessageError is a message that could not be read as an event.
type MessageError struct {
	Number int   // counted from 1, without SSE comments and events of other names
	Err    error // wraps ErrSyntax, ErrInvalid or ErrTooLong
}

func (e *MessageError) Error() string {
	return fmt.Sprintf("wire message %d is %v", e.Number, e.Err)
}

func (e *MessageError) Unwrap() error { return e.Err }

// Read yields each event of r as soon as it has arrived, checking its shape
// but not the order. It ends at the first error: r's own, or a [*MessageError].
// With [Auto], the first line that is not blank decides the format.
//
// Where a producer has split a UTF-16 surrogate pair between two chunks of a
// region, the whole character is in the second.
func Read(r io.Reader, format Format) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		messages := messageReader{stream: sse.NewReader(r), format: format}
		var (
			p     parser
			pairs splitPairs
			event Event
		)
		for number := 1; ; number++ {
			message, err := messages.next()
			switch {
			case err == nil:
				event, err = p.parse(message)
			case errors.Is(err, io.EOF):
				return
			case !errors.Is(err, ErrTooLong):
				yield(Event{}, err)
				return
			}
			if err != nil {
				yield(Event{}, &MessageError{Number: number, Err: err})
				return
			}
			if event.Type == TypeStream {
				pairs.mend(&event, p.members.Chunk)
			}
			if !yield(event, nil) {
				return
			}
		}
	}
}

// ReadResponse is [Read] for an HTTP response, whose status must be 2xx. With
// [Auto], an event-stream content type means SSE and any other JSONL. The body
// is closed when the loop ends, and at once when ctx is done, whose cause is
// then the error.
func ReadResponse(ctx context.Context, response *http.Response, format Format) iter.Seq2[Event, error] {
	if format == Auto {
		format = JSONL
		if strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), sse.ContentType) {
			format = SSE
		}
	}
	return func(yield func(Event, error) bool) {
		if body := response.Body; body != nil {
			hangUp := func() { _ = body.Close() }
			defer hangUp()
			defer context.AfterFunc(ctx, hangUp)()
		}
		if err := checkResponse(response); err != nil {
			yield(Event{}, err)
			return
		}
		for event, err := range Read(response.Body, format) {
			if ctx.Err() != nil {
				break
			}
			if !yield(event, err) || err != nil {
				return
			}
		}
		if ctx.Err() != nil {
			yield(Event{}, context.Cause(ctx))
		}
	}
}

func checkResponse(response *http.Response) error {
	switch code := response.StatusCode; {
	case code < 200 || code > 299:
		_, reason, _ := strings.Cut(response.Status, " ")
		return errors.New(strings.TrimSpace(fmt.Sprintf("HTTP %d %s", code, reason)))
	case response.Body == nil || code == http.StatusNoContent || code == http.StatusResetContent:
		return fmt.Errorf("HTTP %d response has no body", code)
	}
	return nil
}
