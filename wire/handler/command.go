package handler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"htmlclay/wire"
	"htmlclay/wire/handler/process"
)

// How long a command's output is still read after it has exited, since a background child may hold the pipe.
const (
	linger           = 250 * time.Millisecond
	structuredLinger = 2 * time.Second
)

// Protocol says what a command's stdout means.
type Protocol string

// The protocols.
const (
	Raw   Protocol = "raw"   // each line is a status
	JSONL Protocol = "jsonl" // status records, then a result or an error; the Server must be Structured
	Text  Protocol = "text"  // the answer, in Markdown
	HTMD  Protocol = "htmd"  // the answer, as .htmd events in JSONL or SSE
)

// A reader turns stdout into frames. Its error stops the command. Otherwise verdict,
// unless it is nil, says whether a command that exited 0 has done its job.
type reader func(r *Request, stdout *process.Output) (verdict, err error)

var readers = map[Protocol]reader{Raw: readRaw, JSONL: readRecords, Text: readText, HTMD: readEvents}

// Command runs a program, with no shell, once for each request.
type Command struct {
	path     string
	args     []string
	protocol Protocol
	guard    *process.Guard
}

// NewCommand fails for a program that is missing or not executable.
func NewCommand(args []string, protocol Protocol) (*Command, error) {
	if readers[protocol] == nil {
		return nil, fmt.Errorf("unknown protocol %q: use raw, jsonl, text or htmd", protocol)
	}
	if len(args) == 0 {
		return nil, errors.New("no command to run")
	}
	path, err := exec.LookPath(args[0])
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		hint := "check its name, or give its path"
		if errors.Is(err, os.ErrPermission) {
			hint = "make it executable, or name its interpreter first"
		}
		return nil, fmt.Errorf("cannot run %s: %w; %s", args[0], lookup.Err, hint)
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	guard, err := process.NewGuard()
	if err != nil {
		return nil, err
	}
	return &Command{path: path, args: args, protocol: protocol, guard: guard}, nil
}

// Close is for when no more requests will run.
func (c *Command) Close() { c.guard.Close() }

// String is the command line, for people.
func (c *Command) String() string { return CommandLine(c.args) }

// CommandLine joins a command's words, for people.
func CommandLine(args []string) string {
	words := make([]string, len(args))
	for i, word := range args {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\r\n'\"") {
			words[i] = strconv.Quote(word)
		}
	}
	return wire.Cut(strings.Join(words, " "), wire.MaxText)
}

// Handle is the Func that runs the command. If ctx ends, it returns once the command's whole process tree has stopped.
func (c *Command) Handle(ctx context.Context, r *Request) error {
	spec, stdoutLinger := c.spec(r), linger
	if c.protocol == JSONL {
		stdoutLinger = structuredLinger
	}
	child, err := c.guard.Start(spec, stdoutLinger, linger)
	if err != nil {
		return hostError(wire.CodeStartFailed, "cannot start %s: %v", c.args[0], err)
	}
	defer child.Close()

	var work sync.WaitGroup
	var lastWords string
	work.Go(func() {
		readLines(child.Stderr, func(line string) {
			line = wire.Cut(line, wire.MaxText)
			r.log.printf(r.ID, "%s", line)
			lastWords = cmp.Or(strings.TrimSpace(line), lastWords)
		})
	})
	stopTree := sync.OnceFunc(func() { child.Stop(wire.CancelGrace) })
	defer context.AfterFunc(ctx, stopTree)()

	verdict, badOutput := readers[c.protocol](r, child.Stdout)
	if badOutput != nil {
		work.Go(func() { _, _ = io.Copy(io.Discard, child.Stdout) })
		stopTree()
	}
	exit := child.Wait()
	work.Wait()
	switch {
	case ctx.Err() != nil:
		stopTree()
		return ctx.Err()
	case badOutput != nil:
		return badOutput
	case exit != nil && lastWords != "":
		return hostError(wire.CodeCrashed, "%v: %s", exit, lastWords)
	case exit != nil:
		return hostError(wire.CodeCrashed, "%v", exit)
	}
	return verdict
}

func (c *Command) spec(r *Request) process.Spec {
	spec := process.Spec{Path: c.path, Args: c.args, Marks: []string{"HTMLCLAY_WIRE_FILE=" + r.File, "HTMLCLAY_WIRE_ID=" + r.ID}}
	envelope := struct {
		wire.Frame
		HelperProtocol int `json:"helperProtocol,omitempty"`
	}{Frame: r.Frame}
	if c.protocol == JSONL {
		spec.Dir, envelope.HelperProtocol = filepath.Dir(r.File), 1
	}
	spec.Stdin = append(wire.JSON(envelope), '\n')
	return spec
}
