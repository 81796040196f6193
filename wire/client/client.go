// Package client is a program's side of the wire. It finds the site that serves a
// file, sends frames there, and keeps a subscription alive through breaks and restarts.
// It talks only to this machine, and only to a server that the same user runs.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/peer"
)

const (
	ambiguityTimeout = 3 * time.Second
	maxResponse      = wire.MaxBatch
	// directOrigin stands for the app at the other end of Options.Dialer.
	directOrigin = "http://htmlclay"
)

// Options name the site. With neither, it is found through the files that HTML Clay and Hyperclay Local keep.
type Options struct {
	// Origin is the site's address as a browser shows it.
	Origin string
	// Port is a Hyperclay Local origin, or HTML Clay's own port.
	Port int
	// Dialer reaches the app in a way of the caller's own, and no site is looked for. Over the app's
	// private socket, a handler can name a folder in place of a file.
	Dialer Dialer
}

// Dialer connects to the app.
type Dialer interface {
	Dial(context.Context) (net.Conn, error)
}

// Location is where a file is served.
type Location struct {
	Origin string `json:"origin"`
	// Anchor is the folder that the origin is remembered for, or "--origin" or "--port".
	Anchor string `json:"anchor"`
}

// Client reaches one file's wire. It is safe for concurrent use.
type Client struct {
	file, origin string
	port         int
	transport    *http.Transport
}

// New checks the options. It makes no connection.
func New(file string, options Options) (*Client, error) {
	c := &Client{port: options.Port, transport: newTransport()}
	var err error
	switch {
	case options.Origin != "" && options.Port != 0:
		return nil, errors.New("pass --origin or --port, not both")
	case options.Port != 0 && !validPort(strconv.Itoa(options.Port)):
		return nil, fmt.Errorf("--port %d is not between 1 and 65535", options.Port)
	case options.Dialer != nil:
		c.origin = directOrigin
		c.transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return options.Dialer.Dial(ctx) }
	case options.Origin != "":
		if c.origin, err = parseOrigin(options.Origin); err != nil {
			return nil, err
		}
	}
	if c.file, err = resolvePath(file); err != nil {
		return nil, err
	}
	return c, nil
}

// File is the file's absolute path, with links resolved.
func (c *Client) File() string { return c.file }

// At gives a client for the file's new path. The two share their connections.
func (c *Client) At(path string) *Client {
	moved := *c
	moved.file = path
	return &moved
}

// Close drops the connections that are kept for the next frame.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Where finds the site by subscribing for a moment.
func (c *Client) Where(ctx context.Context) (Location, error) {
	if err := c.checkAmbiguity(ctx); err != nil {
		return Location{}, err
	}
	return c.locate(ctx, c.candidates())
}

// Send posts one frame. It gives the host's receipt, and the response as it came.
func (c *Client) Send(ctx context.Context, frame wire.Frame) (receipt wire.Receipt, body []byte, err error) {
	if err := c.checkAmbiguity(ctx); err != nil {
		return receipt, nil, err
	}
	frame.File = c.file
	data := c.encode(frame)
	_, response, err := c.probe(ctx, c.candidates(), "frame", "application/json", func(origin string) (*http.Response, error) {
		return c.post(ctx, origin+"/_/wire/send", data)
	})
	if err != nil {
		return receipt, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse)); err == nil {
		err = json.Unmarshal(body, &receipt)
	}
	if err != nil {
		return receipt, nil, fmt.Errorf("reading the host's receipt: %w", err)
	}
	return receipt, body, nil
}

func (c *Client) encode(frame wire.Frame) []byte {
	frame.File = cmp.Or(frame.File, c.file)
	return wire.JSON(frame)
}

func (c *Client) locate(ctx context.Context, candidates []candidate) (Location, error) {
	location, response, err := c.subscribe(ctx, candidates, Role{}, resumption{})
	if err == nil {
		response.Body.Close()
	}
	return location, err
}

// checkAmbiguity fails if both apps claim the file's folder and both serve the file.
func (c *Client) checkAmbiguity(ctx context.Context) error {
	var ours, theirs []candidate
	for _, found := range c.candidates() {
		if found.contains && found.hyperclay {
			theirs = append(theirs, found)
		} else if found.contains {
			ours = append(ours, found)
		}
	}
	if len(ours) == 0 || len(theirs) == 0 {
		return nil
	}
	serving := func(candidates []candidate) string {
		ctx, cancel := context.WithTimeout(ctx, ambiguityTimeout)
		defer cancel()
		location, _ := c.locate(ctx, candidates)
		return location.Origin
	}
	if both := (AmbiguousError{serving(ours), serving(theirs)}); both.HTMLClay != "" && both.Hyperclay != "" {
		return &both
	}
	return nil
}

// probe tries each candidate until one answers 200 with the wanted media type.
// Otherwise it gives the failure that says most.
func (c *Client) probe(ctx context.Context, candidates []candidate, what, wanted string, try func(origin string) (*http.Response, error)) (Location, *http.Response, error) {
	var refused, recoveryHere, notOpen, recoveryElsewhere, otherUser, blocked error
	for i, found := range candidates {
		if slices.ContainsFunc(candidates[:i], func(tried candidate) bool { return tried.origin == found.origin }) {
			continue
		}
		response, err := try(found.origin)
		if errors.Is(err, peer.ErrOtherUser) || errors.Is(err, peer.ErrUnknown) {
			otherUser = fmt.Errorf("%w; %w", ErrNotRunning, err)
		}
		if IsBlocked(err) && !errors.Is(err, peer.ErrUnknown) {
			blocked = fmt.Errorf("%w (%w)", ErrBlocked, err)
		}
		if err != nil {
			continue
		}
		location := Location{Origin: found.origin, Anchor: found.anchor}
		media, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
		switch status := response.StatusCode; {
		case status == http.StatusOK && media == wanted:
			return location, response, nil
		case status == http.StatusNotFound && media == "text/html" && found.contains:
			recoveryHere = ErrRecoveryPage
		case status == http.StatusNotFound && media == "text/html":
			recoveryElsewhere = ErrRecoveryPage
		case status == http.StatusNotFound:
			notOpen = ErrNotOpen
		case status == http.StatusOK || status/100 == 3:
		case refused == nil:
			body, _ := io.ReadAll(io.LimitReader(response.Body, maxResponse))
			refused = &RefusedError{Location: location, What: what, Status: status, Body: body}
		}
		response.Body.Close()
	}
	return Location{}, nil, cmp.Or(ctx.Err(), refused, recoveryHere, notOpen, recoveryElsewhere, otherUser, blocked, ErrNotRunning)
}

func (c *Client) post(ctx context.Context, url string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	return c.roundTrip(request, postTimeout, postTimeout)
}

// roundTrip gives up if the headers take longer than patience, or if the body then stalls for longer than idle.
func (c *Client) roundTrip(request *http.Request, patience, idle time.Duration) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	timer := time.AfterFunc(patience, cancel)
	response, err := c.transport.RoundTrip(request.WithContext(ctx))
	timer.Stop()
	if err != nil {
		cancel()
		return nil, err
	}
	response.Body = &impatientBody{ReadCloser: response.Body, idle: idle, timer: timer, cancel: cancel}
	return response, nil
}

type impatientBody struct {
	io.ReadCloser
	idle   time.Duration
	timer  *time.Timer
	cancel context.CancelFunc
}

func (b *impatientBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.idle)
	defer b.timer.Stop()
	return b.ReadCloser.Read(p)
}

func (b *impatientBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
