package site

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The registry remembers this many moves, and a file this many hostnames that it has left.
const (
	maxMoves  = 200
	maxFormer = 8
)

// Move is where a file or a folder has gone. What was in a folder went with it, unless it has a Move of its own.
type Move struct {
	To string `json:"to"`
	// Guessed is set if only its content says so. Then it takes no trust and no agent along.
	Guessed bool `json:"guessed,omitempty"`
}

// Moves happened all at once, so two may swap. The keys are the old paths.
type Moves map[string]Move

// Of gives the place that a path has after the moves.
func (m Moves) Of(path string) string { return m.find(path).To }

// OfConsent is Of for something that the person has allowed at a path.
func (m Moves) OfConsent(path string) string {
	if move := m.find(path); !move.Guessed {
		return move.To
	}
	return path
}

func (m Moves) find(path string) Move {
	for from := path; from != filepath.Dir(from); from = filepath.Dir(from) {
		if move, found := m[from]; found {
			return Move{To: move.To + strings.TrimPrefix(path, from), Guessed: move.Guessed}
		}
	}
	return Move{To: path}
}

// Batch is Moves with a number that rises. Each of our files notes the last one that it has taken in,
// so a batch that a crash has cut off can be given again.
type Batch struct {
	Number int64 `json:"number"`
	Moves  Moves `json:"moves"`
}

// NextBatch gives a number for a new Batch.
func (r *Registry) NextBatch() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return max(time.Now().UnixMilli(), r.config.LastMoves+1, r.open.LastMoves+1)
}

// Follow gives all that is stored about the moved files and folders to their new paths.
func (r *Registry) Follow(batch Batch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, follow := range []func(Batch) error{r.followInConfig, r.followInAgents, r.followInOpenFiles} {
		if err := follow(batch); err != nil {
			return err
		}
	}
	return nil
}

func (r *Registry) followInConfig(batch Batch) error {
	if r.config.LastMoves >= batch.Number {
		return nil
	}
	next := r.config
	next.SiteSlugs, next.Trusted, next.LastMoves = map[string]string{}, slices.Clone(next.Trusted), batch.Number
	for _, anchor := range slices.Sorted(maps.Keys(r.config.SiteSlugs)) {
		slug, to := r.config.SiteSlugs[anchor], batch.Moves.Of(anchor)
		switch other := next.SiteSlugs[to]; {
		case other == "":
			next.SiteSlugs[to] = slug
		case to == anchor: // the name that came with the folder stays
			next.RetiredSlugs = append(slices.Clip(next.RetiredSlugs), slug)
		default:
			next.SiteSlugs[to], next.RetiredSlugs = slug, append(slices.Clip(next.RetiredSlugs), other)
		}
	}
	for i := range next.Trusted {
		next.Trusted[i].Path = batch.Moves.OfConsent(next.Trusted[i].Path)
	}
	values := map[string]any{"siteSlugs": next.SiteSlugs, "lastMoves": batch.Number}
	if len(next.Trusted) > 0 {
		values["workspaceFolders"] = next.Trusted
	}
	if len(next.RetiredSlugs) > 0 {
		values["retiredSlugs"] = next.RetiredSlugs
	}
	err := r.configFile.store(values)
	if err == nil {
		r.config = next
	}
	return err
}

func (r *Registry) followInAgents(batch Batch) error {
	stored, _, err := load[agentsFile](r.agentsPath())
	if err != nil || len(stored.Agents) == 0 || stored.LastMoves >= batch.Number {
		return err
	}
	for i := range stored.Agents {
		stored.Agents[i].Path = batch.Moves.OfConsent(stored.Agents[i].Path)
	}
	return store(r.agentsPath(), map[string]any{"agents": stored.Agents, "lastMoves": batch.Number})
}

func (r *Registry) followInOpenFiles(batch Batch) error {
	if r.open.LastMoves >= batch.Number {
		return nil
	}
	moves, next := batch.Moves, r.open
	next.LastMoves, next.Recent, next.Folders = batch.Number, each(next.Recent, moves.Of), each(next.Folders, moves.OfConsent)
	next.Moved = append(slices.Clone(next.Moved[max(0, len(next.Moved)+1-maxMoves):]), moves)
	r.open.Folders = next.Folders // the new anchors depend on them
	next.Files = nil
	for _, file := range r.open.Files {
		hasMoved := moves.Of(file.Path) != file.Path
		moved := file
		moved.Path, moved.Anchor, moved.Former = moves.Of(file.Path), moves.Of(file.Anchor), each(file.Former, moves.Of)
		if !hasMoved && moved.Anchor == file.Anchor || r.canServe(moved) {
			next.Files = append(next.Files, moved)
			continue
		}
		moved, err := r.rehouse(moved)
		if err != nil {
			return err
		}
		next.Files = append(next.Files, moved)
	}
	return r.storeOpen(next)
}

// canServe reports whether a file may stay on the hostname that it has.
func (r *Registry) canServe(file File) bool {
	switch {
	case r.config.SiteSlugs[file.Anchor] == "":
		return false
	case file.Anchor == file.Path:
		return r.IsLoose(file.Path)
	case file.Anchor == filepath.Dir(file.Path) && !r.IsLoose(file.Path):
		return true
	}
	return holds(file.Anchor, file.Path) && r.sharedAround(file.Anchor) != ""
}

// rehouse gives a file the hostname of its place. Its tabs can still save on the one that it leaves.
func (r *Registry) rehouse(file File) (File, error) {
	former := append(without(file.Former, file.Anchor), file.Anchor)
	file.Anchor = r.anchorOf(file.Path)
	file.Former = without(former[max(0, len(former)-maxFormer):], file.Anchor)
	return file, r.name(file.Anchor)
}

// separateLooseFiles takes loose files off the hostname of their folder, where format 1 may have them.
func (r *Registry) separateLooseFiles() (err error) {
	next := r.open
	next.Files = slices.Clone(next.Files)
	changed := false
	for i, file := range next.Files {
		if file.Anchor == filepath.Dir(file.Path) && r.anchorOf(file.Path) == file.Path {
			if next.Files[i], err = r.rehouse(file); err != nil {
				return err
			}
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return r.storeOpen(next)
}

// MovedTo gives the place that a file or a folder has had since it last left path, which is path if it never has.
func (r *Registry) MovedTo(path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, moves := range slices.Backward(r.open.Moved) {
		if moves.Of(path) == path {
			continue
		}
		for _, later := range r.open.Moved[i:] {
			path = later.Of(path)
		}
		break
	}
	return path
}

// ServedAt lists the open files that have this decoded path in their address. One in home and one outside it may share it.
func (r *Registry) ServedAt(urlPath string) (files []File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, file := range r.open.Files {
		if strings.HasSuffix(filepath.ToSlash(file.Path), urlPath) && "/"+r.Relative(file.Path) == urlPath {
			files = append(files, file)
		}
	}
	return files
}

// IsAt reports whether the file's tabs may be on the anchor's hostname.
func (f File) IsAt(anchor string) bool {
	return f.Anchor == anchor || slices.Contains(f.Former, anchor)
}

func each(paths []string, change func(string) string) (changed []string) {
	for _, path := range paths {
		changed = append(changed, change(path))
	}
	return changed
}
