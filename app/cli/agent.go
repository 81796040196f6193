package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"htmlclay/server/agent"
	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/wire/handler"
)

func agentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agent",
		Short: "Choose the AI agent that answers a folder's pages",
		Long: `Choose the AI agent that answers a folder's pages. The app starts it when a page asks.

Unasked, it may read what the page may read, and edit the page and its web files.
For a command, the network or any other file it needs your yes.`,
		Example: `  htmlclay agent list
  htmlclay agent use ~/pages claude
  htmlclay agent use ~/pages -- goose acp
  htmlclay agent off ~/pages`,
		Args: noSuchCommand,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	off := pathCommand(control.StopAgent, "FOLDER", "Stop a folder's agent, and take back your consent", starting)
	off.Use = "off FOLDER"
	cmd.AddCommand(agentListCommand(), agentUseCommand(), off, registerCommand(),
		questionCommand(control.Allow, "Say yes to an agent's question; status lists them"),
		questionCommand(control.Refuse, "Say no to an agent's question"))
	return cmd
}

// installedAgents looks as the app does, and starts nothing.
func installedAgents(cmd *cobra.Command, dirs site.Dirs) []agent.Installed {
	finder := agent.NewFinder(dirs.Home)
	finder.AskShell(cmd.Context(), func() {})
	finder.Wait()
	return finder.Installed()
}

func agentListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the installed agents, and the folders that have one",
		Args:  operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dirs, err := site.UserDirs()
			if err != nil {
				return err
			}
			chosen, err := dirs.StoredAgents()
			if err != nil {
				return err
			}
			installed := installedAgents(cmd, dirs)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string]any{"installed": installed, "folders": append([]site.Agent{}, chosen...)})
			}
			printAgents(cmd.OutOrStdout(), installed, chosen)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printAgents(out io.Writer, installed []agent.Installed, chosen []site.Agent) {
	missing := agent.Names()
	for _, found := range installed {
		say(out, "%-9s %-14s %s", found.Name, found.Title, cmp.Or(found.Program, "built in"))
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == found.Name })
	}
	if len(missing) > 0 {
		say(out, "Not found: %s", strings.Join(missing, ", "))
	}
	say(out, "")
	if len(chosen) == 0 {
		say(out, "No folder has an agent. Choose one with: htmlclay agent use FOLDER NAME")
	}
	for _, consent := range chosen {
		say(out, "%s uses %s", consent.Path, cmp.Or(consent.Name, handler.CommandLine(consent.Command)))
	}
}

func agentUseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "use FOLDER NAME | use FOLDER -- COMMAND [ARG...]",
		Short: "Let the pages in and below a folder start an agent",
		Long: `Let the pages in and below a folder start an agent, which uses your own account.
NAME is one from "agent list". COMMAND starts any agent that speaks the Agent Client Protocol.`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return completeFolders(cmd, args, typed)
			}
			return agent.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			action := control.Action{Verb: control.UseAgent}
			switch dash := cmd.ArgsLenAtDash(); {
			case dash < 0 && len(args) == 2:
				action.Agent = args[1]
			case dash == 1 && len(args) > 1:
				if action.Command, err = anchored(args[1:]); err != nil {
					return err
				}
			default:
				return usageError(cmd, errors.New("name a folder, then an agent or -- and a command"))
			}
			action.Path = args[0]
			return starting.ask(cmd, action)
		},
	}
}

// anchored makes a command mean the same in the app, which has another PATH and working folder.
func anchored(command []string) (whole []string, err error) {
	whole = slices.Clone(command)
	if whole[0], err = exec.LookPath(command[0]); err != nil {
		return nil, err
	}
	for i, word := range whole {
		// A bare word such as "acp" is a subcommand, even if a file has that name.
		if _, err := os.Stat(word); i == 0 || err == nil && strings.ContainsAny(word, `./\`) {
			if whole[i], err = filepath.Abs(word); err != nil {
				return nil, err
			}
		}
	}
	return whole, nil
}

func questionCommand(verb control.Verb, short string) *cobra.Command {
	return &cobra.Command{
		Use:   string(verb) + " ID",
		Short: short,
		Args:  operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return ifRunning.ask(cmd, control.Action{Verb: verb, Question: args[0]})
		},
	}
}
