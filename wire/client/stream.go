package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/sse"
	"htmlclay/wire/wake"
)

const (
	// idleTimeout is three missed keepalives, and a little.
	idleTimeout  = 90 * time.Second
	firstPause   = 250 * time.Millisecond
	longestPause = 5 * time.Second
	leaveTimeout = time.Second
)

// Role says how to subscribe. The zero value observes.
type Role struct {
	// Handler takes the file's one handler slot.
	Handler bool
	// Mode is wire.ModeRaw or wire.ModeJSONL, and Command is what the host shows for the handler.
	Mode, Command string
}

func (r Role) name() string {
	if r.Handler {
		return "handler"
	}
	return "observer"
}

// Message is a frame, and its JSON as it came.
type Message struct {
	wire.Frame
	JSON []byte
}

// link is one connection's destination for frames. The session is empty if the host has none.
type link struct{ origin, session string }

// Stream is a subscription that reconnects by itself.
type Stream struct {
	client *Client
	role   Role
	ctx    context.Context
	stop   context.CancelFunc
	logf   func(format string, args ...any)

	// These belong to the caller of Next.
	events *sse.Reader
	lastID string
	place  string

	// attached is raised each time that the link is new.
	attached wake.Signal
	mu       sync.Mutex
	link     link
	body     io.Closer
}

// Subscribe makes the first connection, and fails if that does. The stream lasts until ctx ends or it is closed.
// Each connection, break and retry is told to logf.
func (c *Client) Subscribe(ctx context.Context, role Role, logf func(format string, args ...any)) (*Stream, error) {
	if err := c.checkAmbiguity(ctx); err != nil {
		return nil, err
	}
	s := &Stream{client: c, role: role, logf: logf}
	s.ctx, s.stop = context.WithCancel(ctx)
	if err := s.connect(); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

// Next waits for the next frame, through any number of breaks. It fails only
// with the context's error or a *DismissedError. One goroutine at a time may call it.
func (s *Stream) Next() (Message, error) {
	for {
		event, err := s.events.Next()
		if err != nil {
			if err := s.reconnect(); err != nil {
				return Message{}, err
			}
			continue
		}
		s.lastID = cmp.Or(event.ID, s.lastID)
		switch event.Name {
		case wire.EventDismissed:
			var dismissal wire.Dismissal
			_ = json.Unmarshal(event.Data, &dismissal) // it holds without a reason too
			return Message{}, &DismissedError{Reason: dismissal.Reason, MovedTo: dismissal.MovedTo}
		case "", "message":
			message := Message{JSON: event.Data}
			if json.Unmarshal(event.Data, &message.Frame) == nil {
				return message, nil
			}
		}
	}
}

// Close ends the stream, and tells the host not to wait for this handler to come back.
func (s *Stream) Close() {
	s.stop()
	s.mu.Lock()
	link, body := s.link, s.body
	s.mu.Unlock()
	body.Close()
	if link.session != "" {
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		_, _ = s.client.postBatch(ctx, link, wire.Batch{Leave: true}) // a host that isn't told gives up by itself
	}
}

func (s *Stream) currentLink() link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link
}

func (s *Stream) connect() error {
	location, response, err := s.client.subscribe(s.ctx, s.client.candidates(), s.role, resumption{s.currentLink().session, s.lastID, s.place}) //nolint:bodyclose // Close and reconnect do
	if err != nil {
		return err
	}
	s.events = sse.NewReader(response.Body)
	s.lastID = cmp.Or(s.lastID, response.Header.Get(wire.CursorHeader))
	s.place = response.Header.Get(wire.PlaceHeader)
	s.mu.Lock()
	s.link, s.body = link{location.Origin, response.Header.Get(wire.SessionHeader)}, response.Body
	s.mu.Unlock()
	s.attached.Raise()
	if location.Origin == directOrigin {
		s.logf("attached as %s to every page in %s", s.role.name(), s.client.file)
	} else {
		s.logf("attached as %s to %s (%s)", s.role.name(), location.Origin, s.client.file)
	}
	return nil
}

func (s *Stream) reconnect() error {
	s.body.Close()
	if s.ctx.Err() == nil {
		s.logf("stream closed; reconnecting")
	}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		select {
		case <-time.After(pause):
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
		err := s.connect()
		if err == nil {
			return nil
		}
		if !errors.Is(err, context.Canceled) {
			s.logf("%v; retrying", err)
		}
	}
}

// resumption is what a stream remembers of its last connection.
type resumption struct{ session, lastID, place string }

func (c *Client) subscribe(ctx context.Context, candidates []candidate, role Role, last resumption) (Location, *http.Response, error) {
	query := url.Values{"file": {c.file}}
	if role.Handler {
		query.Set("role", "handler")
		query.Set("command", role.Command)
		query.Set(wire.SessionParam, cmp.Or(last.session, wire.NewSession))
	}
	if last.place != "" {
		query.Set(wire.PlaceParam, last.place)
	}
	if role.Mode != "" {
		query.Set("mode", role.Mode)
	}
	return c.probe(ctx, candidates, role.name()+" subscription", sse.ContentType, func(origin string) (*http.Response, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/_/wire/subscribe?"+query.Encode(), nil)
		if err != nil {
			return nil, err
		}
		request.Header.Set("Accept", sse.ContentType)
		if last.lastID != "" {
			request.Header.Set("Last-Event-ID", last.lastID)
		}
		return c.roundTrip(request, headerTimeout, idleTimeout)
	})
}
