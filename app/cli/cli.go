// Package cli is the htmlclay command: it runs the app, and asks things of one that is running.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/spf13/cobra"

	"htmlclay/app/htmdcli"
	"htmlclay/app/terminal"
	"htmlclay/app/wirecli"
	"htmlclay/wire"
	"htmlclay/wire/plain"
)

// version is set by release builds.
var version string

const examples = `  htmlclay                                 start the app
  htmlclay open report.html                open a page in the browser
  htmlclay new board --template kanban     write a starter page
  htmlclay agent use ~/pages claude        let that folder's pages ask Claude Code for edits
  htmlclay undo report.html                take back the agent's last edit`

// Main runs the command line and returns the exit code.
func Main() int {
	cobra.MousetrapHelpText = "" // a double click is a normal way to start
	cmd, err := rootCommand().ExecuteC()
	if err == nil {
		return 0
	}
	code, isPrinted := errors.AsType[wirecli.ExitError](err)
	if !isPrinted {
		code = 1
		fmt.Fprintln(os.Stderr, "htmlclay:", plain.Text(err.Error()))
	}
	if name := cmd.Flags().Arg(0); cmd.Name() != "new" && lacksExtension(name) {
		say(os.Stderr, "Did you mean %s.htmlclay?", name)
	}
	return int(code)
}

// lacksExtension notices a page named as for `htmlclay new`, which people then try with other commands.
func lacksExtension(name string) bool {
	_, bare := os.Lstat(name)
	_, whole := os.Lstat(name + ".htmlclay")
	return name != "" && bare != nil && whole == nil
}

func rootCommand() *cobra.Command {
	var options appOptions
	root := &cobra.Command{
		Use:   "htmlclay [FILE...]",
		Short: "Work on any HTML page together with your own AI agent",
		Long: `htmlclay opens any HTML page for you and your AI agent to edit at the same time.

With no command, it starts the app and opens each FILE in the browser. If the
app is already running, it hands the files over and exits.`,
		Example:           examples,
		Version:           currentVersion(),
		Args:              operands(0, math.MaxInt),
		ValidArgsFunction: completeDocuments,
		SilenceErrors:     true,
		SilenceUsage:      true,
		RunE:              func(cmd *cobra.Command, files []string) error { return runApp(cmd, files, options) },
	}
	root.SuggestionsMinimumDistance = 2
	root.SetVersionTemplate("htmlclay {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.Flags().BoolVar(&options.noTray, "no-tray", false, "show no tray icon")
	root.Flags().BoolVar(&options.noBrowser, "no-browser", false, "open no browser tab")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false
	openInBrowser := func(ctx context.Context, file string) error { return openFiles(ctx, os.Stderr, []string{file}, true) }
	group("Pages:", openCommand(), newCommand(), exportCommand(), dataCommand(), closeCommand(), trustCommand(), untrustCommand())
	group("Agents and programs:", agentCommand(), mcpCommand(), wirecli.Command(openInBrowser), cancelCommand(), detachCommand(), htmdcli.Command())
	group("History:", undoCommand(), historyCommand(), diffCommand(), missingCommand(), restoreCommand(), chooseCommand())
	group("The app:", statusCommand(), quitCommand(), doctorCommand(), installCommand(), uninstallCommand())
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	if version == "" {
		return "dev"
	}
	return version
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
}

// operands accepts from least to most arguments.
func operands(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("an argument is missing"))
		case len(args) > most:
			return usageError(cmd, errors.New("too many arguments"))
		case slices.Contains(args, ""): // as from a shell variable that is not set
			return usageError(cmd, errors.New("an argument is empty"))
		}
		return nil
	}
}

// noSuchCommand refuses any argument of a command that only groups others.
func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, below := range cmd.Commands() {
		names = append(names, below.Name())
	}
	return fmt.Errorf("`%s` has no command %q; choose one of %s", cmd.CommandPath(), args[0], strings.Join(names, ", "))
}

func completeDocuments(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"htmlclay", "html", "htm"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// say prints one line, in which users' text stays text.
func say(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, plain.Line(fmt.Sprintf(format, args...)))
}

func printJSON(out io.Writer, value any) error {
	encoded := jsontext.Value(wire.JSON(value))
	_ = encoded.Indent(jsontext.WithIndent("  ")) // it has just been encoded
	return terminal.PrintJSON(out, encoded)
}
