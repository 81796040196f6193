package agent

import (
	"crypto/rand"
)

// openCodeSettings define an agent of our own, since an agent's rules come after the person's general ones.
// Formatters and language servers are off: they run a folder's own settings.
const openCodeSettings = `{
	"default_agent": "htmlclay",
	"agent": {"htmlclay": {"mode": "primary", "permission": {
		"*": "deny",
		"read": "ask", "edit": "ask", "glob": "ask", "grep": "ask", "list": "ask",
		"bash": "ask", "webfetch": "ask", "websearch": "ask",
		"external_directory": "allow", "todowrite": "allow"
	}}},
	"formatter": false,
	"lsp": false,
	"snapshot": false,
	"autoupdate": false,
	"share": "disabled"
}`

func openOpenCode(l *launch) (session, error) {
	err := l.start([]string{"acp"},
		"OPENCODE_CONFIG_CONTENT="+openCodeSettings,
		"OPENCODE_DISABLE_PROJECT_CONFIG=1",
		// It also listens on a port, where a page's script could otherwise answer its questions.
		"OPENCODE_SERVER_PASSWORD="+rand.Text(),
	)
	if err != nil {
		return nil, err
	}
	return openACP(l, acpOptions{cwd: l.dir})
}
