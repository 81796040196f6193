// Package process runs a program so that it can be stopped with everything it started,
// and so that none of it outlives a parent that is killed.
package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// Spec describes a program to run.
type Spec struct {
	Path string
	// Args start with the program's name.
	Args []string
	Dir  string
	// Marks are added to the environment, as NAME=value. Together they must be
	// unique, since Linux counts every process that has them all as part of the tree.
	Marks []string
	// Env is the environment. If it is nil, the program gets ours.
	Env   []string
	Stdin []byte
	// Interactive leaves Stdin unused, and gives the Child an Input.
	Interactive bool
}

// Child is a running program.
type Child struct {
	Stdout, Stderr *Output
	// Input is the stdin of an interactive program.
	Input io.WriteCloser

	tree   *tree
	exited chan struct{}
	exit   error
}

// Start runs a program. Each of its outputs ends at the latest when it has been waited for that long after the exit.
func (g *Guard) Start(spec Spec, stdoutLinger, stderrLinger time.Duration) (*Child, error) {
	cmd := &exec.Cmd{Path: spec.Path, Args: spec.Args, Dir: spec.Dir, Env: spec.Env}
	cmd.Env = append(cmd.Environ(), spec.Marks...)
	// The pipes are our own, because Wait would close those of exec with lines unread.
	stdout, stdoutEnd, stdoutErr := os.Pipe()
	stderr, stderrEnd, stderrErr := os.Pipe()
	defer stdoutEnd.Close()
	defer stderrEnd.Close()
	cmd.Stdout, cmd.Stderr = stdoutEnd, stderrEnd
	stdin, err := cmd.StdinPipe()

	child := &Child{exited: make(chan struct{})}
	if err = errors.Join(stdoutErr, stderrErr, err); err == nil {
		child.tree, err = g.start(cmd, spec.Marks)
	}
	if err != nil {
		stdout.Close()
		stderr.Close()
		return nil, err
	}
	child.Stdout = newOutput(stdout, child.exited, stdoutLinger)
	child.Stderr = newOutput(stderr, child.exited, stderrLinger)
	if spec.Interactive {
		child.Input = stdin
	} else {
		go func() {
			defer stdin.Close()
			_, _ = stdin.Write(spec.Stdin) // a program needn't read it
		}()
	}
	go func() {
		defer close(child.exited)
		child.exit = cmd.Wait()
	}()
	return child, nil
}

// Wait gives the program's exit error. Its children may still be running.
func (c *Child) Wait() error {
	<-c.exited
	return c.exit
}

// Stop asks the whole tree to end, kills what is left after the grace period, and returns when it is gone.
// It asks with SIGTERM, and on Windows with Ctrl+Break.
func (c *Child) Stop(grace time.Duration) { c.tree.stop(grace) }

// Close lets go of the pipes, and of any background children that are still running.
func (c *Child) Close() {
	c.tree.release()
	c.Stdout.close()
	c.Stderr.close()
}
