//go:build unix

package process

import (
	"syscall"
	"time"
)

const (
	stopPoll = 10 * time.Millisecond
	// killWait bounds the wait for a process that can't be killed.
	killWait = time.Second
)

// tree is a program that leads a session of its own, with all that it started.
type tree struct {
	Leader int
	Marks  [][]byte // bytes, since a file's name needn't be UTF-8
	guard  *Guard
}

// entry is a row of the system's process table.
type entry struct {
	pid, parent int
	// belongs is set if the process is in the tree whoever its parent is.
	belongs bool
}

func (t *tree) stop(grace time.Duration) {
	known := t.members(nil)
	// The group goes first and as one: a shell that saw its child die first would run its next command.
	_ = syscall.Kill(-t.Leader, syscall.SIGTERM)
	for pid := range known {
		if group, _ := syscall.Getpgid(pid); group != t.Leader {
			_ = syscall.Kill(pid, syscall.SIGTERM)
		}
	}
	killAt := time.Now().Add(grace)
	for len(known) > 0 && time.Since(killAt) < killWait {
		if time.Now().After(killAt) {
			_ = syscall.Kill(-t.Leader, syscall.SIGKILL)
			for pid := range known {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		time.Sleep(stopPoll)
		known = t.members(known)
	}
}

// members gives the live processes of the tree. Those known from a moment ago stay members though their parent has died.
func (t *tree) members(known map[int]bool) map[int]bool {
	table := t.processTable()
	members := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			if !members[p.pid] && (p.belongs || known[p.pid] || members[p.parent]) {
				members[p.pid], grew = true, true
			}
		}
	}
	return members
}
