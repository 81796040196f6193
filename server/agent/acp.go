package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	acp "github.com/coder/acp-go-sdk"
)

// acpAgent speaks the Agent Client Protocol.
type acpAgent struct {
	*launch
	conn *acp.Connection
	id   acp.SessionId
	acpOptions

	mu sync.Mutex
	// calls has the running prompt's tool calls, since an update or a question gives only what is new about one.
	calls map[acp.ToolCallId]*toolCall
}

type acpOptions struct {
	// cwd is the session's working folder.
	cwd string
	// lendsFiles offers the agent to read and write files through us.
	lendsFiles bool
}

// openACP talks to a program that has been started.
func openACP(l *launch, options acpOptions) (session, error) {
	a := &acpAgent{launch: l, acpOptions: options, calls: map[acp.ToolCallId]*toolCall{}}
	a.conn = connect(l, a.receive)
	files := acp.FileSystemCapabilities{ReadTextFile: a.lendsFiles, WriteTextFile: a.lendsFiles}
	greeting, err := acp.SendRequest[acp.InitializeResponse](a.conn, l.ctx, acp.AgentMethodInitialize, acp.InitializeRequest{
		ProtocolVersion:    acp.ProtocolVersionNumber,
		ClientInfo:         &acp.Implementation{Name: "htmlclay", Version: "1"},
		ClientCapabilities: acp.ClientCapabilities{Fs: files},
	})
	if err != nil {
		return nil, a.failure(err)
	}
	if greeting.ProtocolVersion != acp.ProtocolVersionNumber {
		return nil, fmt.Errorf("it speaks version %d of ACP, and htmlclay version %d", greeting.ProtocolVersion, acp.ProtocolVersionNumber)
	}
	opened, err := acp.SendRequest[acp.NewSessionResponse](a.conn, l.ctx, acp.AgentMethodSessionNew,
		acp.NewSessionRequest{Cwd: a.cwd, McpServers: []acp.McpServer{}})
	if err != nil {
		return nil, a.failure(err)
	}
	a.id = opened.SessionId
	return a, a.failure(a.chooseAskingMode(opened.Modes))
}

// askingModes are the names that agents have for a mode in which they ask before they act.
var askingModes = []acp.SessionModeId{"default", "manual", "read-only", "approve"}

func (a *acpAgent) chooseAskingMode(modes *acp.SessionModeState) error {
	if modes == nil || slices.Contains(askingModes, modes.CurrentModeId) {
		return nil
	}
	for _, mode := range modes.AvailableModes {
		if slices.Contains(askingModes, mode.Id) {
			request := acp.SetSessionModeRequest{SessionId: a.id, ModeId: mode.Id}
			return a.conn.SendRequestNoResult(a.ctx, acp.AgentMethodSessionSetMode, request)
		}
	}
	return nil
}

func (a *acpAgent) failure(err error) error {
	if failure, ok := errors.AsType[*acp.RequestError](err); ok && failure.Code == acp.NewAuthRequired(nil).Code {
		return errNotSignedIn
	}
	return a.rpcError(err)
}

func (a *acpAgent) prompt(text string) error {
	a.mu.Lock()
	clear(a.calls)
	a.mu.Unlock()
	request := acp.PromptRequest{SessionId: a.id, Prompt: []acp.ContentBlock{acp.TextBlock(text)}}
	response, err := acp.SendRequest[acp.PromptResponse](a.conn, context.Background(), acp.AgentMethodSessionPrompt, request)
	switch {
	case err != nil:
		return a.failure(err)
	case response.StopReason == acp.StopReasonRefusal:
		return errors.New("the model declined the request")
	case response.StopReason == acp.StopReasonMaxTokens || response.StopReason == acp.StopReasonMaxTurnRequests:
		return errors.New("it reached its limit before it had finished")
	case response.StopReason == acp.StopReasonCancelled:
		return errors.New("it gave up before it had finished")
	}
	return nil
}

func (a *acpAgent) interrupt() {
	// An agent that doesn't hear this is stopped a moment later.
	_ = a.conn.SendNotification(a.ctx, acp.AgentMethodSessionCancel, acp.CancelNotification{SessionId: a.id})
}

