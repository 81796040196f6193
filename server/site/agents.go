package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Agent is a person's consent to start an agent for the pages in and below a folder.
type Agent struct {
	// Path is the folder, or a loose page.
	Path string `json:"path"`
	// Name is that of an agent which we know. Any other has a Command.
	Name    string   `json:"name,omitempty"`
	Command []string `json:"command,omitempty"`
}

// agentsFile is agents.json.
type agentsFile struct {
	Agents []Agent `json:"agents"`
	// LastMoves is the number of the last Batch.
	LastMoves int64 `json:"lastMoves"`
}

func (d Dirs) agentsPath() string { return filepath.Join(d.Config, "agents.json") }

// StoredAgents reads the consents for a process that is not the app. It changes nothing.
func (d Dirs) StoredAgents() ([]Agent, error) {
	data, err := os.ReadFile(d.agentsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stored agentsFile
	if err = cmp.Or(err, json.Unmarshal(data, &stored)); err != nil {
		return nil, fmt.Errorf("reading %s: %w", d.agentsPath(), err)
	}
	return stored.Agents, nil
}

// Agents returns the stored consents. The problem says where a damaged file went.
func (r *Registry) Agents() (agents []Agent, problem string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stored, problem, err := load[agentsFile](r.agentsPath())
	return stored.Agents, problem, err
}

// SetAgent stores a consent, in place of the last one for its path.
func (r *Registry) SetAgent(agent Agent) error { return r.replaceAgent(agent.Path, agent) }

// RemoveAgent forgets the consent for a path.
func (r *Registry) RemoveAgent(path string) error { return r.replaceAgent(path) }

func (r *Registry) replaceAgent(path string, with ...Agent) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	stored, _, err := load[agentsFile](r.agentsPath())
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(stored.Agents, func(agent Agent) bool { return agent.Path == path })
	return store(r.agentsPath(), map[string]any{"agents": append(others, with...), "lastMoves": r.config.LastMoves})
}
