package instance

import (
	"bytes"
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
	"htmlclay/server/merge"
	"htmlclay/server/site"
)

const startPatience = 20 * time.Second

// ErrNotRunning means that no process is the app.
var ErrNotRunning = errors.New("htmlclay is not running; start it with `htmlclay`, or `htmlclay open FILE`")

// Client talks to the running app.
type Client struct{ http *http.Client }

func dial(ctx context.Context, dirs site.Dirs) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socketPath(dirs))
	if err != nil {
		return nil, ErrNotRunning
	}
	return conn, nil
}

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
	if client, err := Connect(ctx, dirs); err == nil {
		return client, nil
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
	return call[control.Result](ctx, c, "action", &action)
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

func call[T any](ctx context.Context, c Client, route string, action *control.Action) (answer T, err error) {
	method, body := http.MethodGet, []byte(nil)
	if action != nil {
		method = http.MethodPost
		if body, err = json.Marshal(action); err != nil {
			return answer, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://app/api/"+route, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return answer, ErrNotRunning
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return answer, json.NewDecoder(response.Body).Decode(&answer)
	}
	var failure struct{ Msg string }
	if err := json.NewDecoder(response.Body).Decode(&failure); err != nil {
		return answer, fmt.Errorf("the app answered %s", response.Status)
	}
	return answer, errors.New(failure.Msg)
}
