// Package inbox holds requests for an agent that is already running, and that fetches them one at a time.
package inbox

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/handler"
	"htmlclay/wire/hub"
	"htmlclay/wire/wake"
)

const (
	// patience is how long a request may wait to be fetched, and then for each word about it.
	patience = 30 * time.Minute
	// absence is how long an agent with no request may stay away before it counts as gone.
	absence = 10 * time.Minute
	// shortID is how much of an id `htmlclay status` prints.
	shortID = 8
)

// The failures that a caller may have to tell apart.
var (
	ErrDetached = errors.New("you were detached, the file was closed, or htmlclay is quitting; stop waiting for requests")
	ErrEnded    = errors.New("no request with that id is open: it was cancelled, or has ended; stop working on it")
)

// Inbox is safe for concurrent use.
type Inbox struct {
	hub     *hub.Hub
	serving sync.WaitGroup
	changed wake.Signal

	mu      sync.Mutex
	posts   map[string]*post
	letters []*letter
}

// post stands in for an agent at one path, also between its calls.
type post struct {
	responder *hub.Responder
	// clients are the agents that have waited here, and have not left, with their commands.
	clients map[string]string
	// waiting counts the calls that wait here, and open the requests that came in here.
	waiting, open int
	expiry        *time.Timer
	gone          chan struct{}
}

// Agent is who waits.
type Agent struct {
	// Command is what the person is shown as attached.
	Command string `json:"command"`
	// Client tells apart the agents that will say when they leave.
	Client string `json:"client,omitempty"`
}

// Reply is an agent's word about a request. Unless it is a Status or Unread, it ends the request.
type Reply struct {
	ID string `json:"id"`
	// Answer is Markdown.
	Answer string `json:"answer,omitempty"`
	Status string `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
	// Unread puts back a request that never reached the agent.
	Unread bool `json:"unread,omitempty"`
}

// New makes an inbox whose requests come from the hub.
func New(h *hub.Hub) *Inbox { return &Inbox{hub: h, posts: map[string]*post{}} }

// Next waits for the oldest request about a file, or about any file below a folder. From the first call on,
// requests for that path are kept for the next.
func (in *Inbox) Next(ctx context.Context, path string, agent Agent) (wire.Frame, error) {
	p, err := in.attend(path, agent)
	if err != nil {
		return wire.Frame{}, err
	}
	defer in.count(p, &p.waiting, -1)
	for {
		changed := in.changed.Next()
		for l := in.take(path, agent.Client); l != nil; l = in.take(path, agent.Client) {
			if l.deliver(Reply{Status: "Working"}) == nil {
				return l.frame, nil
			}
		}
		select {
		case <-changed:
		case <-p.gone:
			return wire.Frame{}, ErrDetached
		case <-ctx.Done():
			return wire.Frame{}, ctx.Err()
		}
	}
}

// Reply passes an agent's word on to the page.
func (in *Inbox) Reply(reply Reply) error {
	in.mu.Lock()
	l := in.find(reply.ID)
	if l != nil && reply.Unread {
		l.taken = false
	}
	in.mu.Unlock()
	if l == nil {
		return ErrEnded
	}
	defer in.changed.Raise()
	return l.deliver(reply)
}

// Leave says that a client has gone. The requests that it took fail, and where it was the only agent, so do the unread.
func (in *Inbox) Leave(client string) {
	for _, l := range in.takenBy(client) {
		_ = l.deliver(Reply{Error: "the agent went away before it finished"}) // it may just have ended
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, p := range in.posts {
		delete(p.clients, client)
		if len(p.clients) == 0 {
			p.responder.Close()
		} else {
			p.name()
		}
	}
}

// name shows all of a post's agents, since any of them may take a request.
func (p *post) name() {
	p.responder.Rename(strings.Join(slices.Compact(slices.Sorted(maps.Values(p.clients))), " or "))
}

// Wait returns when all requests have ended. Call it after the hub has closed.
func (in *Inbox) Wait() { in.serving.Wait() }

// attend gives the path's post, and counts the caller as waiting there.
func (in *Inbox) attend(path string, agent Agent) (*post, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	p := in.posts[path]
	if p == nil || !p.responder.Present() {
		responder, err := in.hub.Attach(hub.Handler{Path: path, Command: agent.Command, Mode: wire.ModeRaw})
		if err != nil {
			return nil, err
		}
		p = &post{responder: responder, clients: map[string]string{}, gone: make(chan struct{})}
		p.expiry = time.AfterFunc(absence, responder.Close)
		in.posts[path] = p
		in.serving.Go(func() { in.serve(path, p) })
	}
	p.waiting++
	p.clients[agent.Client] = agent.Command
	p.name()
	p.expiry.Stop()
	return p, nil
}

func (in *Inbox) serve(path string, p *post) {
	handler.ServeLocal(context.Background(), p.responder, func(ctx context.Context, r *handler.Request) error {
		in.count(p, &p.open, 1)
		defer in.count(p, &p.open, -1)
		return in.hold(ctx, r)
	})
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.posts[path] == p {
		delete(in.posts, path)
	}
	p.expiry.Stop()
	close(p.gone)
}

// count changes one of a post's counters. A post that nothing uses expires.
func (in *Inbox) count(p *post, counter *int, by int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	*counter += by
	p.expiry.Stop()
	if p.waiting+p.open == 0 && p.responder.Present() {
		p.expiry.Reset(absence)
	}
}
