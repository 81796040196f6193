package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/site"
)

// pathCommand performs verb on its one operand.
func pathCommand(verb control.Verb, operand, short string, connect connector) *cobra.Command {
	complete := completeDocuments
	if operand == "FOLDER" {
		complete = completeFolders
	}
	return &cobra.Command{
		Use:               string(verb) + " " + operand,
		Short:             short,
		Args:              operands(1, 1),
		ValidArgsFunction: complete,
		RunE: func(cmd *cobra.Command, args []string) error {
			return connect.ask(cmd, control.Action{Verb: verb, Path: args[0]})
		},
	}
}

func closeCommand() *cobra.Command {
	return pathCommand(control.Close, "FILE|FOLDER", "Let the tabs of a file or an opened folder save, then stop serving it", ifRunning)
}

func detachCommand() *cobra.Command {
	return pathCommand(control.Detach, "FILE|FOLDER", "Cancel the requests of a file's or folder's handler and send it away", ifRunning)
}

func trustCommand() *cobra.Command {
	return pathCommand(control.Trust, "FOLDER", "Let a folder's pages read all of it, and links open its .htmlclay files for editing", starting)
}

func untrustCommand() *cobra.Command {
	return pathCommand(control.Untrust, "FOLDER", "End a folder's trust, and close the files that depended on it", starting)
}

func undoCommand() *cobra.Command {
	action := control.Action{Verb: control.Undo}
	cmd := pathCommand(control.Undo, "FILE", "Take back the last program request or restore, and keep what you typed since", starting)
	cmd.Long = cmd.Short + ".\nRun it again to take back the undo. It fails if it can take back nothing."
	cmd.Flags().StringVar(&action.Request, "request", "", "take back the request with this `ID`, from history --json")
	cmd.Flags().BoolVarP(&action.Preview, "dry-run", "n", false, "show what would change, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		action.Path = args[0]
		return starting.ask(cmd, action)
	}
	return cmd
}

func chooseCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "choose FILE ID [current|other|both]",
		Short:             "Decide between two versions of a passage, or list its places; status lists the open choices",
		Args:              operands(2, 3),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			action := control.Action{Verb: control.Choose, Path: args[0], Choice: args[1]}
			if len(args) > 2 {
				action.Answer = document.Answer(args[2])
			}
			return starting.ask(cmd, action)
		},
	}
}

func cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "cancel [FILE] [ID]",
		Short:             "Cancel running requests: all of them, a file's, or the one with that id",
		Example:           "  htmlclay cancel notes.htmlclay\n  htmlclay cancel 3f2a9c1e",
		Args:              operands(0, 2),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			action := control.Action{Verb: control.Cancel}
			for i, arg := range args {
				if i == 0 && (len(args) == 2 || site.IsDocument(arg)) {
					action.Path = arg
				} else {
					action.Request = arg
				}
			}
			return ifRunning.ask(cmd, action)
		},
	}
}

func quitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "quit",
		Short: "Let tabs save, then stop the app",
		Args:  operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), 2*handoverPatience)
			defer cancel()
			dirs, err := site.UserDirs()
			if err != nil {
				return err
			}
			client, err := instance.Connect(ctx, dirs)
			if errors.Is(err, instance.ErrNotRunning) {
				say(cmd.OutOrStdout(), "htmlclay is not running.")
				return nil
			}
			if err != nil {
				return err
			}
			// The app may be gone before it has answered.
			if _, err := client.Do(ctx, control.Action{Verb: control.Quit}); err != nil && !errors.Is(err, instance.ErrNotRunning) {
				return err
			}
			if instance.AwaitExit(ctx, dirs) != nil {
				return errors.New("the app has not quit yet; see " + logPath(dirs))
			}
			say(cmd.OutOrStdout(), "htmlclay has quit.")
			return nil
		},
	}
}
