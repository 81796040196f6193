package instance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"htmlclay/app/desktop"
	"htmlclay/server/control"
	"htmlclay/server/inbox"
	"htmlclay/server/merge"
	"htmlclay/server/site"
	"htmlclay/wire"
	"htmlclay/wire/client"
)

const startPatience = 20 * time.Second

// ErrNotRunning means that no process is the app.
var ErrNotRunning = errors.New("htmlclay is not running; start it with `htmlclay`, or `htmlclay open FILE`")

// Client talks to the running app.
type Client struct{ http *http.Client }

func dial(ctx context.Context, dirs site.Dirs) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socketPath(dirs))
	if client.IsBlocked(err) {
		return nil, fmt.Errorf("%w (%w)", client.ErrBlocked, err)
	}
	if err != nil {
		return nil, ErrNotRunning
	}
	return conn, nil
}

// Socket dials the running app, for the handler of a folder.
type Socket struct{ site.Dirs }

// Dial implements client.Dialer.
func (s Socket) Dial(ctx context.Context) (net.Conn, error) { return dial(ctx, s.Dirs) }

// RefusedError is the app's no.
type RefusedError struct {
	// Status is an HTTP status.
	Status  int
	Message string `json:"msg"`
}

func (e *RefusedError) Error() string { return e.Message }

// Connect returns a client of the running app, or ErrNotRunning.
func Connect(ctx context.Context, dirs site.Dirs) (Client, error) {
	conn, err := dial(ctx, dirs)
	if err != nil {
		return Client{}, err
	}
	return Client{&http.Client{Transport: &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, dirs) },
		DisableKeepAlives: true,
	}}}, conn.Close()
}

// ConnectOrStart is Connect, and starts the app in the background if need be.
func ConnectOrStart(ctx context.Context, dirs site.Dirs) (Client, error) {
	if client, err := Connect(ctx, dirs); !errors.Is(err, ErrNotRunning) {
		return client, err
	}
	process, err := desktop.StartDetached(desktop.LoginFlag)
	if err != nil {
		return Client{}, fmt.Errorf("starting the app: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	go func() {
		// It exits with 0 when another process became the app first.
		if state, err := process.Wait(); err != nil || !state.Success() {
			cancel()
		}
	}()
	for ctx.Err() == nil {
		if client, err := Connect(ctx, dirs); err == nil {
			if _, err = client.Status(ctx); err == nil {
				return client, nil
			}
		}
		time.Sleep(pollEvery)
	}
	return Client{}, errors.New("the app did not start; run `htmlclay --no-tray` to see why")
}

// Status describes the app.
func (c Client) Status(ctx context.Context) (control.Status, error) {
	return call[control.Status](ctx, c, "status", nil)
}

// Do performs an action.
func (c Client) Do(ctx context.Context, action control.Action) (control.Result, error) {
	return call[control.Result](ctx, c, "action", action)
}

// History lists a file's versions, newest first.
func (c Client) History(ctx context.Context, file string) ([]control.Version, error) {
	return call[[]control.Version](ctx, c, "history?"+url.Values{"file": {file}}.Encode(), nil)
}

// Diff compares two versions. Version 0 is the file now, and a negative from is the version before to.
func (c Client) Diff(ctx context.Context, file string, from, to int) ([]merge.Span, error) {
	query := url.Values{"file": {file}, "from": {strconv.Itoa(from)}, "to": {strconv.Itoa(to)}}
	return call[[]merge.Span](ctx, c, "diff?"+query.Encode(), nil)
}

// Export makes one HTML file of a page and its files, and writes nothing.
func (c Client) Export(ctx context.Context, file string) (control.Exported, error) {
	return call[control.Exported](ctx, c, "export?report&"+url.Values{"file": {file}}.Encode(), nil)
}

// Next waits for a request, and gives nil when the time is up.
func (c Client) Next(ctx context.Context, waiting control.Waiting) (*wire.Frame, error) {
	return call[*wire.Frame](ctx, c, "next", waiting)
}

// Reply sends a word about a request that Next gave.
func (c Client) Reply(ctx context.Context, reply inbox.Reply) error {
	_, err := call[control.Outcome](ctx, c, "reply", reply)
	return err
}

// ScriptErrors lists the latest errors of an open page.
func (c Client) ScriptErrors(ctx context.Context, file string) ([]string, error) {
	return call[[]string](ctx, c, "errors?"+url.Values{"file": {file}}.Encode(), nil)
}

// call posts what is sent, and gets the route if that is nil.
func call[T any](ctx context.Context, c Client, route string, sent any) (answer T, err error) {
	method, body := http.MethodGet, []byte(nil)
	if sent != nil {
		method = http.MethodPost
		if body, err = json.Marshal(sent); err != nil {
			return answer, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://app/api/"+route, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return answer, cmp.Or(ctx.Err(), ErrNotRunning)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return answer, json.NewDecoder(response.Body).Decode(&answer)
	}
	failure := &RefusedError{Status: response.StatusCode}
	if err := json.NewDecoder(response.Body).Decode(failure); err != nil {
		return answer, fmt.Errorf("the app answered %s", response.Status)
	}
	return answer, failure
}
