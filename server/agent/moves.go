package agent

import (
	"log/slog"
	"maps"
	"slices"
)

// Follow has each agent answer at the path that to gives for its own. The stored consents have moved already.
func (a *Agents) Follow(to func(path string) string) {
	a.choosing.Lock()
	defer a.choosing.Unlock()
	a.mu.Lock()
	paths := slices.Collect(maps.Keys(a.folders))
	a.mu.Unlock()
	var moving []*folder
	for _, path := range paths {
		if to(path) != path {
			moving = append(moving, a.detach(path))
		}
	}
	for _, f := range moving {
		consent := f.Agent
		consent.Path = to(consent.Path)
		if err := a.attach(consent, f.kind); err != nil {
			slog.Warn("moving an agent", "folder", consent.Path, "error", err)
		}
	}
}
