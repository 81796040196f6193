package handler

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/plain"
)

// How long a structured handler may run, whatever it prints, and how long any other may be silent. Tests shorten them.
var (
	requestBudget  = 300 * time.Second
	describeBudget = 5 * time.Second
	silenceLimit   = wire.SilenceLimit
)

// thread takes the frames of one request to its host.
type thread interface {
	Post(context.Context, wire.Frame) error
	// End posts the terminal frame.
	End(wire.Frame) error
}

// Request is one request, and the way to answer it. Its methods are safe for concurrent use until the Func returns.
type Request struct {
	wire.Frame
	// Result, if the Func sets it, is the payload of the done frame.
	Result json.RawMessage

	ctx        context.Context
	thread     thread
	log        *logger
	structured bool
	clock      *time.Timer

	mu         sync.Mutex // guards the answer
	composer   answer.Composer
	transcript *answer.Transcript
	replied    bool
	// latest is the last status line.
	latest atomic.Pointer[wire.Frame]
}

// newRequest acknowledges the request and starts its clock.
func newRequest(ctx context.Context, cancel context.CancelCauseFunc, frame wire.Frame, thread thread, log *logger, structured bool) *Request {
	r := &Request{Frame: frame, ctx: ctx, thread: thread, log: log, structured: structured}
	ack := wire.Frame{Type: wire.TypeAck}
	limit, timeout := silenceLimit, hostError(wire.CodeTimeout, "the handler printed nothing for two minutes")
	if structured {
		if limit = requestBudget; frame.Type == wire.TypeDescribe {
			limit = describeBudget
		}
		timeout = hostError(wire.CodeTimeout, "the handler ran for longer than its %.0f seconds", limit.Seconds())
		ack.Payload = wire.JSON(wire.Budget{Mode: wire.ModeJSONL, Milliseconds: limit.Milliseconds()})
	}
	r.clock = time.AfterFunc(limit, func() { cancel(timeout) })
	_ = r.post(ack) // it fails only if the request is already cancelled
	return r
}

// Status tells the page what the handler is doing. Like every word, it restarts the two minutes that a handler may be silent.
func (r *Request) Status(text string) { r.StatusWith(text, nil) }

// StatusWith is Status with a payload, which must be JSON.
func (r *Request) StatusWith(text string, payload json.RawMessage) {
	line := wire.Frame{Type: wire.TypeStatus, Text: wire.Cut(plain.Text(text), wire.MaxText), Payload: payload}
	r.latest.Store(&line)
	_ = r.post(line) // it fails only if the request is cancelled, which the Func learns from its context
}

// KeepAlive repeats the last status line from time to time, so that long work doesn't count as silence.
// The Func must call stop before it returns, and should have a time limit of its own.
func (r *Request) KeepAlive() (stop func()) {
	ctx, cancel := context.WithCancel(r.ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for beat := time.Tick(silenceLimit / 4); ; {
			select {
			case <-beat:
				_ = r.post(*cmp.Or(r.latest.Load(), &wire.Frame{Type: wire.TypeStatus}))
			case <-ctx.Done():
				return
			}
		}
	})
	return func() {
		cancel()
		beating.Wait()
	}
}

func (r *Request) post(frame wire.Frame) error {
	if !r.structured {
		r.clock.Reset(silenceLimit)
	}
	return r.thread.Post(r.ctx, frame)
}

// conclude completes the answer, and gives the terminal frame for what the Func returned.
func (r *Request) conclude(err error) wire.Frame {
	defer r.clock.Stop()
	err = cmp.Or(context.Cause(r.ctx), err)
	if err == nil && r.Result != nil && !json.Valid(r.Result) {
		err = hostError(wire.CodeBadOutput, "the handler's result is not JSON")
	}
	if err = cmp.Or(err, r.endAnswer(err)); err != nil {
		return r.errorFrame(err)
	}
	return wire.Frame{Type: wire.TypeDone, Payload: r.Result}
}

func (r *Request) errorFrame(err error) wire.Frame {
	frame := wire.Frame{Type: wire.TypeError, Text: wire.Cut(err.Error(), wire.MaxText)}
	if coded, ok := errors.AsType[*Error](err); ok && r.structured {
		frame.Payload = wire.JSON(coded.Cause)
	}
	return frame
}
