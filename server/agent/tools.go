package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"htmlclay/server/atomicfile"
	"htmlclay/server/document"
	"htmlclay/wire/handler/process"
)

// These are the tools that we run ourselves, for an agent that has none which asks first.

// maxOutput is how much of each of a command's outputs the agent gets.
const maxOutput = 64 << 10

var errRefused = errors.New(refusal) //nolint:staticcheck // the agent reads it as it is

// readFile gives count lines from the first, which is 1. A count of 0 means all.
func (t *turn) readFile(path string, first, count int) (string, error) {
	if !t.permit(need{access: read, paths: []string{path}}) {
		return "", errRefused
	}
	file, err := document.ReadFile(path)
	if err != nil {
		return "", err
	}
	lines := slices.Collect(bytes.Lines(file.Text))
	lines = lines[min(max(first-1, 0), len(lines)):]
	if count > 0 {
		lines = lines[:min(count, len(lines))]
	}
	return string(bytes.Join(lines, nil)), nil
}

func (t *turn) writeFile(path, text string) error {
	return t.change(path, func([]byte) ([]byte, error) { return []byte(text), nil })
}

func (t *turn) editFile(path, old, replacement string) error {
	return t.change(path, func(text []byte) ([]byte, error) {
		if count := bytes.Count(text, []byte(old)); count != 1 || old == "" {
			return nil, fmt.Errorf("old_text must be in the file exactly once, and is there %d times", count)
		}
		return bytes.Replace(text, []byte(old), []byte(replacement), 1), nil
	})
}

// change rewrites a file in its own encoding, or creates it.
func (t *turn) change(path string, rewrite func(text []byte) ([]byte, error)) error {
	if !t.permit(need{access: write, paths: []string{path}}) {
		return errRefused
	}
	for {
		file, err := document.ReadFile(path)
		isNew := errors.Is(err, fs.ErrNotExist)
		if err != nil && !isNew {
			return err
		}
		text, err := rewrite(file.Text)
		if err != nil {
			return err
		}
		if isNew {
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
		}
		err = atomicfile.Replace(path, file.Encoding.Rewrite(file.Raw, file.Text, text), file.Raw)
		if !errors.Is(err, atomicfile.ErrChanged) || t.ctx.Err() != nil {
			return err
		}
	}
}

// runCommand runs a line of shell in the page's folder, and ends it with the request.
func (l *launch) runCommand(t *turn, line string) (string, error) {
	if !t.permit(need{access: command, detail: line}) {
		return "", errRefused
	}
	args := shellCommand(line)
	shell, err := exec.LookPath(args[0])
	if err != nil {
		return "", err
	}
	child, err := l.spawn(process.Spec{Path: shell, Args: args, Dir: filepath.Dir(l.page().Path)})
	if err != nil {
		return "", err
	}
	defer child.Close()
	stop := sync.OnceFunc(func() { child.Stop(stopGrace) })
	defer stop()
	defer context.AfterFunc(t.ctx, stop)()
	var reading sync.WaitGroup
	var stdout, stderr []byte
	reading.Go(func() { stdout = beginningOf(child.Stdout) })
	reading.Go(func() { stderr = beginningOf(child.Stderr) })
	reading.Wait()
	return string(stdout) + string(stderr), child.Wait()
}

func beginningOf(output io.Reader) []byte {
	text, _ := io.ReadAll(io.LimitReader(output, maxOutput))
	if dropped, _ := io.Copy(io.Discard, output); dropped > 0 {
		text = fmt.Appendf(text, "\n[%d more bytes]\n", dropped)
	}
	return text
}
