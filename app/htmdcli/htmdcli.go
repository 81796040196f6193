// Package htmdcli is the `htmlclay htmd` command: two filters between text
// and .htmd events.
package htmdcli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"htmlclay/wire/answer"
	"htmlclay/wire/htmd"
)

// Command returns `htmd` with its subcommands.
func Command() *cobra.Command {
	command := &cobra.Command{
		Use:   "htmd",
		Short: "Convert between text and .htmd events",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("htmd needs a subcommand: encode or decode")
		},
	}
	command.AddCommand(encodeCommand(), decodeCommand())
	return command
}

func encodeCommand() *cobra.Command {
	var formatName string
	command := &cobra.Command{
		Use:     "encode",
		Short:   "Turn the text on stdin into a document, as it arrives",
		Example: "  echo 'Hello, **page**' | htmlclay htmd encode --format jsonl",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			format, err := htmd.ParseFormat(formatName)
			if err != nil {
				return err
			}
			events := htmd.StreamText(htmd.Chunks(command.InOrStdin()), htmd.TextOptions{})
			return htmd.Write(command.Context(), command.OutOrStdout(), format, events)
		},
	}
	command.Flags().StringVar(&formatName, "format", string(htmd.SSE), "sse or jsonl")
	return command
}

func decodeCommand() *cobra.Command {
	var text bool
	command := &cobra.Command{
		Use:     "decode",
		Short:   "Check each event on stdin (SSE or JSONL) and print it as a JSON line",
		Example: "  htmlclay htmd decode --text < answer.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if text {
				return printText(command)
			}
			return printEvents(command)
		},
	}
	command.Flags().BoolVar(&text, "text", false, "print the document's final text instead")
	return command
}

func printEvents(command *cobra.Command) error {
	out := bufio.NewWriter(command.OutOrStdout())
	events := htmd.Read(flushingReader{command.InOrStdin(), out}, htmd.Auto)
	return cmp.Or(htmd.Write(command.Context(), out, htmd.JSONL, events), out.Flush())
}

// flushingReader lets output gather only while more input is at hand.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (f flushingReader) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.in.Read(p)
}

// printText prints what text there is, also when the document failed.
func printText(command *cobra.Command) error {
	document := htmd.NewDocument(htmd.Limits{RegionBytes: answer.MaxText, DocumentBytes: answer.MaxText})
	failure := assemble(document, command.InOrStdin(), command.ErrOrStderr())
	_, err := io.WriteString(command.OutOrStdout(), document.Text())
	return cmp.Or(failure, err)
}

// assemble goes on past whatever the protocol calls recoverable, with a warning.
func assemble(document *htmd.Document, in io.Reader, warnings io.Writer) error {
	warn := func(err error) { _, _ = fmt.Fprintln(warnings, "htmlclay: warning:", err) }
	number := 0
	for event, err := range htmd.Read(in, htmd.Auto) {
		if err != nil {
			return err
		}
		number++
		wasClosed := document.Closed()
		applied, err := document.Apply(event)
		if applied && event.Type == htmd.TypeError {
			err = fmt.Errorf("the producer reports %q", event.Message)
		}
		if err == nil {
			continue
		}
		err = fmt.Errorf("wire message %d: %w", number, err)
		if document.Closed() && !wasClosed {
			return err
		}
		warn(err)
	}
	if number > 0 && !document.Complete() {
		warn(errors.New("the stream ended before doc-done, so the text may be incomplete"))
	}
	return nil
}
