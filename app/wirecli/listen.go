package wirecli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"htmlclay/app/terminal"
	"htmlclay/wire/client"
)

func listenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "listen FILE [flags]",
		Short:   "Print the file's frames as JSON lines",
		Example: `  htmlclay wire listen notes.htmlclay --handler`,
	}
	role := client.Role{Command: "htmlclay wire listen --handler"}
	cmd.Flags().BoolVar(&role.Handler, "handler", false, "take the handler slot, to answer with 'wire send'")
	return fileCommand(cmd, oneFile, func(in invocation) error {
		stream, err := in.client.Subscribe(in.ctx, role, func(format string, args ...any) { in.logf("[wire] "+format, args...) })
		if err != nil {
			return err
		}
		defer stream.Close()
		for {
			message, err := stream.Next()
			if dismissed, ok := errors.AsType[*client.DismissedError](err); ok {
				in.logf("[wire] %s; stopping", dismissed.Reason)
				return nil
			}
			if err == nil {
				err = printJSON(in.stdout, message.JSON)
			}
			if err != nil {
				return err
			}
		}
	})
}

var onOneLine = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

func printJSON(w io.Writer, value []byte) error {
	return terminal.PrintJSON(w, []byte(onOneLine.Replace(string(value))))
}
