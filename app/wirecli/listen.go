package wirecli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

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

// printJSON prints a value on one line. JSON may hold DEL and the C1 controls as they are, and a terminal would obey them.
func printJSON(w io.Writer, value []byte) error {
	var line strings.Builder
	for _, r := range strings.TrimSpace(string(value)) {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			line.WriteByte(' ')
		case unicode.IsControl(r):
			fmt.Fprintf(&line, `\u%04x`, r)
		default:
			line.WriteRune(r)
		}
	}
	_, err := fmt.Fprintln(w, line.String())
	return err
}
