package wirecli

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/server/control"
	"htmlclay/server/inbox"
	"htmlclay/server/site"
	"htmlclay/wire"
	"htmlclay/wire/answer"
)

func nextCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "next [FILE|FOLDER] [flags]",
		Short: "Wait for one request and print it",
		Long: `Wait for one request from a page, print its frame, and exit. With no operand it takes one from any open page.

The app acknowledges the request and keeps it open for 30 minutes; end it with "wire reply".
Requests that come between two calls wait for the next.`,
		Example: "  htmlclay wire next notes.htmlclay --timeout 100s",
	}
	waiting := control.Waiting{Agent: inbox.Agent{Command: "htmlclay wire next"}}
	cmd.Flags().DurationVar(&waiting.Timeout, "timeout", 0, "exit with 124 after this `duration`, such as 90s (default: never)")
	return appCommand(cmd, cobra.MaximumNArgs(1), func(in invocation, app instance.Client) (err error) {
		if waiting.Timeout < 0 {
			return errors.New("--timeout can't be negative")
		}
		if slices.Contains(in.args, "") {
			return errors.New("the path is empty; leave it out to wait for any open page")
		}
		if len(in.args) > 0 {
			if waiting.Path, err = filepath.Abs(in.args[0]); err != nil {
				return err
			}
		}
		frame, err := app.Next(in.ctx, waiting)
		if err != nil || frame == nil {
			return cmp.Or(err, errNoRequest)
		}
		// Without this, a reader that has gone would end the process before it could put the request back.
		signal.Ignore(syscall.SIGPIPE)
		if err := printJSON(in.stdout, wire.JSON(frame)); err != nil {
			return errors.Join(err, app.Reply(context.WithoutCancel(in.ctx), inbox.Reply{ID: frame.ID, Unread: true}))
		}
		return nil
	})
}

func replyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reply ID [flags]",
		Short: "End a request from next, with Markdown on stdin as the answer",
		Example: `  htmlclay wire reply 3f2a9c1e --status "Reading the table"
  echo "I shortened the **intro**." | htmlclay wire reply 3f2a9c1e
  htmlclay wire reply 3f2a9c1e --error "There is no table"`,
	}
	var reply inbox.Reply
	cmd.Flags().StringVar(&reply.Status, "status", "", "show this `text` as progress, and leave the request open")
	cmd.Flags().StringVar(&reply.Error, "error", "", "end the request as failed, with this `text`")
	return appCommand(cmd, cobra.ExactArgs(1), func(in invocation, app instance.Client) error {
		reply.ID = in.args[0]
		switch flags := cmd.Flags(); {
		case flags.Changed("status") && flags.Changed("error"):
			return errors.New("pass --status or --error, not both")
		case flags.Changed("status") || flags.Changed("error"):
			if reply.Status+reply.Error == "" {
				return errors.New("--status and --error need a text")
			}
			return app.Reply(in.ctx, reply)
		}
		text, err := in.readStdin()
		if err != nil {
			return err
		}
		if len(text) > answer.MaxText {
			return errors.New("the answer is longer than 4 MB; the request is still open")
		}
		reply.Answer = string(text)
		return app.Reply(in.ctx, reply)
	})
}

// appCommand completes a command that talks to the running app over its private socket.
func appCommand(cmd *cobra.Command, operands cobra.PositionalArgs, run func(invocation, instance.Client) error) *cobra.Command {
	cmd.SilenceErrors, cmd.SilenceUsage, cmd.DisableFlagsInUseLine = true, true, true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := operands(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		dirs, err := site.UserDirs()
		if err != nil {
			return err
		}
		in, stop := invoke(cmd, args)
		defer stop()
		in.subject = "any open page"
		if len(args) > 0 {
			in.subject = args[0]
		}
		app, err := instance.Connect(in.ctx, dirs)
		if err == nil {
			err = run(in, app)
		}
		return in.exit(cmd.Name(), err)
	}
	return cmd
}
