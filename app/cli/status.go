package cli

import (
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/document/passage"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List open files, their handlers and running requests",
		Args:  operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := ifRunning.client(cmd.Context())
			if err != nil {
				return err
			}
			status, err := client.Status(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), status)
			}
			printStatus(cmd.OutOrStdout(), status)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printStatus(out io.Writer, status control.Status) {
	say(out, "htmlclay %s is running (pid %d). Home page: %s", status.Version, status.PID, status.HomeURL)
	for _, problem := range status.Problems {
		say(out, "Problem: %s", problem)
	}
	for _, folder := range status.Folders {
		say(out, "Open folder: %s", folder.Path)
	}
	for _, folder := range status.Trusted {
		say(out, "Trusted: %s", folder)
	}
	for _, chosen := range status.Agents {
		say(out, "Agent: %s, for %s", chosen.Title, chosen.Path)
	}
	for _, handler := range status.FolderHandlers {
		say(out, "Handler: %s, for %s", handler.Command, handler.Path)
	}
	if len(status.Files) == 0 {
		say(out, "No file is open. Open one with: htmlclay open FILE")
	}
	for _, file := range status.Files {
		say(out, "")
		printFile(out, file)
	}
}

var choiceReasons = map[document.Kind]string{
	document.Conflict: "two writers changed the same words",
	document.Kept:     "changes that a write lacked were merged back",
	document.Dropped:  "a later change replaced or removed recent edits",
	document.Unmerged: "a tab's text could not be merged",
}

func printFile(out io.Writer, file control.File) {
	say(out, "%s", file.Path)
	say(out, "  address  %s", file.URL)
	say(out, "  tabs     %d", file.Tabs)
	switch handler := file.Handler; {
	case handler == nil:
		say(out, "  handler  none")
	case handler.Agent:
		say(out, "  handler  %s (the agent of %s)", handler.Command, handler.Path)
	case handler.Path != file.Path:
		say(out, "  handler  %s (for %s, since %s)", handler.Command, handler.Path, handler.Since.Local().Format(time.DateTime))
	default:
		say(out, "  handler  %s (since %s)", handler.Command, handler.Since.Local().Format(time.DateTime))
	}
	for _, request := range file.Requests {
		say(out, "  request  %.8s  %s  “%s”  %s", request.ID, time.Since(request.Started).Round(time.Second), request.Text, request.Status)
	}
	for _, question := range file.Questions {
		say(out, "  question %s  %s; answer with `htmlclay agent allow` or `refuse`", question.ID, question.Text)
		for line := range strings.Lines(question.Detail) {
			say(out, "           | %s", strings.TrimSuffix(line, "\n"))
		}
	}
	if file.Failure != nil {
		say(out, "  failed   “%s”: %s", file.Failure.Text, file.Failure.Error)
	}
	if file.Undo != "" {
		say(out, "  undo     %s", file.Undo)
	}
	for _, choice := range file.Choices {
		answers := "current or other"
		if choice.HasBoth {
			answers = "current, other or both"
		}
		say(out, "  choice   %s  %s; `htmlclay choose` %s", choice.ID, choiceReasons[choice.Kind], answers)
		sayPlaces(out, "           ", choice.Places)
		if choice.Count > len(choice.Places) {
			say(out, "           `htmlclay choose FILE %s` lists all its places", choice.ID)
		}
	}
	if file.Problem != "" {
		say(out, "  problem  %s", file.Problem)
	}
}

func sayPlaces(out io.Writer, indent string, places []passage.Quote) {
	for _, place := range places {
		say(out, "%scurrent “%s”, other “%s”", indent, place.Current, place.Other)
	}
}
