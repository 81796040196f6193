package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/app/terminal"
	"htmlclay/server/data"
)

var errTooMuchData = errors.New("the data is larger than 1 MB; send only the keys that change")

func dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data",
		Short: "Read a page as JSON, or write JSON into it",
		Long: `Read a page as JSON, or write JSON into it. RULES map keys to CSS selectors. Without them, those in the
page's <script data-rules-name="api" data-rules-version="1"> count.`,
		Example: `  htmlclay data get notes.html '{title:"h1", items:"li[]", links:["a",{text:".", to:"@href"}]}'
  echo '{"title":"Monday"}' | htmlclay data set notes.html '{title:"h1"}'`,
		Args: noSuchCommand,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(dataGetCommand(), dataSetCommand())
	return cmd
}

func dataGetCommand() *cobra.Command {
	var withEtag bool
	cmd := &cobra.Command{
		Use:               "get FILE [RULES]",
		Short:             "Print a page's data as JSON",
		Args:              operands(1, 2),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			return callData(cmd, args, instance.DataCall{}, withEtag)
		},
	}
	cmd.Flags().BoolVar(&withEtag, "etag", false, `print {"etag": …, "data": …}, for data set --if-match`)
	return cmd
}

func dataSetCommand() *cobra.Command {
	call := instance.DataCall{Writer: "htmlclay data set"}
	cmd := &cobra.Command{
		Use:               "set FILE [RULES]",
		Short:             "Write the JSON on stdin into a page, and print its data as it is then",
		Args:              operands(1, 2),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if terminal.Is(cmd.InOrStdin()) {
				say(cmd.ErrOrStderr(), "Type the JSON, and end it with Ctrl+D.")
			}
			if call.Body, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), data.MaxBody+1)); err != nil {
				return err
			}
			return callData(cmd, args, call, false)
		},
	}
	cmd.Flags().StringVar(&call.IfMatch, "if-match", "", "write only if the file still has this `ETAG`, from data get --etag")
	return cmd
}

func callData(cmd *cobra.Command, args []string, call instance.DataCall, withEtag bool) error {
	if len(args) > 1 {
		if call.Rules = args[1]; strings.TrimSpace(call.Rules) == "" {
			return usageError(cmd, errors.New("RULES is empty; leave it out to use the page's own"))
		}
	}
	if len(call.Body) > data.MaxBody {
		return errTooMuchData
	}
	app, path, err := clientFor(cmd, args[0])
	if err != nil {
		return err
	}
	call.File = path
	answer, err := app.Data(cmd.Context(), call)
	if err != nil {
		return err
	}
	printed := jsontext.Value(answer.JSON)
	if withEtag {
		printed = fmt.Appendf(nil, `{"etag":%q,"data":%s}`, answer.Etag, printed)
	}
	if terminal.Is(cmd.OutOrStdout()) {
		_ = printed.Indent(jsontext.WithIndent("  ")) // the app wrote it
	}
	return terminal.PrintJSON(cmd.OutOrStdout(), printed)
}
