package agent

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"

	acp "github.com/coder/acp-go-sdk"
)

// codeNotFound is ACP's code for a file that is not there.
const codeNotFound = -32002

// quiet keeps the library from logging what agents say, which holds the person's text.
var quiet = slog.New(slog.DiscardHandler)

// rpcError turns the failure of a JSON-RPC call into one for the person.
func (l *launch) rpcError(err error) error {
	failure, fromAgent := errors.AsType[*acp.RequestError](err)
	switch {
	case err == nil:
		return nil
	case l.ctx.Err() != nil || !fromAgent:
		return errGone
	}
	var data struct{ Details, Error string }
	_ = json.Unmarshal(failure.Data, &data) // the message has to do without
	if details := cmp.Or(data.Details, data.Error); details != "" {
		return errors.New(failure.Message + ": " + details)
	}
	return errors.New(failure.Message)
}

// connect speaks JSON-RPC with a program that has been started.
func connect(l *launch, receive acp.MethodHandler) *acp.Connection {
	calls, callsEnd := io.Pipe()
	conn := acp.NewConnection(receive, input{l}, calls)
	conn.SetLogger(quiet)
	l.reading.Go(func() {
		defer callsEnd.Close()
		defer l.stop()
		for lines := bufio.NewReader(l.child.Stdout); ; {
			line, err := lines.ReadBytes('\n')
			if !takeNotification(l.ctx, line, receive) {
				_, _ = callsEnd.Write(line) // it fails once the connection has ended
			}
			if err != nil {
				return
			}
		}
	})
	l.reading.Go(func() {
		<-conn.Done()
		calls.Close()
		l.stop()
	})
	return conn
}

// input is the program's stdin. One that takes no more has gone.
type input struct{ *launch }

func (in input) Write(message []byte) (int, error) {
	n, err := in.child.Input.Write(message)
	if err != nil {
		in.stop()
	}
	return n, err
}

// takeNotification handles a line if it is a notification. The library would queue those, and hang up on an
// agent that gets 1,024 ahead of us.
func takeNotification(ctx context.Context, line []byte, receive acp.MethodHandler) bool {
	var message struct {
		ID, Params json.RawMessage
		Method     string
	}
	if json.Unmarshal(line, &message) != nil || message.ID != nil || message.Method == "" {
		return false
	}
	_, _ = receive(ctx, message.Method, message.Params) // nobody waits for an answer
	return true
}

// serve runs one of our methods for the agent.
func serve[Params any](raw json.RawMessage, method func(Params) (any, error)) (any, *acp.RequestError) {
	var params Params
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	result, err := method(params)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, acp.NewRequestError(codeNotFound, "Resource not found", nil)
	case err != nil:
		return nil, acp.NewRequestError(acp.NewInternalError(nil).Code, err.Error(), nil)
	}
	return result, nil
}
