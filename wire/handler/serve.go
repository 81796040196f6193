// Package handler answers a file's requests, with a Go function or by running a command.
package handler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/client"
	"htmlclay/wire/plain"
)

const (
	maxRunning = 8
	// stopTimeout is how long a stopping server waits for its requests to end and be reported.
	stopTimeout = wire.CancelGrace + 3*time.Second
)

// Func answers one request. It should return soon after ctx ends, which means that the request was
// cancelled or has timed out. A nil error makes the request done. Up to eight calls run at once.
type Func func(ctx context.Context, r *Request) error

// Server holds a file's handler slot.
type Server struct {
	Client *client.Client
	Handle Func
	// Command is what HTML Clay shows for this handler. The default is the program's name.
	Command string
	// Structured makes this a wire.ModeJSONL handler. It also gets helper requests and
	// wire/describe, its errors carry codes, and it has a budget of time in place of the silence limit.
	Structured bool
	// Log gets a line for each connection and each outcome. The default is os.Stderr.
	Log io.Writer
}

// Serve answers the requests of a file that is open in HTML Clay, as Server.Run does.
func Serve(ctx context.Context, file string, handle Func) error {
	c, err := client.New(file, client.Options{})
	if err != nil {
		return err
	}
	defer c.Close()
	return Server{Client: c, Handle: handle}.Run(ctx)
}

// Run attaches, and fails only if that does. From then on it reconnects by itself. When ctx ends
// or the host dismisses the handler, it cancels the running requests, reports them and returns nil.
func (s Server) Run(ctx context.Context) error {
	log := &logger{to: cmp.Or[io.Writer](s.Log, os.Stderr)}
	role := client.Role{Handler: true, Mode: wire.ModeRaw, Command: cmp.Or(s.Command, filepath.Base(os.Args[0]))}
	if s.Structured {
		role.Mode = wire.ModeJSONL
	}
	// The stream outlives ctx, or the host would fail the requests while they are still stopping.
	streamCtx, endStream := context.WithCancel(context.WithoutCancel(ctx))
	defer endStream()
	keepStream := context.AfterFunc(ctx, endStream)
	stream, err := s.Client.Subscribe(streamCtx, role, func(format string, args ...any) { log.printf("wire", format, args...) })
	keepStream()
	if err != nil {
		return err
	}
	defer stream.Close()

	ctx, stop := context.WithCancel(ctx)
	d := &dispatcher{Server: s, log: log, outbox: client.NewOutbox(stream), running: map[string]context.CancelCauseFunc{}}
	go func() {
		defer stop()
		d.read(stream)
	}()
	<-ctx.Done()
	d.stop()
	return nil
}

// dispatcher starts and cancels requests as frames come.
type dispatcher struct {
	Server
	log    *logger
	outbox *client.Outbox
	jobs   sync.WaitGroup
	// dismissed means that the host has cancelled the requests itself, and needn't be told.
	dismissed atomic.Bool

	mu       sync.Mutex
	running  map[string]context.CancelCauseFunc
	stopping bool
}

func (d *dispatcher) read(stream *client.Stream) {
	for {
		message, err := stream.Next()
		if dismissed, ok := errors.AsType[*client.DismissedError](err); ok {
			d.dismissed.Store(true)
			d.log.printf("wire", "%s; stopping", dismissed.Reason)
		}
		if err != nil {
			return
		}
		d.dispatch(message.Frame)
	}
}

func (d *dispatcher) dispatch(frame wire.Frame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	cancel, running := d.running[frame.ID]
	asks := frame.Type == wire.TypeRequest || frame.Type == wire.TypeDescribe && d.Structured
	switch {
	case running && (frame.Type == wire.TypeCancel || frame.Terminal()):
		cancel(errCancelled) // work for a request that has ended must not go on unseen
	case !asks || d.stopping: // the host fails a request that its handler leaves open
	case running:
		d.log.printf(frame.ID, "already running; ignoring the repeat")
	case len(d.running) >= maxRunning:
		text := fmt.Sprintf("this handler is already running %d requests", maxRunning)
		thread := d.outbox.Open(frame.ID)
		d.jobs.Go(func() { d.report(frame.ID, thread.End(wire.Frame{Type: wire.TypeError, Text: text}), "refused: "+text) })
	default:
		ctx, cancel := context.WithCancelCause(context.Background())
		d.running[frame.ID] = cancel
		d.jobs.Go(func() {
			defer cancel(nil)
			d.answer(ctx, cancel, frame)
		})
	}
}

func (d *dispatcher) answer(ctx context.Context, cancel context.CancelCauseFunc, frame wire.Frame) {
	frame.File = d.Client.File()
	r := newRequest(ctx, cancel, frame, d.outbox.Open(frame.ID), d.log, d.Structured)
	terminal := r.conclude(d.call(ctx, r))

	// Whoever sees the terminal frame may at once send another request, even with this id.
	d.mu.Lock()
	delete(d.running, frame.ID)
	d.mu.Unlock()

	err := r.thread.End(terminal)
	if errors.Is(err, wire.ErrTooLarge) {
		terminal = r.errorFrame(hostError(wire.CodeResultTooLarge, "the result is larger than 1 MiB").withLimit("frame", wire.MaxFrame))
		err = r.thread.End(terminal)
	}
	switch {
	case terminal.Type == wire.TypeDone:
		d.report(frame.ID, err, "done")
	case terminal.Cancelled():
		d.report(frame.ID, err, wire.TextCancelled)
	default:
		d.report(frame.ID, err, "error: "+terminal.Text)
	}
}

// call runs the Func. A panic in it fails its request alone.
func (d *dispatcher) call(ctx context.Context, r *Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			for line := range strings.Lines(string(debug.Stack())) {
				d.log.printf(r.ID, "%s", strings.TrimSpace(line))
			}
			err = hostError(wire.CodeCrashed, "the handler panicked: %v", cause)
		}
	}()
	return d.Handle(ctx, r)
}

// report says how a request ended, once its terminal frame has gone out or can't.
func (d *dispatcher) report(id string, postErr error, outcome string) {
	if postErr != nil && !d.dismissed.Load() {
		outcome = fmt.Sprintf("could not report the outcome (%s): %v", outcome, postErr)
	}
	d.log.printf(id, "%s", outcome)
}

func (d *dispatcher) stop() {
	d.mu.Lock()
	d.stopping = true
	for _, cancel := range d.running {
		cancel(errCancelled)
	}
	d.mu.Unlock()
	d.outbox.Hurry()

	stopped := make(chan struct{})
	go func() {
		d.jobs.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
	}
}

// logger writes whole lines of plain text, from any goroutine.
type logger struct {
	mu sync.Mutex
	to io.Writer
}

// printf starts the line with the first eight characters of id.
func (l *logger) printf(id, format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.to, "[%.8s] %s\n", plain.Line(id), plain.Line(fmt.Sprintf(format, args...)))
}
