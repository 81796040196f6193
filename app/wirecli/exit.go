package wirecli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/wire"
	"htmlclay/wire/client"
	"htmlclay/wire/plain"
)

// ExitError sets the exit code of a failure that has been printed.
type ExitError int

const (
	exitFailed       = 1
	exitNotRunning   = 2
	exitRecoveryPage = 3
	exitNotOpen      = 4
	exitSlotTaken    = 5
	exitRefused      = 6
	exitNoHandler    = 7
	exitAmbiguous    = 8
	exitNoRequest    = 124
	exitCancelled    = 130
)

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

var (
	errNoHandler = errors.New("no handler is attached")
	errNoRequest = errors.New("no request has come yet; run this again to go on waiting")
	errCancelled = errors.New("cancelled")
	errTimeout   = errors.New("no site answered within 15 seconds")
)

func usageError(cmd *cobra.Command, err error) error {
	cmd.PrintErrf("%s: %s\n\n%s", cmd.CommandPath(), plain.Line(err.Error()), cmd.UsageString())
	return ExitError(exitFailed)
}

// exit prints a command's error, and gives its exit code.
func (in invocation) exit(name string, err error) error {
	file := in.subject
	aboutFile := func(code ExitError) error {
		in.logf("htmlclay wire: %v (%s)", err, file)
		return code
	}
	refused, isRefused := errors.AsType[*client.RefusedError](err)
	ambiguous, isAmbiguous := errors.AsType[*client.AmbiguousError](err)
	answered, isAnswered := errors.AsType[*instance.RefusedError](err)
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return nil
	case errors.Is(err, client.ErrBlocked):
		return aboutFile(exitRefused)
	case errors.Is(err, instance.ErrNotRunning):
		return aboutFile(exitNotRunning)
	case errors.Is(err, errNoRequest):
		return aboutFile(exitNoRequest)
	case isAnswered:
		codes := map[int]ExitError{http.StatusNotFound: exitNotOpen, http.StatusConflict: exitSlotTaken}
		return aboutFile(cmp.Or(codes[answered.Status], exitRefused))
	case errors.Is(err, client.ErrNotRunning):
		defer in.logf("Open the file with `htmlclay open`. If it is open, pass the address in the browser's bar with --origin.")
		return aboutFile(exitNotRunning)
	case errors.Is(err, client.ErrRecoveryPage):
		return aboutFile(exitRecoveryPage)
	case errors.Is(err, client.ErrNotOpen):
		defer in.logf("Open the file with `htmlclay open`.")
		return aboutFile(exitNotOpen)
	case errors.Is(err, errTimeout):
		return aboutFile(exitRefused)
	case isAmbiguous:
		defer fmt.Fprintf(in.stderr, "  HTML Clay:       %s\n  Hyperclay Local: %s\nChoose one with --origin or --port.\n",
			plain.Line(ambiguous.HTMLClay), ambiguous.Hyperclay)
		return aboutFile(exitAmbiguous)
	case isRefused:
		in.logf("htmlclay wire: %v", err)
		if refused.Status == http.StatusConflict {
			in.logf("Another handler is attached to this file. Stop it, or send it away with `htmlclay detach`.")
			return ExitError(exitSlotTaken)
		}
		return ExitError(exitRefused)
	case errors.Is(err, errNoHandler):
		in.logf("htmlclay wire %s: %v to %s", name, err, file)
		in.logf("Attach one with `htmlclay wire serve`, or choose an agent with `htmlclay agent use`.")
		return ExitError(exitNoHandler)
	}
	in.logf("htmlclay wire %s: %v", name, err)
	if errors.Is(err, errCancelled) {
		return ExitError(exitCancelled)
	}
	if _, ok := errors.AsType[*wire.Refusal](err); ok {
		return ExitError(exitRefused)
	}
	return ExitError(exitFailed)
}
