package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/wire/handler"
)

const (
	idleLimit  = 10 * time.Minute
	startLimit = 2 * time.Minute
	// silenceLimit is how long an agent may show no sign of life, or wait for the person's answer.
	silenceLimit = 30 * time.Minute
	// interruptGrace is how long an agent has to stop by itself. With stopGrace it is under wire.CancelGrace.
	interruptGrace = 3 * time.Second
)

var errSilent = errors.New("nothing happened for 30 minutes")

// session is an agent that is ready for prompts, in one of the protocols.
type session interface {
	// prompt returns when the agent has finished with the text, or is gone.
	prompt(text string) error
	// interrupt asks the agent to end the running prompt.
	interrupt()
}

// conversation is one page's talk with its folder's agent. It outlives the agent's process.
type conversation struct {
	agents *Agents
	folder *folder
	rights *rights
	// ctx ends the agent's process.
	ctx context.Context
	end context.CancelFunc
	// turns has room for the one request that the agent works on. The others wait in order.
	turns   chan struct{}
	current atomic.Pointer[turn]

	// The lock of Agents guards these.
	users    int
	lastUsed time.Time
	dropped  bool
	idle     *time.Timer

	mu  sync.Mutex
	run *run
}

// run is one life of the agent's process.
type run struct {
	// ready closes when session or err is set, and gone when the process has ended.
	ready, gone chan struct{}
	stop        context.CancelFunc
	launch      *launch
	session     session
	err         error
	// briefed is set once the agent has had its first prompt.
	briefed bool
}

func newConversation(a *Agents, f *folder, page Page) *conversation {
	c := &conversation{agents: a, folder: f, rights: newRights(a.Sites.Dirs, page), turns: make(chan struct{}, 1)}
	c.ctx, c.end = context.WithCancel(context.Background())
	c.idle = time.AfterFunc(idleLimit, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if c.users == 0 {
			a.drop(c)
		}
	})
	// Held until the conversation ends, so that Stop can't miss a process that is about to start.
	a.running.Go(func() { <-c.ctx.Done() })
	return c
}

func (c *conversation) release() {
	c.agents.mu.Lock()
	defer c.agents.mu.Unlock()
	c.users--
	c.lastUsed = time.Now()
	c.idle.Reset(idleLimit)
	if c.dropped {
		c.agents.drop(c)
	}
}

// warm gives the agent's process, and starts one if the last has failed or ended.
func (c *conversation) warm() *run {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.run != nil && !isClosed(c.run.gone) {
		return c.run
	}
	ctx, stop := context.WithCancel(c.ctx)
	r := &run{ready: make(chan struct{}), gone: make(chan struct{}), stop: stop}
	r.launch = &launch{ctx: ctx, stop: stop, conversation: c, kind: c.folder.kind}
	c.run = r
	c.agents.running.Go(func() {
		defer close(r.gone)
		defer r.launch.close()
		tooSlow := time.AfterFunc(startLimit, stop)
		r.session, r.err = r.launch.open()
		if !tooSlow.Stop() {
			r.err = errors.New("it was not ready after two minutes")
		}
		close(r.ready)
		if r.err == nil {
			<-ctx.Done()
		}
	})
	return r
}

// halt returns when the process is gone.
func (r *run) halt() {
	r.stop()
	<-r.gone
}

func (c *conversation) answer(ctx context.Context, request *handler.Request) error {
	title := c.folder.kind.title
	select {
	case c.turns <- struct{}{}:
	default:
		request.Status("Waiting for " + title + " to finish the request before this one")
		select {
		case c.turns <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() { <-c.turns }()

	r := c.warm()
	if !isClosed(r.ready) {
		request.Status("Starting " + title)
	}
	select {
	case <-r.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	err := r.err
	if err == nil {
		err = c.converse(ctx, r, request)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	// A new process gets to see a sign-in or a setting that the person has mended meanwhile.
	r.halt()
	return r.launch.explain(err)
}

func (c *conversation) converse(ctx context.Context, r *run, request *handler.Request) error {
	ctx, cancel := context.WithCancelCause(ctx)
	t := &turn{ctx: ctx, cancel: cancel, conversation: c, request: request}
	t.silence = time.AfterFunc(silenceLimit, func() { cancel(errSilent) })
	c.current.Store(t)
	defer t.end()

	text := promptFor(request.Frame, c.rights, !r.briefed)
	r.briefed = true
	t.step("Thinking")
	var outcome error
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		outcome = r.session.prompt(text)
	}()
	select {
	case <-finished:
		return outcome
	case <-ctx.Done():
	}
	go r.session.interrupt()
	select {
	case <-finished:
	case <-time.After(interruptGrace):
		r.halt()
	}
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return fmt.Errorf("it was stopped: %w", cause)
	}
	return ctx.Err()
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