func (a *acpAgent) receive(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	switch {
	case method == acp.ClientMethodSessionUpdate:
		return serve(params, a.update)
	case method == acp.ClientMethodSessionRequestPermission:
		return serve(params, a.decide)
	case method == acp.ClientMethodFsReadTextFile && a.lendsFiles:
		return serve(params, a.readFile)
	case method == acp.ClientMethodFsWriteTextFile && a.lendsFiles:
		return serve(params, a.writeFile)
	}
	return nil, acp.NewMethodNotFound(method)
}

func (a *acpAgent) update(notification acp.SessionNotification) (any, error) {
	t := a.turn()
	switch update := notification.Update; {
	case update.AgentMessageChunk != nil && update.AgentMessageChunk.Content.Text != nil:
		t.say(update.AgentMessageChunk.Content.Text.Text)
	case update.AgentThoughtChunk != nil:
		t.step("Thinking")
	case update.ToolCall != nil:
		began := update.ToolCall
		call := a.note(acp.ToolCallUpdate{
			ToolCallId: began.ToolCallId, Title: acp.PatchSet(began.Title), Kind: acp.PatchSet(began.Kind),
			Locations: acp.PatchSet(began.Locations), Content: acp.PatchSet(began.Content), RawInput: acp.PatchSet(began.RawInput),
		})
		t.step(cmp.Or(call.title, "Working"))
	case update.ToolCallUpdate != nil:
		news := update.ToolCallUpdate
		a.note(acp.ToolCallUpdate{
			ToolCallId: news.ToolCallId, Title: news.Title, Kind: news.Kind,
			Locations: news.Locations, Content: news.Content, RawInput: news.RawInput,
		})
		t.say("")
	default:
		t.say("")
	}
	return nil, nil
}

func (a *acpAgent) note(update acp.ToolCallUpdate) toolCall {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.calls[update.ToolCallId] == nil {
		a.calls[update.ToolCallId] = &toolCall{}
	}
	call := a.calls[update.ToolCallId]
	call.merge(update)
	return *call
}

// decide never picks an option that lasts, since the agent would then stop asking.
func (a *acpAgent) decide(request acp.RequestPermissionRequest) (any, error) {
	t, call := a.turn(), a.note(request.ToolCall)
	wanted := acp.PermissionOptionKindRejectOnce
	if t.permit(call.need(a.cwd)) {
		wanted = acp.PermissionOptionKindAllowOnce
	}
	i := slices.IndexFunc(request.Options, func(option acp.PermissionOption) bool { return option.Kind == wanted })
	if i < 0 || t == nil || t.ctx.Err() != nil {
		return object{"outcome": object{"outcome": "cancelled"}}, nil
	}
	return object{"outcome": object{"outcome": "selected", "optionId": request.Options[i].OptionId}}, nil
}

func (a *acpAgent) readFile(request acp.ReadTextFileRequest) (any, error) {
	first, count := cmp.Or(request.Line, new(int64)), cmp.Or(request.Limit, new(int64))
	text, err := a.turn().readFile(request.Path, int(*first), int(*count))
	return acp.ReadTextFileResponse{Content: text}, err
}

func (a *acpAgent) writeFile(request acp.WriteTextFileRequest) (any, error) {
	return acp.WriteTextFileResponse{}, a.turn().writeFile(request.Path, request.Content)
}

// openCommand starts an agent that we know nothing about. It is shown the page's folder as its own only if no
// settings can be found from there.
func openCommand(l *launch, args []string) (session, error) {
	if err := l.start(args); err != nil {
		return nil, err
	}
	options := acpOptions{cwd: filepath.Dir(l.page().Path), lendsFiles: true}
	if sites := l.conversation.agents.Sites; sites.IsLoose(l.page().Path) || mayHoldSettings(sites.Top(options.cwd), options.cwd) {
		options.cwd = l.dir
	}
	return openACP(l, options)
}

// mayHoldSettings looks at a folder and those above it, short of top.
func mayHoldSettings(top, folder string) bool {
	for ; len(folder) > len(top); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil || slices.ContainsFunc(entries, looksLikeSettings) {
			return true
		}
	}
	return false
}

func looksLikeSettings(entry os.DirEntry) bool {
	name := entry.Name()
	return name[0] == '.' && name != ".DS_Store" || toolSettings().MatchString(name)
}
