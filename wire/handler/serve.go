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

// Server holds the handler slot of a file or a folder.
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
// It follows a file or folder that is moved.
func (s Server) Run(ctx context.Context) error {
	for {
		movedTo, err := s.stay(ctx)
		if movedTo == "" || ctx.Err() != nil {
			return err
		}
		s.Client = s.Client.At(movedTo)
	}
}

// stay is Run at one path.
func (s Server) stay(ctx context.Context) (movedTo string, err error) {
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
		return "", err
	}
	defer stream.Close()

	ctx, stop := context.WithCancel(ctx)
	outbox := client.NewOutbox(stream)
	d := &dispatcher{handle: s.Handle, structured: s.Structured, limit: maxRunning, log: log}
	d.open = func(request wire.Frame) thread { return outbox.OpenFor(request.File, request.ID) }
	var moved atomic.Pointer[string]
	moved.Store(new(""))
	go func() {
		defer stop()
		moved.Store(new(d.read(stream, s.Client.File())))
	}()
	<-ctx.Done()
	d.cancelAll()
	outbox.Hurry()
	d.wait()
	return *moved.Load(), nil
}

// dispatcher starts and cancels requests as frames come.
type dispatcher struct {
	handle     Func
	structured bool
	// limit is how many requests may run at once.
	limit int
	open  func(request wire.Frame) thread
	log   *logger
	jobs  sync.WaitGroup
	// dismissed means that the host has cancelled the requests itself, and needn't be told.
	dismissed atomic.Bool

	mu       sync.Mutex
	running  map[requestKey]context.CancelCauseFunc
	stopping bool
}

// requestKey names a request. Two files may use the same id.
type requestKey struct{ file, id string }

func (d *dispatcher) read(stream *client.Stream, path string) (movedTo string) {
	for {
		message, err := stream.Next()
		if dismissed, ok := errors.AsType[*client.DismissedError](err); ok {
			d.dismissed.Store(true)
			if dismissed.MovedTo != "" {
				d.log.printf("wire", "%s; following", dismissed.Reason)
				return dismissed.MovedTo
			}
			d.log.printf("wire", "%s; stopping", dismissed.Reason)
		}
		if err != nil {
			return ""
		}
		// Another host may spell the file's path differently.
		if !strings.HasPrefix(message.File, path+string(filepath.Separator)) {
			message.File = path
		}
		d.dispatch(message.Frame)
	}
}

func (d *dispatcher) dispatch(frame wire.Frame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := requestKey{frame.File, frame.ID}
	cancel, running := d.running[key]
	asks := frame.Type == wire.TypeRequest || frame.Type == wire.TypeDescribe && d.structured
	switch {
	case running && (frame.Type == wire.TypeCancel || frame.Terminal()):
		cancel(errCancelled) // work for a request that has ended must not go on unseen
	case !asks || d.stopping: // the host fails a request that its handler leaves open
	case running:
		d.log.printf(frame.ID, "already running; ignoring the repeat")
	case len(d.running) >= d.limit:
		text := fmt.Sprintf("this handler is already running %d requests", d.limit)
		thread := d.open(frame)
		d.jobs.Go(func() { d.report(frame.ID, thread.End(wire.Frame{Type: wire.TypeError, Text: text}), "refused: "+text) })
	default:
		ctx, cancel := context.WithCancelCause(context.Background())
		if d.running == nil {
			d.running = map[requestKey]context.CancelCauseFunc{}
		}
		d.running[key] = cancel
		d.jobs.Go(func() {
			defer cancel(nil)
			d.answer(ctx, cancel, frame)
		})
	}
}

func (d *dispatcher) answer(ctx context.Context, cancel context.CancelCauseFunc, frame wire.Frame) {
	r := newRequest(ctx, cancel, frame, d.open(frame), d.log, d.structured)
	terminal := r.conclude(d.call(ctx, r))

	// Whoever sees the terminal frame may at once send another request, even with this id.
	d.mu.Lock()
	delete(d.running, requestKey{frame.File, frame.ID})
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
	return d.handle(ctx, r)
}

// report says how a request ended, once its terminal frame has gone out or can't.
func (d *dispatcher) report(id string, postErr error, outcome string) {
	if postErr != nil && !d.dismissed.Load() {
		outcome = fmt.Sprintf("could not report the outcome (%s): %v", outcome, postErr)
	}
	d.log.printf(id, "%s", outcome)
}

// cancelAll also keeps new requests from starting.
func (d *dispatcher) cancelAll() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopping = true
	for _, cancel := range d.running {
		cancel(errCancelled)
	}
}

// wait gives the cancelled requests their time to end.
func (d *dispatcher) wait() {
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
