package agent

import (
	"path/filepath"
	"strings"
)

// geminiPolicy has Gemini CLI ask before every tool but those that only keep its own notes.
// A tool that is not listed here is off.
const geminiPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "replace", "write_file", "list_directory", "glob", "grep_search", "run_shell_command", "web_fetch", "google_web_search"]
decision = "ask_user"
priority = 950

[[rule]]
toolName = ["update_topic", "write_todos"]
decision = "allow"
priority = 950
`

func openGemini(l *launch) (session, error) {
	policy, err := l.writeSettings("gemini.toml", geminiPolicy)
	if err != nil {
		return nil, err
	}
	folder := l.page().Anchor
	// It would split a name at a comma. A wider folder gives it no more rights.
	for folder == l.page().Path || strings.Contains(folder, ",") {
		folder = filepath.Dir(folder)
	}
	err = l.start([]string{
		"--acp", "--approval-mode", "default", "--admin-policy", policy, "--policy", policy,
		"--extensions", "none", "--allowed-mcp-server-names", "none", "--include-directories", folder,
	}, "GEMINI_CLI_TRUST_WORKSPACE=true") // the workspace is our own empty folder
	if err != nil {
		return nil, err
	}
	return openACP(l, acpOptions{cwd: l.dir})
}
