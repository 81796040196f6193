package handler

import (
	"context"
	"io"

	"htmlclay/wire"
	"htmlclay/wire/hub"
)

// maxLocal is higher than maxRunning, since a Func in the host may keep requests waiting for their turn.
const maxLocal = 64

// ServeLocal answers a responder's requests inside the host's own process. When ctx ends or the responder
// is dismissed, it cancels the running requests, reports them and closes the responder.
func ServeLocal(ctx context.Context, responder *hub.Responder, handle Func) {
	defer responder.Close()
	d := &dispatcher{handle: handle, limit: maxLocal, log: &logger{to: io.Discard}}
	d.open = func(request wire.Frame) thread { return localThread{responder, request.File, request.ID} }
	for {
		deliveries, err := responder.Next(ctx)
		if err != nil {
			break
		}
		for _, delivery := range deliveries {
			d.dispatch(delivery.Frame)
		}
	}
	d.cancelAll()
	d.wait()
}

type localThread struct {
	responder *hub.Responder
	file, id  string
}

func (t localThread) Post(_ context.Context, frame wire.Frame) error { return t.End(frame) }

func (t localThread) End(frame wire.Frame) error {
	frame.File, frame.ID = t.file, t.id
	return t.responder.Post(frame)
}
