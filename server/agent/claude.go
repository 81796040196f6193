package agent

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"

	"htmlclay/wire"
)

// Claude Code speaks JSON lines, as it does with its Agent SDK.

var claudeTools = []string{"Read", "Edit", "Write", "Glob", "Grep", "Bash", "PowerShell", "WebFetch", "WebSearch"}

type object = map[string]any

type claude struct {
	*launch
	writing sync.Mutex
	// ready gets the answer to our first request, and results the end of each prompt.
	ready, results chan error
	gone           chan struct{}
	// streamed and signedOut are about the running prompt. Only the reader uses them.
	streamed, signedOut bool
}

type claudeMessage struct {
	Type, Subtype string
	RequestID     string `json:"request_id"`
	Request       claudeRequest
	Event         struct {
		Type  string
		Delta struct{ Text string }
		Block struct{ Type string } `json:"content_block"`
	}
	Error   any
	IsError bool `json:"is_error"`
	Result  string
	Errors  []string
}

type claudeRequest struct {
	Subtype string
	Tool    string `json:"tool_name"`
	Input   json.RawMessage
}

func openClaude(l *launch) (session, error) {
	// A rule that asks comes before any that allows, so the person's own rules let nothing past us.
	settings, err := l.writeSettings("claude.json", string(wire.JSON(object{
		"permissions":     object{"defaultMode": "default", "ask": claudeTools},
		"sandbox":         object{"autoAllowBashIfSandboxed": false},
		"disableAllHooks": true,
	})))
	if err != nil {
		return nil, err
	}
	err = l.start([]string{
		"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json", "--include-partial-messages",
		"--permission-prompt-tool", "stdio", "--tools", strings.Join(claudeTools, ","), "--no-session-persistence",
		"--safe-mode", "--setting-sources", "user", "--strict-mcp-config", "--settings", settings,
	}, "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1")
	if err != nil {
		return nil, err
	}
	c := &claude{launch: l, ready: make(chan error, 1), results: make(chan error, 1), gone: make(chan struct{})}
	l.reading.Go(func() { c.read(l.child.Stdout) })
	c.control("initialize")
	select {
	case err := <-c.ready:
		return c, err
	case <-l.ctx.Done():
		return nil, errGone
	}
}

func (c *claude) prompt(text string) error {
	c.send(object{"type": "user", "message": object{"role": "user", "content": text}})
	select {
	case err := <-c.results:
		return err
	case <-c.gone:
	}
	select {
	case err := <-c.results:
		return err
	default:
		return errGone
	}
}

func (c *claude) interrupt() { c.control("interrupt") }

func (c *claude) control(subtype string) {
	c.send(object{"type": "control_request", "request_id": rand.Text(), "request": object{"subtype": subtype}})
}

func (c *claude) send(message object) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.child.Input.Write(append(wire.JSON(message), '\n')) // the reader notices a program that is gone
}

func (c *claude) read(stdout io.Reader) {
	defer c.stop()
	defer close(c.gone)
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadBytes('\n')
		var message claudeMessage
		_ = json.Unmarshal(line, &message) // members of another shape belong to messages that we don't use
		c.receive(message)
		if err != nil {
			return
		}
	}
}

func (c *claude) receive(m claudeMessage) {
	t := c.turn()
	switch m.Type {
	case "control_response":
		offer(c.ready, nil)
	case "control_request":
		go c.decide(t, m.RequestID, m.Request)
	case "assistant":
		c.signedOut = m.Error == "authentication_failed"
	case "system":
		if m.Subtype == "api_retry" {
			t.step("The model did not answer; trying again")
		}
	case "stream_event":
		if m.Event.Type == "content_block_start" {
			t.step(cmp.Or(map[string]string{"tool_use": "Working"}[m.Event.Block.Type], "Thinking"))
		}
		c.streamed = c.streamed || m.Event.Delta.Text != ""
		t.say(m.Event.Delta.Text)
	case "result":
		if !m.IsError && !c.streamed {
			t.say(m.Result)
		}
		offer(c.results, c.outcome(m))
		c.streamed, c.signedOut = false, false
	}
}

func (c *claude) outcome(result claudeMessage) error {
	switch {
	case !result.IsError:
		return nil
	case c.signedOut:
		return errNotSignedIn
	}
	return errors.New(cmp.Or(result.Result, strings.Join(result.Errors, " "), result.Subtype))
}

func (c *claude) decide(t *turn, id string, request claudeRequest) {
	response := object{"subtype": "success", "request_id": id, "response": object{"behavior": "deny", "message": refusal}}
	if request.Subtype != "can_use_tool" {
		response = object{"subtype": "error", "request_id": id, "error": "htmlclay does not support this"}
	} else if t.permit(claudeNeed(request)) {
		response["response"] = object{"behavior": "allow", "updatedInput": request.Input}
	}
	c.send(object{"type": "control_response", "response": response})
}

func claudeNeed(request claudeRequest) need {
	// Not a struct, whose fields would also take keys that differ in case from those that the tool reads.
	var input map[string]any
	_ = json.Unmarshal(request.Input, &input) // without a path or a command it is an unknown tool
	text := func(key string) string {
		value, _ := input[key].(string)
		return value
	}
	switch tool := request.Tool; {
	case tool == "Read" && text("file_path") != "":
		return need{access: read, paths: []string{text("file_path")}}
	case tool == "Grep" && text("path") != "":
		return need{access: read, paths: []string{text("path")}}
	case (tool == "Edit" || tool == "Write") && text("file_path") != "":
		return need{access: write, paths: []string{text("file_path")}}
	case tool == "Bash" || tool == "PowerShell":
		return need{access: command, detail: text("command")}
	case tool == "WebFetch":
		return need{access: network, detail: text("url")}
	case tool == "WebSearch":
		return need{access: network, detail: "a search for " + text("query")}
	}
	return need{detail: request.Tool + " " + string(request.Input)}
}

// offer drops the value if nobody has taken the last one.
func offer(to chan<- error, value error) {
	select {
	case to <- value:
	default:
	}
}
