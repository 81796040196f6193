package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"htmlclay/server/site"
	"htmlclay/wire/handler"
)

// Demo names the built-in demonstration, which is always installed.
const Demo = "demo"

// kind is a sort of agent.
type kind struct {
	name, title string
	// program is a name to look for, or a path. It is empty for the demonstration.
	program string
	// signIn tells a person who is not signed in what to do.
	signIn string
	open   func(*launch) (session, error)
}

func kinds() []kind {
	return []kind{
		{"claude", "Claude Code", "claude", "Run `claude auth login` in a terminal", openClaude},
		{"codex", "Codex", "codex", "Run `codex login` in a terminal", openCodex},
		{"gemini", "Gemini CLI", "gemini", "Run `gemini` in a terminal and choose a way to sign in", openGemini},
		{"opencode", "OpenCode", "opencode", "Run `opencode auth login` in a terminal", openOpenCode},
		{Demo, "Demonstration", "", "", openDemo},
	}
}

// Names lists the agents that are known by name.
func Names() (names []string) {
	for _, k := range kinds() {
		names = append(names, k.name)
	}
	return names
}

func kindOf(consent site.Agent) (kind, error) {
	if len(consent.Command) > 0 {
		program, args := consent.Command[0], consent.Command[1:]
		return kind{
			title:   handler.CommandLine(append([]string{filepath.Base(program)}, args...)),
			program: program,
			signIn:  "Start it in a terminal and sign in there",
			open:    func(l *launch) (session, error) { return openCommand(l, args) },
		}, nil
	}
	all := kinds()
	if i := slices.IndexFunc(all, func(k kind) bool { return k.name == consent.Name }); i >= 0 {
		return all[i], nil
	}
	return kind{}, fmt.Errorf("there is no agent %q; name one of %s, or give an ACP agent's command after --",
		consent.Name, strings.Join(Names(), ", "))
}
