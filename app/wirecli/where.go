package wirecli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"htmlclay/wire"
	"htmlclay/wire/client"
)

const whereTimeout = 15 * time.Second

func whereCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "where FILE [flags]", Short: "Print the origin that serves the file"}
	return fileCommand(cmd, oneFile, func(in invocation) error {
		ctx, cancel := context.WithTimeout(in.ctx, whereTimeout)
		defer cancel()
		answer := struct {
			File string `json:"file"`
			client.Location
			State  string `json:"state"`
			Status int    `json:"status,omitempty"`
		}{File: in.client.File(), State: "live"}

		var err error
		answer.Location, err = in.client.Where(ctx)
		refused, isRefused := errors.AsType[*client.RefusedError](err)
		switch {
		case isRefused:
			answer.Location, answer.State, answer.Status = refused.Location, "refused", refused.Status
		case errors.Is(err, context.DeadlineExceeded):
			return errTimeout
		case err != nil:
			return err
		}
		return cmp.Or(printJSON(in.stdout, wire.JSON(answer)), err)
	})
}
