package agent

import (
	"fmt"
	"strings"

	"htmlclay/wire"
)

// maxRead is how much of a file one call gives. Codex cuts the middle out of a longer result.
const maxRead = 32 << 10

func codexTools() []object {
	text, number := object{"type": "string"}, object{"type": "integer"}
	tool := func(name, description string, properties object, required ...string) object {
		schema := object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
		return object{"type": "function", "name": name, "description": description, "inputSchema": schema}
	}
	return []object{
		tool("read_file", "Reads a text file, given by its absolute path. For a part of it, give first_line (from 1) and line_count.",
			object{"path": text, "first_line": number, "line_count": number}, "path"),
		tool("edit_file", "Replaces old_text, which must be in the file exactly once, with new_text.",
			object{"path": text, "old_text": text, "new_text": text}, "path", "old_text", "new_text"),
		tool("write_file", "Creates a text file, or replaces all of it.",
			object{"path": text, "text": text}, "path", "text"),
		tool("run_command", "Runs a shell command in the page's folder, if the person allows it.",
			object{"command": text}, "command"),
	}
}

type codexToolCall struct {
	Tool      string
	Arguments struct {
		Path, Command string
		Text          *string
		FirstLine     int     `json:"first_line"`
		LineCount     int     `json:"line_count"`
		OldText       string  `json:"old_text"`
		NewText       *string `json:"new_text"`
	}
}

func (c *codex) useTool(call codexToolCall) (any, error) {
	output, err := c.runTool(call)
	if err != nil {
		output += err.Error()
	}
	return object{"success": err == nil, "contentItems": []object{{"type": "inputText", "text": output}}}, nil
}

func (c *codex) runTool(call codexToolCall) (string, error) {
	t, with := c.turn(), call.Arguments
	var err error
	switch {
	case call.Tool == "read_file":
		text, err := t.readFile(with.Path, with.FirstLine, with.LineCount)
		if len(text) > maxRead {
			text = wire.Cut(text, maxRead)
			text += fmt.Sprintf("\n[cut off in line %d; read on from there]", max(with.FirstLine, 1)+strings.Count(text, "\n"))
		}
		return text, err
	case call.Tool == "run_command":
		return c.runCommand(t, with.Command)
	case call.Tool == "edit_file" && with.NewText != nil:
		err = t.editFile(with.Path, with.OldText, *with.NewText)
	case call.Tool == "write_file" && with.Text != nil:
		err = t.writeFile(with.Path, *with.Text)
	default:
		err = fmt.Errorf("there is no tool %q with those arguments", call.Tool)
	}
	if err != nil {
		return "", err
	}
	return "Written.", nil
}

// codexChange is what a patch does to one file.
type codexChange struct {
	Path string
	Kind struct {
		Type   string
		MoveTo string `json:"move_path"`
	}
}

func (c *codex) decidePatch(question struct{ ItemID string }) (any, error) {
	c.mu.Lock()
	changes := c.patches[question.ItemID]
	c.mu.Unlock()
	n := need{access: write, detail: "files that it has not named"}
	for _, change := range changes {
		n.paths = append(n.paths, change.Path)
		if change.Kind.MoveTo != "" {
			n.paths = append(n.paths, change.Kind.MoveTo)
		}
		if change.Kind.MoveTo != "" || change.Kind.Type == "delete" {
			n.access = remove
		}
	}
	if c.turn().permit(n) {
		return object{"decision": "accept"}, nil
	}
	return object{"decision": "decline"}, nil
}
