package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"htmlclay/app/desktop"
	"htmlclay/app/instance"
	"htmlclay/assets"
	"htmlclay/server/control"
	"htmlclay/server/inbox"
	"htmlclay/wire"
)

const (
	// usualWait is under the 60 seconds after which most clients give up on a tool.
	usualWait     = 45 * time.Second
	longestWait   = 30 * time.Minute
	progressEvery = 10 * time.Second
	maxVersions   = 50
)

// mcpCall is one use of a tool.
type mcpCall struct {
	ctx     context.Context
	request *mcp.CallToolRequest
	app     instance.Client
}

// clientName is what the person sees the client called.
func (call mcpCall) clientName() string {
	if client := call.request.ClientInfo(); client != nil {
		return wire.Cut(cmp.Or(client.Title, client.Name), 100) + " over MCP"
	}
	return "An agent over MCP"
}

// mcpTools is the state of one client's tools.
type mcpTools struct {
	// life ends when the server is told to stop.
	life context.Context
	// briefed is done once a request has brought the rules along, since not every client shows a server's instructions.
	briefed sync.Once
	// client names this server to the app.
	client string
	reads  dataReads
}

type aboutPage struct {
	File string `json:"file" jsonschema:"the page's absolute path"`
}

// pathOf is empty for an empty name.
func pathOf(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	return absolute(name)
}

type nextInput struct {
	Path    string `json:"path,omitempty" jsonschema:"a page or a folder; by default every open page"`
	Seconds int    `json:"timeout_seconds,omitempty" jsonschema:"how long to wait; by default 45"`
}

func (t *mcpTools) next(call mcpCall, input nextInput) (string, error) {
	path, err := pathOf(input.Path)
	if err != nil {
		return "", err
	}
	waiting := control.Waiting{Agent: inbox.Agent{Command: call.clientName(), Client: t.client}, Path: path, Timeout: usualWait}
	if input.Seconds > 0 {
		waiting.Timeout = time.Duration(min(float64(input.Seconds), longestWait.Seconds())) * time.Second
	}
	ctx, cancel := context.WithCancel(call.ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	go reportWaiting(ctx, call.request)

	frame, err := call.app.Next(ctx, waiting)
	switch {
	case err != nil:
		return "", err
	case frame == nil:
		return "No request has come yet. Call next_request again to go on waiting.", nil
	case ctx.Err() != nil:
		return "", errors.Join(ctx.Err(), call.app.Reply(context.WithoutCancel(ctx), inbox.Reply{ID: frame.ID, Unread: true}))
	}
	var text strings.Builder
	text.WriteString(string(wire.JSON(frame)))
	t.briefed.Do(func() {
		for _, heading := range ruleSections {
			text.WriteString("\n\n" + assets.GuideSection(heading))
		}
	})
	return text.String(), nil
}

// reportWaiting keeps a client from giving up, if it counts progress as a sign of life.
func reportWaiting(ctx context.Context, request *mcp.CallToolRequest) {
	progress := &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Message: "Waiting for a request"}
	for tick := time.Tick(progressEvery); progress.ProgressToken != nil; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			progress.Progress++
			_ = request.Session.NotifyProgress(ctx, progress) // a client that is gone ends ctx
		}
	}
}

// leave tells the app that the client has gone, so that pages don't wait for it.
func (t *mcpTools) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if app, err := ifRunning.client(ctx); err == nil {
		_, _ = app.Do(ctx, control.Action{Verb: control.Leave, Client: t.client}) // else it expires
	}
}

type replyInput struct {
	ID     string `json:"id" jsonschema:"the request's id"`
	Answer string `json:"answer,omitempty" jsonschema:"what you did, in Markdown"`
	Status string `json:"status,omitempty" jsonschema:"what you are doing; the request stays open"`
	Error  string `json:"error,omitempty" jsonschema:"why you can't do it"`
}

func (*mcpTools) reply(call mcpCall, input replyInput) (string, error) {
	err := call.app.Reply(call.ctx, inbox.Reply{ID: input.ID, Answer: input.Answer, Status: input.Status, Error: input.Error})
	if input.Status != "" && input.Error == "" {
		return "Shown. The request is still open.", err
	}
	return "Sent. Call next_request for the next one.", err
}

func (*mcpTools) open(call mcpCall, input aboutPage) (string, error) {
	result, err := call.do(control.Action{Verb: control.Open}, input.File)
	if err != nil {
		return "", err
	}
	if err := desktop.OpenURL(result.URL); err != nil {
		return fmt.Sprintf("No browser opened (%v). Ask the person to open %s", err, result.URL), nil
	}
	return "It is open at " + result.URL, nil
}

func (*mcpTools) undo(call mcpCall, input aboutPage) (string, error) {
	result, err := call.do(control.Action{Verb: control.Undo, Only: "undo"}, input.File)
	return result.Message, err
}

func (call mcpCall) do(action control.Action, file string) (result control.Result, err error) {
	if action.Path, err = absolute(file); err != nil {
		return result, err
	}
	return call.app.Do(call.ctx, action)
}

func (*mcpTools) history(call mcpCall, input aboutPage) (string, error) {
	path, err := absolute(input.File)
	if err != nil {
		return "", err
	}
	versions, err := call.app.History(call.ctx, path)
	var lines []string
	for _, v := range versions[:min(len(versions), maxVersions)] {
		lines = append(lines, fmt.Sprintf("%d  %s  %s", v.Number, v.Time.Local().Format(time.DateTime), author(v)))
	}
	if older := len(versions) - maxVersions; older > 0 {
		lines = append(lines, fmt.Sprintf("and %d older ones", older))
	}
	return strings.Join(lines, "\n"), err
}

type diffInput struct {
	aboutPage
	From int `json:"from,omitempty" jsonschema:"a version from history; by default the one before the last change"`
	To   int `json:"to,omitempty" jsonschema:"a later version; by default the file as it is now"`
}

func (*mcpTools) diff(call mcpCall, input diffInput) (string, error) {
	path, err := absolute(input.File)
	if err != nil {
		return "", err
	}
	lines, err := diffLines(call.ctx, call.app, path, input.From, input.To)
	return strings.Join(lines, "\n"), err
}

func (*mcpTools) consoleErrors(call mcpCall, input aboutPage) (string, error) {
	path, err := absolute(input.File)
	if err != nil {
		return "", err
	}
	messages, err := call.app.ScriptErrors(call.ctx, path)
	return cmp.Or(strings.Join(messages, "\n"), "No errors."), err
}

func (*mcpTools) export(call mcpCall, input aboutPage) (string, error) {
	path, exported, err := exportOf(call.ctx, call.app, input.File)
	if err != nil {
		return "", err
	}
	written, err := writeExport(path, exported, "", false)
	var report strings.Builder
	printExport(&report, "Wrote "+written, exported, false)
	return report.String(), err
}
