package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// The script's commands `connect`, `tool NAME JSON` and `disconnect` are an MCP client of `htmlclay mcp`.
func TestMCP(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the script uses Linux's folders and tools")
	}
	var session *mcp.ClientSession
	var lastID string
	connect := func(ts *testscript.TestScript, _ bool, _ []string) {
		server := exec.Command("htmlclay", "mcp")
		server.Dir, server.Stderr = ts.MkAbs("."), os.Stderr
		for _, name := range []string{"PATH", "HOME", "BROWSER", "DBUS_SESSION_BUS_ADDRESS", "GORACE"} {
			server.Env = append(server.Env, name+"="+ts.Getenv(name))
		}
		var err error
		session, err = mcp.NewClient(&mcp.Implementation{Name: "tester"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
		ts.Check(err)
		ts.Defer(func() { _ = session.Close() })
		for tool, err := range session.Tools(t.Context(), nil) {
			ts.Check(err)
			_, _ = ts.Stdout().Write([]byte(tool.Name + ": " + tool.Description + "\n"))
		}
	}
	tool := func(ts *testscript.TestScript, fails bool, args []string) {
		input := json.RawMessage(strings.ReplaceAll(args[1], "LAST", lastID))
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: args[0], Arguments: input})
		ts.Check(err)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != fails {
			ts.Fatalf("IsError is %v: %s", result.IsError, text)
		}
		if id := regexp.MustCompile(`"id":"(.*?)"`).FindStringSubmatch(text); id != nil {
			lastID = id[1]
		}
		_, _ = ts.Stdout().Write([]byte(text + "\n"))
	}
	testscript.Run(t, testscript.Params{
		Files:               []string{filepath.Join("testdata", "mcp", "loop.txt")},
		RequireExplicitExec: true,
		Setup:               setUpHome,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": await, "connect": connect, "tool": tool,
			"disconnect": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(session.Close()) },
		},
	})
}
