package agent

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"htmlclay/server/atomicfile"
	"htmlclay/server/lazy"
	"htmlclay/wire"
	"htmlclay/wire/handler/process"
	"htmlclay/wire/plain"
)

const (
	stopGrace   = 1500 * time.Millisecond
	outputGrace = 250 * time.Millisecond
	// keptComplaints is how many of its last lines on stderr explain an agent's end.
	keptComplaints = 3
)

var (
	errNotSignedIn = errors.New("not signed in")
	errGone        = errors.New("it stopped unexpectedly")
	signInTrouble  = lazy.Regexp(`(?i)not (logged|signed) in|/login|authenticat|unauthori[sz]ed|api[ _-]?key|\b401\b`)
)

// launch is one start of an agent's program.
type launch struct {
	// ctx ends the program, and ends when the program does.
	ctx          context.Context
	stop         context.CancelFunc
	conversation *conversation
	kind         kind

	// dir is the working folder. It is ours, so no settings or hooks of the page's folder are found from it.
	dir     string
	program string
	child   *process.Child
	reading sync.WaitGroup
	// complaints may be read once the launch is closed.
	complaints []string
}

// turn is the request that the agent works on now, or nil.
func (l *launch) turn() *turn { return l.conversation.current.Load() }

func (l *launch) page() Page { return l.conversation.rights.page }

func (l *launch) open() (s session, err error) {
	agents := l.conversation.agents
	if l.program, err = agents.Finder.locate(l.kind); err != nil {
		return nil, err
	}
	// The same folder each time, since agents keep a record of every folder that they have run in.
	l.dir = filepath.Join(agents.Sites.State, "agents", "work")
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	return l.kind.open(l)
}

// writeSettings stores a file for the agent to read at its start, outside its working folder.
func (l *launch) writeSettings(name, content string) (path string, err error) {
	path = filepath.Join(filepath.Dir(l.dir), name)
	return path, atomicfile.Write(path, []byte(content), 0o600)
}

// start runs the agent's program, with more variables in its environment.
func (l *launch) start(args []string, env ...string) (err error) {
	// Windows runs such a script through cmd.exe, which would take a part of a folder's name for a command.
	isBatch := slices.Contains([]string{".cmd", ".bat"}, strings.ToLower(filepath.Ext(l.program)))
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.ContainsAny(arg, `&|<>^%!"`) }); isBatch && i >= 0 {
		return fmt.Errorf("%s can't be given %s safely; rename it without punctuation", filepath.Base(l.program), args[i])
	}
	spec := process.Spec{Path: l.program, Args: append([]string{l.program}, args...), Dir: l.dir, Interactive: true}
	if l.child, err = l.spawn(spec, env...); err != nil {
		return err
	}
	l.reading.Go(func() { l.keepComplaints(l.child.Stderr) })
	l.reading.Go(func() {
		_ = l.child.Wait() // its words say more than its exit code
		l.stop()
	})
	return nil
}

func (l *launch) spawn(spec process.Spec, env ...string) (*process.Child, error) {
	agents := l.conversation.agents
	guard, err := agents.processGuard()
	if err != nil {
		return nil, err
	}
	spec.Env = slices.Concat(agents.Finder.environment(l.program), []string{"PWD=" + spec.Dir}, env)
	spec.Marks = []string{"HTMLCLAY_WIRE_FILE=" + l.page().Path, "HTMLCLAY_AGENT_RUN=" + rand.Text()}
	return guard.Start(spec, outputGrace, outputGrace)
}

func (l *launch) keepComplaints(stderr io.Reader) {
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if line := strings.TrimSpace(plain.Line(lines.Text())); line != "" {
			l.complaints = append(l.complaints, wire.Cut(line, 300))
			l.complaints = l.complaints[max(0, len(l.complaints)-keptComplaints):]
		}
	}
	_, _ = io.Copy(io.Discard, stderr) // after a line that was too long
}

// close ends the program with all that it started.
func (l *launch) close() {
	l.stop()
	if l.child == nil {
		return
	}
	l.child.Input.Close()
	l.child.Stop(stopGrace)
	l.reading.Wait()
	l.child.Close()
}

// explain words a failure for the person, once the launch is closed.
func (l *launch) explain(err error) error {
	if errors.Is(err, errGone) && len(l.complaints) > 0 {
		err = fmt.Errorf("%w: %s", err, strings.Join(l.complaints, " "))
	}
	switch {
	case errors.Is(err, errNotSignedIn):
		return fmt.Errorf("%s is not signed in. %s, then try again", l.kind.title, l.kind.signIn)
	case l.kind.signIn != "" && signInTrouble().MatchString(err.Error()):
		return fmt.Errorf("%s may not be signed in. %s, then try again. It said: %w", l.kind.title, l.kind.signIn, err)
	}
	return fmt.Errorf("%s: %w", l.kind.title, err)
}
