package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// refusal is what an agent is told of a no.
const refusal = "The person did not allow this. Don't look for another way to do it; go on without it, or say what you need."

type access int

const (
	other access = iota
	read
	write
	remove
	command
	network
)

// need is something that an agent is about to do.
type need struct {
	access access
	// paths are the files of a read, write or remove, as the agent spelled them.
	paths []string
	// detail describes anything else: a command line, an address, or a tool with its input.
	detail string
}

func (n need) subject() string {
	if len(n.paths) > 0 {
		return strings.Join(n.paths, "\n")
	}
	return n.detail
}

// wish follows "wants to".
func (n need) wish() string {
	return map[access]string{
		other:   "use a tool",
		read:    "read",
		write:   "write to",
		remove:  "move or delete",
		command: "run a command",
		network: "use the network",
	}[n.access]
}

// doing is the status line.
func (n need) doing() string {
	subject := n.detail
	if len(n.paths) > 0 {
		subject = filepath.Base(n.paths[0])
	}
	return map[access]string{
		other:   "Using ",
		read:    "Reading ",
		write:   "Editing ",
		remove:  "Removing ",
		command: "Running ",
		network: "Fetching ",
	}[n.access] + subject
}

// sameFiles reports whether a yes to the earlier need holds for this one. Editing a file includes reading it.
func (n need) sameFiles(earlier need) bool {
	sameAccess := n.access == earlier.access || n.access == read && earlier.access == write
	return sameAccess && len(n.paths) > 0 && slices.Equal(n.paths, earlier.paths)
}
