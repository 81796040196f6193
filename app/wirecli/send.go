package wirecli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"htmlclay/app/terminal"
	"htmlclay/wire"
	"htmlclay/wire/client"
)

// maxStdin is well above the host's limit, so that the refusal of a large frame is normally the host's.
const maxStdin = 16 * wire.MaxFrame

func sendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send FILE --type TYPE [flags]",
		Short: "Send one frame, with its payload on stdin",
		Example: `  echo '{"said":"hello"}' | htmlclay wire send notes.htmlclay --type wire/request --text hello
  htmlclay wire send notes.htmlclay --type wire/done --id 7 </dev/null`,
	}
	var frame wire.Frame
	cmd.Flags().StringVar(&frame.Type, "type", "", "the frame's type, which starts with wire/")
	cmd.Flags().StringVar(&frame.ID, "id", "", "the request's id (default: a new one)")
	cmd.Flags().StringVar(&frame.Text, "text", "", "a line of plain text")
	return fileCommand(cmd, oneFile, func(in invocation) (err error) {
		if !strings.HasPrefix(frame.Type, wire.TypePrefix) {
			return errors.New("--type must start with wire/, as wire/request does")
		}
		frame.ID = cmp.Or(frame.ID, uuid.NewString())
		if frame.Payload, err = in.readPayload(); err != nil {
			return err
		}
		receipt, body, err := in.client.Send(in.ctx, frame)
		if refused, ok := errors.AsType[*client.RefusedError](err); ok {
			body = refused.Body
		}
		if body != nil {
			err = cmp.Or(err, printJSON(in.stdout, body))
		}
		switch {
		case err != nil:
			return err
		case receipt.Refused != nil:
			return receipt.Refused
		case receipt.Delivered == 0:
			return errNoHandler
		}
		return nil
	})
}

// readPayload gives nil if stdin is a terminal or blank.
func (in invocation) readPayload() (json.RawMessage, error) {
	data, err := in.readStdin()
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	if len(data) == maxStdin {
		return nil, errors.New("the payload on stdin is far larger than a frame's 1 MiB")
	}
	var payload json.RawMessage
	if err := json.Unmarshal(data, &payload); err != nil {
		return nil, fmt.Errorf("the payload on stdin is not valid JSON: %w", err)
	}
	return payload, nil
}

// readStdin gives at most maxStdin bytes, and none from a terminal.
func (in invocation) readStdin() ([]byte, error) {
	if terminal.Is(in.stdin) {
		return nil, nil
	}
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(in.stdin, maxStdin))
		read <- err
	}()
	select {
	case <-in.ctx.Done():
		return nil, in.ctx.Err()
	case err := <-read:
		if err != nil {
			return nil, fmt.Errorf("reading stdin: %w", err)
		}
	}
	return data, nil
}
