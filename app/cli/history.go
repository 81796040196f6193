package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/server/control"
)

func historyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "history FILE",
		Short:             "List a file's versions, newest first, also after it was deleted",
		Args:              operands(1, 1),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, path, err := clientFor(cmd, args[0])
			if err != nil {
				return err
			}
			versions, err := client.History(cmd.Context(), path)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), versions)
			}
			say(cmd.OutOrStdout(), "%7s  %-19s  %9s  %s", "VERSION", "WHEN", "BYTES", "WHO")
			for _, v := range versions {
				say(cmd.OutOrStdout(), "%7d  %s  %9d  %s", v.Number, v.Time.Local().Format(time.DateTime), v.Size, author(v))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func missingCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "missing",
		Short: "List the pages that were deleted, which restore can bring back",
		Args:  operands(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := starting.client(cmd.Context())
			if err != nil {
				return err
			}
			result, err := client.Do(cmd.Context(), control.Action{Verb: control.ListMissing})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), append([]control.Missing{}, result.Missing...))
			case len(result.Missing) == 0:
				say(cmd.OutOrStdout(), "No page is missing.")
				return nil
			}
			say(cmd.OutOrStdout(), "%-19s  %s", "LAST SAVED", "FILE")
			for _, page := range result.Missing {
				say(cmd.OutOrStdout(), "%s  %s", page.Saved.Local().Format(time.DateTime), page.Path)
			}
			say(cmd.OutOrStdout(), "Bring one back with: htmlclay restore FILE")
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func author(v control.Version) string {
	switch {
	case v.Who == "program":
		return fmt.Sprintf("program: %s “%s”", v.Command, v.Text)
	case v.Text != "":
		return v.Who + " of " + v.Text
	}
	return v.Who
}

func versionNumbers(args []string) ([]int, error) {
	numbers := make([]int, len(args))
	for i, arg := range args {
		var err error
		if numbers[i], err = strconv.Atoi(arg); err != nil || numbers[i] < 1 {
			return nil, fmt.Errorf("%q is not a version; use a number from `htmlclay history`", arg)
		}
	}
	return numbers, nil
}

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff FILE [FROM [TO]]",
		Short: "Show what changed, word by word",
		Long:  "Show what changed, as [-removed-] and {+added+} words in the lines that changed.",
		Example: `  htmlclay diff notes.htmlclay        the last change
  htmlclay diff notes.htmlclay 12     from version 12 to the file as it is now
  htmlclay diff notes.htmlclay 12 15  from version 12 to version 15`,
		Args:              operands(1, 3),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			numbers, err := versionNumbers(args[1:])
			if err != nil {
				return err
			}
			client, path, err := clientFor(cmd, args[0])
			if err != nil {
				return err
			}
			numbers = append(numbers, 0, 0)
			lines, err := diffLines(cmd.Context(), client, path, numbers[0], numbers[1])
			for _, line := range lines {
				say(cmd.OutOrStdout(), "%s", line)
			}
			return err
		},
	}
}

// diffLines compares two versions. A to of 0 is the file as it is now. With a from of 0, it shows the last change up to to.
func diffLines(ctx context.Context, app instance.Client, path string, from, to int) ([]string, error) {
	if from == 0 {
		versions, err := app.History(ctx, path)
		if err != nil {
			return nil, err
		}
		from, to = -1, cmp.Or(to, versions[0].Number)
	}
	spans, err := app.Diff(ctx, path, from, to)
	if err != nil {
		return nil, err
	}
	if lines := changedLines(spans); len(lines) > 0 {
		return lines, nil
	}
	return []string{"No difference."}, nil
}

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "restore FILE [VERSION]",
		Short:             "Make an earlier version the file's content, or bring back a deleted file",
		Long:              "Make an earlier version the file's content; what it replaces stays in history.\nWithout VERSION it restores the newest, which brings back a deleted file.",
		Example:           "  htmlclay restore notes.htmlclay 12",
		Args:              operands(1, 2),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			numbers, err := versionNumbers(args[1:])
			if err != nil {
				return err
			}
			if _, missing := os.Lstat(args[0]); len(numbers) == 0 && missing != nil {
				return starting.ask(cmd, control.Action{Verb: control.BringBack, Path: args[0]})
			}
			if len(numbers) == 0 {
				client, path, err := clientFor(cmd, args[0])
				if err != nil {
					return err
				}
				versions, err := client.History(cmd.Context(), path)
				if err != nil {
					return err
				}
				numbers = []int{versions[0].Number}
			}
			return starting.ask(cmd, control.Action{Verb: control.Restore, Path: args[0], Version: numbers[0]})
		},
	}
}
