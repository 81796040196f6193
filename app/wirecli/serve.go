package wirecli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/server/site"
	"htmlclay/wire/client"
	"htmlclay/wire/handler"
)

func serveCommand(open func(ctx context.Context, file string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve FILE|FOLDER [flags] -- COMMAND [ARG...]",
		Short: "Run a command for every request",
		Long: `Run a command for every request that the file's page sends. For a folder, that is
every page below it, also one that is opened later, unless it has a nearer handler.

The command gets the request as JSON on stdin, and the file's path in
HTMLCLAY_WIRE_FILE. It edits the file and exits 0. What it prints depends on --protocol:

  raw    each line is a status
  text   the answer, in Markdown, shown as it is written
  htmd   the answer, as .htmd events
  jsonl  status records, then one result or error record`,
		Example: `  htmlclay wire serve notes.htmlclay -- bash robot.sh
  htmlclay wire serve --open --protocol=text notes.htmlclay -- python3 answer.py
  htmlclay wire serve ~/pages -- bash robot.sh`,
		Annotations: map[string]string{takesFolder: "yes"},
	}
	protocol := cmd.Flags().String("protocol", string(handler.Raw), "what the command prints: raw, text, htmd or jsonl")
	opens := cmd.Flags().Bool("open", false, "open the file in the browser first if it isn't open")
	return fileCommand(cmd, fileThenCommand, func(in invocation) error {
		command, err := handler.NewCommand(in.args, handler.Protocol(*protocol))
		if err != nil {
			return err
		}
		defer command.Close()
		server := handler.Server{
			Client: in.client, Handle: command.Handle, Command: command.String(),
			Structured: handler.Protocol(*protocol) == handler.JSONL, Log: in.stderr,
		}
		if info, err := os.Stat(in.subject); err == nil && info.IsDir() {
			return in.serveFolder(server)
		}
		err = server.Run(in.ctx)
		notOpen := errors.Is(err, client.ErrNotRunning) || errors.Is(err, client.ErrRecoveryPage) || errors.Is(err, client.ErrNotOpen)
		if !*opens || !notOpen {
			return err
		}
		if err := open(in.ctx, in.client.File()); err != nil {
			return err
		}
		return server.Run(in.ctx)
	})
}

// serveFolder starts the app if need be, since no page has to be open yet.
func (in invocation) serveFolder(server handler.Server) error {
	dirs, err := site.UserDirs()
	if err != nil {
		return err
	}
	if err := dirs.Servable(in.subject); err != nil {
		return fmt.Errorf("can't serve %s: %w", in.subject, err)
	}
	if _, err := instance.ConnectOrStart(in.ctx, dirs); err != nil {
		return err
	}
	return server.Run(in.ctx)
}

func fileThenCommand(cmd *cobra.Command, args []string) error {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 || dash == len(args) {
		return errors.New("put the command to run after --")
	}
	return oneFile(cmd, args[:dash])
}
