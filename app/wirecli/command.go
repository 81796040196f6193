// Package wirecli is `htmlclay wire`: the commands that connect a page to a program.
package wirecli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/assets"
	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/wire/client"
	"htmlclay/wire/plain"
)

// Command is `wire` with its subcommands. The function opens a file in the browser, for `serve --open`.
func Command(open func(ctx context.Context, file string) error) *cobra.Command {
	root := &cobra.Command{
		Use:   "wire",
		Short: "Connect an open page to a program",
		Long: `Connect an open page to a program. The page sends a request, the program
edits the file, and the page shows the change. Frames go to stdout, and all else to stderr.

Exit codes:
  0  success, or stopped by Ctrl+C   5  another handler is attached
  1  bad usage, or a failed ask      6  refused for another reason
  2  the app is not running          7  no handler is attached
  3  nothing is open at the address  8  Hyperclay Local serves the file too
  4  the file is not open          124  next: no request came in time
                                   130  an ask was cancelled`,
		Example: `  htmlclay wire serve --open notes.htmlclay -- bash robot.sh
  htmlclay wire ask notes.htmlclay "shorten the intro"`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("name a subcommand"))
			}
			if args[0] != "help" {
				return usageError(cmd, fmt.Errorf("unknown subcommand %q", args[0]))
			}
			topic, _, _ := cmd.Find(args[1:]) // an unknown topic gives this command
			return topic.Help()
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(serveCommand(open), nextCommand(), replyCommand(), listenCommand(), sendCommand(), whereCommand(), askCommand(), &cobra.Command{
		Use:   "guide",
		Short: "Print a one-page guide for the agent on the other end",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), assets.Guide)
			return err
		},
	})
	return root
}

// invocation is what each command about a file starts from. Its context ends on Ctrl+C.
type invocation struct {
	ctx            context.Context
	client         *client.Client
	stdin          io.Reader
	stdout, stderr io.Writer
	// subject is what a failure is about, and args are the operands that follow it.
	subject string
	args    []string
}

// takesFolder annotates a command whose file may be a folder.
const takesFolder = "takesFolder"

func invoke(cmd *cobra.Command, args []string) (in invocation, stop func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), signals...)
	return invocation{ctx: ctx, stdin: cmd.InOrStdin(), stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), args: args}, stop
}

// logf writes one line of plain text to stderr.
func (in invocation) logf(format string, args ...any) {
	fmt.Fprintln(in.stderr, plain.Line(fmt.Sprintf(format, args...)))
}

// fileCommand completes a command whose first operand is a file: the flags that name its site, signals, and exit codes.
func fileCommand(cmd *cobra.Command, operands cobra.PositionalArgs, run func(invocation) error) *cobra.Command {
	var options client.Options
	cmd.Flags().StringVar(&options.Origin, "origin", "", "the site's `url` as the browser shows it, such as http://htmlclay.localhost:1212")
	cmd.Flags().IntVar(&options.Port, "port", 0, "the port `number` of a Hyperclay Local origin, or HTML Clay's own")
	cmd.SilenceErrors, cmd.SilenceUsage, cmd.DisableFlagsInUseLine = true, true, true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := operands(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		if cmd.Flags().Changed("port") && options.Port == 0 {
			return usageError(cmd, errors.New("--port 0 is not between 1 and 65535"))
		}
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() && cmd.Annotations[takesFolder] != "" {
			if options != (client.Options{}) {
				return usageError(cmd, errors.New("--origin and --port are for a file, not for a folder"))
			}
			dirs, err := site.UserDirs()
			if err != nil {
				return err
			}
			options.Dialer = instance.Socket{Dirs: dirs}
		}
		c, err := client.New(args[0], options)
		if err != nil {
			return usageError(cmd, err)
		}
		defer c.Close()
		in, stop := invoke(cmd, args[1:])
		defer stop()
		in.client, in.subject = c, c.File()
		err = run(in)
		if errors.Is(err, client.ErrNotRunning) && options == (client.Options{}) && isOpenInApp(in.ctx, c.File()) {
			err = client.ErrBlocked
		}
		return in.exit(cmd.Name(), err)
	}
	return cmd
}

// isOpenInApp asks over the private socket, which a sandbox with a network of its own can still reach.
func isOpenInApp(ctx context.Context, path string) bool {
	dirs, err := site.UserDirs()
	if err != nil {
		return false
	}
	app, err := instance.Connect(ctx, dirs)
	if err != nil {
		return false
	}
	status, _ := app.Status(ctx) // without one, no file is open
	return slices.ContainsFunc(status.Files, func(file control.File) bool { return file.Path == path })
}

func oneFile(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("name exactly one file")
	}
	return nil
}
