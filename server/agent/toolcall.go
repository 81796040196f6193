package agent

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	acp "github.com/coder/acp-go-sdk"
)

// toolCall is what an ACP agent has said about one use of a tool.
type toolCall struct {
	title string
	kind  acp.ToolKind
	input json.RawMessage
	// paths has every file that was ever named for the call.
	paths []string
}

func (c *toolCall) merge(update acp.ToolCallUpdate) {
	if title, _ := update.Title.Value(); title != "" {
		c.title = title
	}
	if kind, _ := update.Kind.Value(); kind != "" {
		c.kind = kind
	}
	if input, _ := update.RawInput.Value(); len(input) > len("{}") {
		c.input = input
		var members any
		_ = json.Unmarshal(input, &members) // it has been parsed once already
		c.paths = append(c.paths, pathsIn(members)...)
	}
	locations, _ := update.Locations.Value()
	for _, location := range locations {
		c.paths = append(c.paths, location.Path)
	}
	contents, _ := update.Content.Value()
	for _, content := range contents {
		if content.Diff != nil {
			c.paths = append(c.paths, content.Diff.Path)
		}
	}
}

// pathsIn finds the members of a tool's input that are named like file_path or movePath.
func pathsIn(input any) (paths []string) {
	switch input := input.(type) {
	case []any:
		for _, item := range input {
			paths = append(paths, pathsIn(item)...)
		}
	case map[string]any:
		for name, member := range input {
			name = strings.ToLower(name)
			if path, ok := member.(string); ok && strings.HasSuffix(name, "path") && name != "relativepath" {
				paths = append(paths, path)
			}
			paths = append(paths, pathsIn(member)...)
		}
	}
	return paths
}

func (c *toolCall) need(cwd string) need {
	n := need{detail: c.title}
	var input map[string]any
	_ = json.Unmarshal(c.input, &input) // it need not be an object
	if line, ok := input["command"].(string); ok && c.kind == acp.ToolKindExecute {
		n.detail = line + folderOf(input)
	} else if c.input != nil {
		n.detail += " " + string(c.input)
	}
	switch c.kind {
	case acp.ToolKindRead, acp.ToolKindSearch:
		n.access, n.paths = read, absolutePaths(cwd, c.paths)
	case acp.ToolKindEdit:
		n.access, n.paths = write, absolutePaths(cwd, c.paths)
	case acp.ToolKindDelete, acp.ToolKindMove:
		n.access, n.paths = remove, absolutePaths(cwd, c.paths)
	case acp.ToolKindExecute:
		n.access = command
	case acp.ToolKindFetch:
		n.access = network
	}
	return n
}

// folderOf says where a command would run, if the agent has chosen that. It changes what the command does.
func folderOf(input map[string]any) string {
	for _, name := range []string{"workdir", "cwd", "dir_path", "directory"} {
		if folder, _ := input[name].(string); folder != "" {
			return "\nin the folder " + folder
		}
	}
	return ""
}

// absolutePaths leaves each path as untidy as it is.
func absolutePaths(cwd string, paths []string) (whole []string) {
	for _, path := range paths {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			path = cwd + string(filepath.Separator) + path
		}
		whole = append(whole, path)
	}
	slices.Sort(whole)
	return slices.Compact(whole)
}
