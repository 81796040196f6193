package handler

import (
	"cmp"
	"errors"
	"io"

	"htmlclay/wire/handler/process"
	"htmlclay/wire/htmd"
)

func readText(r *Request, stdout *process.Output) (verdict, err error) {
	for chunk, err := range htmd.Chunks(stdout) {
		if err = cmp.Or(err, r.Say(chunk)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// readEvents takes a fatal error event for the request's failure.
func readEvents(r *Request, stdout *process.Output) (verdict, err error) {
	batch := &eventBatch{request: r, source: stdout}
	for event, err := range htmd.Read(batch, htmd.Auto) {
		if err != nil {
			return nil, cmp.Or(batch.flush(), err)
		}
		if event.Type == htmd.TypeError && !event.Recoverable && verdict == nil {
			verdict = errors.New(cmp.Or(event.Message, "the answer ended with an error"))
		}
		batch.events = append(batch.events, event)
	}
	return verdict, batch.flush()
}

// eventBatch sends the events that have been parsed whenever the parser is about to wait for more.
type eventBatch struct {
	request *Request
	source  io.Reader
	events  []htmd.Event
}

func (b *eventBatch) Read(p []byte) (int, error) {
	if err := b.flush(); err != nil {
		return 0, err
	}
	return b.source.Read(p)
}

func (b *eventBatch) flush() error {
	events := b.events
	b.events = b.events[:0]
	return b.request.Emit(events...)
}
