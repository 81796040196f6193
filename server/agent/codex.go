package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"

	acp "github.com/coder/acp-go-sdk"
)

// Codex speaks JSON-RPC as `codex app-server`. Its own shell reads any file without asking, so it gets
// our tools instead. It keeps its tool for patches, which asks.

// codexFeaturesOff reach files, programs or the network by ways of their own.
var codexFeaturesOff = []string{
	"shell_tool", "view_image", "apps", "plugins", "hooks", "multi_agent", "goals", "memories",
	"browser_use", "computer_use", "image_generation", "tool_suggest", "skill_mcp_dependency_install",
}

type codex struct {
	*launch
	conn    *acp.Connection
	thread  string
	results chan error

	mu sync.Mutex
	// turnID gives the id of the running prompt, once Codex has said it.
	turnID func() (string, error)
	// patches has what each of that prompt's patches would do.
	patches map[string][]codexChange
}

type codexNews struct {
	ThreadID  string
	Delta     string
	WillRetry bool
	Item      struct {
		ID, Type string
		Changes  []codexChange
	}
	Turn struct {
		ID, Status string
		Error      struct{ Message string }
	}
}

func openCodex(l *launch) (session, error) {
	if err := l.start([]string{"app-server"}); err != nil {
		return nil, err
	}
	c := &codex{launch: l, results: make(chan error, 1), patches: map[string][]codexChange{}}
	c.conn = connect(l, c.receive)
	greeting := object{"clientInfo": object{"name": "htmlclay", "version": "1"}, "capabilities": object{"experimentalApi": true}}
	if _, err := callCodex[any](c, "initialize", greeting); err != nil {
		return nil, err
	}
	if c.conn.SendNotification(l.ctx, "initialized", object{}) != nil {
		return nil, errGone
	}
	account, err := callCodex[struct {
		Account            any
		RequiresOpenaiAuth bool
	}](c, "account/read", object{})
	if err != nil {
		return nil, err
	}
	if account.RequiresOpenaiAuth && account.Account == nil {
		return nil, errNotSignedIn
	}
	return c, c.startThread()
}

func (c *codex) startThread() error {
	own, err := callCodex[struct {
		Config struct {
			Servers map[string]any `json:"mcp_servers"`
		}
	}](c, "config/read", object{})
	if err != nil {
		return err
	}
	features, servers := object{}, object{}
	for _, name := range codexFeaturesOff {
		features[name] = false
	}
	for name := range own.Config.Servers {
		servers[name] = object{"enabled": false}
	}
	started, err := callCodex[struct{ Thread struct{ ID string } }](c, "thread/start", object{
		"cwd": c.dir, "ephemeral": true, "dynamicTools": codexTools(),
		"sandbox": "read-only", "approvalPolicy": "untrusted", "approvalsReviewer": "user",
		"config": object{"features": features, "mcp_servers": servers, "web_search": "disabled", "agents": object{"enabled": false}},
	})
	c.thread = started.Thread.ID
	return err
}

func callCodex[Result any](c *codex, method string, params object) (Result, error) {
	result, err := acp.SendRequest[Result](c.conn, c.ctx, method, params)
	return result, c.rpcError(err)
}

func (c *codex) prompt(text string) error {
	start := sync.OnceValues(func() (string, error) {
		started, err := callCodex[codexNews](c, "turn/start", object{"threadId": c.thread, "input": []object{{"type": "text", "text": text}}})
		return started.Turn.ID, err
	})
	c.mu.Lock()
	c.turnID = start
	clear(c.patches)
	c.mu.Unlock()
	if _, err := start(); err != nil {
		return err
	}
	select {
	case err := <-c.results:
		return err
	case <-c.ctx.Done():
		return errGone
	}
}

func (c *codex) interrupt() {
	c.mu.Lock()
	turnID := c.turnID
	c.mu.Unlock()
	if turnID == nil {
		return
	}
	if id, err := turnID(); err == nil {
		// If it fails, the program is stopped a moment later.
		_, _ = callCodex[any](c, "turn/interrupt", object{"threadId": c.thread, "turnId": id})
	}
}

// receive answers any other question with an error, which Codex takes for a no.
func (c *codex) receive(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	switch method {
	case "item/tool/call":
		return serve(params, c.useTool)
	case "item/fileChange/requestApproval":
		return serve(params, c.decidePatch)
	}
	var news codexNews
	_ = json.Unmarshal(params, &news) // members of another shape belong to news that we don't use
	switch t := c.turn(); {
	case method == "item/agentMessage/delta":
		t.say(news.Delta)
	case method == "item/started" && news.Item.Type == "fileChange":
		c.mu.Lock()
		defer c.mu.Unlock()
		c.patches[news.Item.ID] = news.Item.Changes
	case method == "item/started" && news.Item.Type != "dynamicToolCall":
		t.step("Thinking")
	case method == "error" && news.WillRetry:
		t.step("The model did not answer; trying again")
	case method == "turn/completed" && news.Turn.Status == "completed":
		offer(c.results, nil)
	case method == "turn/completed":
		offer(c.results, errors.New(cmp.Or(news.Turn.Error.Message, "it gave up before it had finished")))
	default:
		t.say("")
	}
	return nil, acp.NewMethodNotFound(method)
}
