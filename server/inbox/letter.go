package inbox

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"htmlclay/server/lazy"
	"htmlclay/wire"
	"htmlclay/wire/handler"
	"htmlclay/wire/hub"
)

const unreadStatus = "Waiting for the agent to pick this up"

// plainID is safe as a word of a shell command, where an agent will put it.
var plainID = lazy.Regexp(`^\w[\w.:-]*$`)

// letter is an open request.
type letter struct {
	// frame has the id by which the agent knows it.
	frame wire.Frame
	taken bool
	// reader is the client that has taken it.
	reader  string
	replies chan delivery
	ended   chan struct{}
}

type delivery struct {
	Reply
	result chan error
}

// hold keeps a request open until the agent ends it.
func (in *Inbox) hold(ctx context.Context, r *handler.Request) error {
	defer r.KeepAlive()()
	r.Status(unreadStatus)
	l := in.add(r.Frame)
	defer in.remove(l)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(patience):
			return errors.New("the agent did not answer within 30 minutes")
		case reply := <-l.replies:
			err := r.Say(reply.Answer)
			reply.result <- err
			switch {
			case err != nil:
				return err
			case reply.Error != "":
				return errors.New(reply.Error)
			case reply.Unread:
				r.Status(unreadStatus)
			case reply.Status != "":
				r.Status(reply.Status)
			default:
				return nil
			}
		}
	}
}

func (l *letter) deliver(reply Reply) error {
	d := delivery{Reply: reply, result: make(chan error, 1)}
	select {
	case l.replies <- d:
		return <-d.result
	case <-l.ended:
		return ErrEnded
	}
}

func (in *Inbox) add(frame wire.Frame) *letter {
	defer in.changed.Raise()
	in.mu.Lock()
	defer in.mu.Unlock()
	inUse := slices.ContainsFunc(in.letters, func(l *letter) bool { return l.frame.ID == frame.ID })
	if inUse || !plainID().MatchString(frame.ID) {
		frame.ID = uuid.NewString()
	}
	l := &letter{frame: frame, replies: make(chan delivery), ended: make(chan struct{})}
	in.letters = append(in.letters, l)
	return l
}

func (in *Inbox) remove(l *letter) {
	close(l.ended)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.letters = slices.DeleteFunc(in.letters, func(other *letter) bool { return other == l })
}

// take gives the oldest unread request at or below a path, or nil.
func (in *Inbox) take(path, client string) *letter {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, l := range in.letters {
		below, err := filepath.Rel(path, l.frame.File)
		if !l.taken && (path == hub.Everywhere || err == nil && filepath.IsLocal(below)) {
			l.taken, l.reader = true, client
			return l
		}
	}
	return nil
}

func (in *Inbox) takenBy(client string) []*letter {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(in.letters), func(l *letter) bool { return !l.taken || l.reader != client })
}

// find gives the request with this id, or with an id that starts so, or nil. The lock must be held.
func (in *Inbox) find(id string) (found *letter) {
	for _, l := range in.letters {
		if l.frame.ID == id {
			return l
		}
		if found == nil && l.taken && len(id) >= shortID && strings.HasPrefix(l.frame.ID, id) {
			found = l
		}
	}
	return found
}
