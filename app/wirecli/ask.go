package wirecli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"htmlclay/app/terminal"
	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/client"
	"htmlclay/wire/plain"
)

// outcomeSlack is how much longer than the handler may take we wait to hear how a request ended.
const outcomeSlack = 2 * wire.CancelGrace

func askCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask FILE TEXT [flags]",
		Short: "Send a request and print the answer",
		Long: `Send a request to the file's handler, as the page would, and wait for it to end.
Progress goes to stderr and the answer to stdout. Ctrl+C cancels the request.`,
		Example: `  htmlclay wire ask notes.htmlclay "shorten the intro"`,
	}
	return fileCommand(cmd, func(_ *cobra.Command, args []string) error {
		if len(args) != 2 || args[0] == "" || strings.TrimSpace(args[1]) == "" {
			return errors.New("name one file, then the request in quotes")
		}
		return nil
	}, ask)
}

func ask(in invocation) error {
	// The stream outlives Ctrl+C, to bring the end of the cancelled request.
	ctx, giveUp := context.WithCancelCause(context.WithoutCancel(in.ctx))
	defer giveUp(nil)
	// The first attachment is no news, but a break is.
	var wasAttached atomic.Bool
	stream, err := in.client.Subscribe(ctx, client.Role{}, func(format string, args ...any) {
		if wasAttached.Swap(true) {
			in.logf("[wire] "+format, args...)
		}
	})
	if err != nil {
		return err
	}
	defer stream.Close()
	if in.ctx.Err() != nil {
		return errCancelled
	}

	id, text := uuid.NewString(), in.args[0]
	receipt, _, err := in.client.Send(ctx, wire.Frame{Type: wire.TypeRequest, ID: id, Text: text, Payload: wire.JSON(map[string]string{"said": text})})
	if err != nil {
		return err
	}
	if receipt.Delivered == 0 {
		return errNoHandler
	}
	cancel := func() error {
		_, _, err := in.client.Send(context.WithoutCancel(ctx), wire.Frame{Type: wire.TypeCancel, ID: id})
		return err
	}
	defer context.AfterFunc(in.ctx, func() {
		if err := cancel(); err != nil {
			giveUp(fmt.Errorf("could not cancel the request: %w", err))
		}
		time.AfterFunc(outcomeSlack, func() { giveUp(errCancelled) })
	})()

	patience := wire.SilenceLimit
	silence := time.AfterFunc(patience+outcomeSlack, func() { giveUp(errors.New("the app stopped responding, so the request's outcome is unknown")) })
	defer silence.Stop()
	out := &printer{invocation: in, transcript: answer.NewTranscript(), toTerminal: terminal.Is(in.stdout)}
	for {
		message, err := stream.Next()
		if err != nil {
			return cmp.Or(context.Cause(ctx), err, out.finish())
		}
		if message.ID != id {
			continue
		}
		if message.Type == wire.TypeAck {
			patience = message.Patience()
		}
		silence.Reset(patience + outcomeSlack)
		if err := out.show(message.Frame); err != nil {
			return cmp.Or(err, cancel())
		}
		if message.Terminal() {
			return cmp.Or(out.finish(), out.outcome(message.Frame))
		}
	}
}

// printer writes one request's progress to stderr and its answer to stdout.
type printer struct {
	invocation
	reader     answer.Reader
	transcript *answer.Transcript
	toTerminal bool
	// midLine is set while what was written lacks a final newline.
	midLine bool
}

func (p *printer) show(frame wire.Frame) error {
	events := p.reader.Events(frame)
	isProgress := frame.Type == wire.TypeStatus && !frame.Answers()
	// An answer that came as events has no room for the text of the done frame.
	isLeftOver := frame.Type == wire.TypeDone && frame.Text != "" && len(events) == 0
	if isProgress || isLeftOver {
		p.logf("%s", frame.Text)
	}
	var text strings.Builder
	for _, event := range events {
		added, err := p.transcript.Apply(event)
		if err != nil {
			return err
		}
		text.WriteString(added)
	}
	return p.write(text.String())
}

// finish writes what is left. What was printed can't be taken back, so an answer that was revised follows it in full.
func (p *printer) finish() error {
	rest, replaces := p.transcript.Rest()
	if replaces {
		if err := p.endLine(); err != nil {
			return err
		}
		p.logf("The handler revised its answer. The final text follows.")
	}
	return cmp.Or(p.write(rest), p.endLine())
}

func (p *printer) outcome(last wire.Frame) error {
	switch {
	case last.Cancelled():
		return errCancelled
	case last.Type == wire.TypeError:
		return errors.New(cmp.Or(last.Text, "the request failed"))
	case last.Payload != nil:
		return printJSON(p.stdout, last.Payload)
	}
	return nil
}

func (p *printer) endLine() error {
	if !p.midLine {
		return nil
	}
	return p.write("\n")
}

func (p *printer) write(text string) error {
	if p.toTerminal {
		text = plain.Text(text)
	}
	if text == "" {
		return nil
	}
	p.midLine = !strings.HasSuffix(text, "\n")
	_, err := io.WriteString(p.stdout, text)
	return err
}
