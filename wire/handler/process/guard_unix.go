//go:build unix

package process

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

const (
	guardName = "htmlclay-wire-guard"
	// orphanGrace is short, so that an orphan is gone before the host fails its request.
	orphanGrace = 1500 * time.Millisecond
)

// A process can do nothing about its own kill -9, so a second copy of
// the program keeps watch. It never gets as far as the program's main.
func init() {
	if len(os.Args) == 1 && os.Args[0] == guardName {
		keepWatch(os.Stdin)
		syscall.Exit(0) // os.Exit would linger for a second under the race detector
	}
}

// Guard starts programs, and stops those that are still running if this process dies.
type Guard struct {
	watcher *exec.Cmd
	mu      sync.Mutex
	notes   io.WriteCloser
}

// note tells the watcher that a tree has started or is no longer its business.
type note struct {
	Tree    *tree
	Running bool
}

// NewGuard starts the watcher.
func NewGuard() (*Guard, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	g := &Guard{watcher: &exec.Cmd{Path: self, Args: []string{guardName}, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}}
	if g.notes, err = g.watcher.StdinPipe(); err == nil {
		err = g.watcher.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the process that guards handlers: %w", err)
	}
	return g, nil
}

// Close stops the programs whose Child hasn't been closed, and then the watcher.
func (g *Guard) Close() {
	g.notes.Close()
	_ = g.watcher.Wait()
}

// start gives the program a session of its own, which also keeps the terminal's Ctrl+C from it.
func (g *Guard) start(cmd *exec.Cmd, marks []string) (*tree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t := &tree{Leader: cmd.Process.Pid, guard: g}
	for _, mark := range marks {
		t.Marks = append(t.Marks, []byte(mark))
	}
	g.tell(note{Tree: t, Running: true})
	return t, nil
}

func (t *tree) release() { t.guard.tell(note{Tree: t}) }

func (g *Guard) tell(n note) {
	g.mu.Lock()
	defer g.mu.Unlock()
	_ = json.NewEncoder(g.notes).Encode(n) // if the watcher was killed, all else still works
}

// keepWatch reads notes until the pipe closes, as it does however the parent ends.
func keepWatch(notes io.Reader) {
	running := map[int]*tree{}
	for decoder := json.NewDecoder(notes); ; {
		var n note
		if decoder.Decode(&n) != nil {
			break
		}
		if n.Running {
			running[n.Tree.Leader] = n.Tree
		} else {
			delete(running, n.Tree.Leader)
		}
	}
	var stopping sync.WaitGroup
	for _, t := range running {
		stopping.Go(func() { t.stop(orphanGrace) })
	}
	stopping.Wait()
}
