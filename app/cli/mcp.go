package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"htmlclay/assets"
)

const mcpSection = "If you have the MCP tools"

// ruleSections are the parts of the guide that an agent needs however it gets its requests.
var ruleSections = []string{"The request", "Editing well", "Answering"}

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on stdin and stdout, for an agent that you run yourself",
		Long: `Serve the Model Context Protocol on stdin and stdout. With it, an agent that you run yourself opens
pages and takes their requests. "htmlclay agent register NAME" adds it to an installed agent.`,
		Args: operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			tools := &mcpTools{life: ctx, client: rand.Text()}
			defer tools.leave()
			err := mcpServer(tools).Run(ctx, &mcp.StdioTransport{})
			if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
				return nil
			}
			return err
		},
	}
}

// mcpServer takes its wording from the guide.
func mcpServer(tools *mcpTools) *mcp.Server {
	loop, _, _ := strings.Cut(assets.GuideSection(mcpSection), "\n\n")
	server := mcp.NewServer(&mcp.Implementation{Name: "htmlclay", Version: currentVersion()}, &mcp.ServerOptions{Instructions: loop})
	looks := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	acts := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	addTool(server, "next_request", acts, tools.next)
	addTool(server, "reply", acts, tools.reply)
	addTool(server, "open_page", acts, tools.open)
	addTool(server, "diff", looks, tools.diff)
	addTool(server, "history", looks, tools.history)
	addTool(server, "undo", &mcp.ToolAnnotations{OpenWorldHint: new(false)}, tools.undo)
	addTool(server, "console_errors", looks, tools.consoleErrors)
	addTool(server, "get_data", looks, tools.getData)
	addTool(server, "set_data", &mcp.ToolAnnotations{OpenWorldHint: new(false)}, tools.setData)
	addTool(server, "export_page", acts, tools.export)
	return server
}

func addTool[Input any](server *mcp.Server, name string, hints *mcp.ToolAnnotations, run func(mcpCall, Input) (string, error)) {
	_, description, _ := strings.Cut(assets.GuideSection(mcpSection), "\n- `"+name+"`: ")
	description, _, _ = strings.Cut(description, "\n")
	tool := &mcp.Tool{Name: name, Description: description, Annotations: hints}
	mcp.AddTool(server, tool, func(ctx context.Context, request *mcp.CallToolRequest, input Input) (*mcp.CallToolResult, any, error) {
		app, err := starting.client(ctx)
		if err != nil {
			return nil, nil, err
		}
		text, err := run(mcpCall{ctx: ctx, request: request, app: app}, input)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}
