package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// armAll sets the watches of these targets, and of any whose watches it finds stale. It returns them all.
func (w *Watcher) armAll(pending targets) targets {
	armed := targets{}
	for len(pending) > 0 {
		for t := range pending {
			delete(pending, t)
			w.arm(t, pending)
			armed[t] = true
		}
	}
	return armed
}

// arm watches the folders that lead to the target, from the top down: whatever
// changes meanwhile is then reported by the folder above it.
func (w *Watcher) arm(t *target, stale targets) {
	names, covered := map[string]bool{}, w.events != nil
	watch := func(name string) error {
		alias, err := w.watch(name, stale)
		names[name], names[alias] = true, true
		return err
	}
	var steps []string
	// A route that changed before its watches were set has to be walked again.
	for now := route(t.path); covered && !slices.Equal(steps, now); now = route(t.path) {
		steps = now
		for i, step := range steps {
			names[step] = true
			above := len(steps) - 1 - i
			if above >= foldersWatched {
				continue
			}
			err := watch(filepath.Dir(step))
			// An unreadable folder further up hides only its own entries' renames.
			covered = covered && (err == nil || errors.Is(err, fs.ErrNotExist) || above > 0 && errors.Is(err, fs.ErrPermission))
		}
	}
	if covered {
		last := steps[len(steps)-1]
		if info := stat(last); watchesFiles && info != nil && info.Mode().IsRegular() {
			err := watch(last)
			covered = err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
		}
		covered = covered && !isRemote(filepath.Dir(last))
	}
	w.subscribe(t, names)
	w.setPolled(t, !covered)
}

// maxLinks ends the route through a loop of symlinks.
const maxLinks = 40

// route lists the folder entries that resolving path passes through, each by
// its real name. It ends with the file, or with the first entry that is missing.
func route(path string) (steps []string) {
	for range maxLinks {
		var link string
		for _, step := range ancestry(path) {
			steps = append(steps, step)
			info, err := os.Lstat(step)
			if err != nil {
				return steps
			}
			if info.Mode()&fs.ModeSymlink != 0 {
				link = step
				break
			}
		}
		to, err := os.Readlink(link)
		if err != nil {
			break
		}
		if !filepath.IsAbs(to) {
			to = filepath.Join(filepath.Dir(link), to)
		}
		path = filepath.Join(to, strings.TrimPrefix(path, link))
	}
	return steps
}

// ancestry turns /a/b/c into /a, /a/b and /a/b/c.
func ancestry(path string) []string {
	parent := filepath.Dir(path)
	if parent == filepath.Dir(parent) {
		return []string{path}
	}
	return append(ancestry(parent), path)
}

// watch returns the name that events about this file or folder will carry.
// inotify has one watch for each inode, so two hard links share the first one's.
func (w *Watcher) watch(name string, stale targets) (alias string, err error) {
	info, err := os.Stat(name)
	if err != nil {
		return name, err
	}
	if known, found := w.watched[name]; found {
		if os.SameFile(known, info) {
			return name, nil
		}
		w.unwatch(name, stale)
	}
	for other := range w.byInode[inode(info)] {
		if info.IsDir() {
			break
		}
		if !os.SameFile(w.watched[other], info) {
			continue
		}
		if os.SameFile(stat(other), info) {
			return other, nil
		}
		w.unwatch(other, stale) // That name has moved on, or its inode was used again.
	}
	if err := w.events.Add(name); err != nil {
		return name, err
	}
	w.watched[name] = info
	if w.byInode[inode(info)] == nil {
		w.byInode[inode(info)] = map[string]bool{}
	}
	w.byInode[inode(info)][name] = true
	return name, nil
}

// unwatch drops a watch, and adds the targets that relied on it to stale.
func (w *Watcher) unwatch(name string, stale targets) {
	stale.add(w.interested[name])
	if info, found := w.watched[name]; found {
		delete(w.watched, name)
		if delete(w.byInode[inode(info)], name); len(w.byInode[inode(info)]) == 0 {
			delete(w.byInode, inode(info))
		}
		_ = w.events.Remove(name) // The system drops the watch of a deleted file itself.
	}
}

// unwatchTree trusts no watch at or below name: a new folder often gets the inode of the one just deleted.
func (w *Watcher) unwatchTree(name string, stale targets) {
	for t := range w.interested[name] {
		for below := range t.names {
			if below == name || strings.HasPrefix(below, name+string(filepath.Separator)) {
				w.unwatch(below, stale)
			}
		}
	}
}

// subscribe makes names the target's interests, and drops the watches that nobody needs any more.
func (w *Watcher) subscribe(t *target, names map[string]bool) {
	for name := range names {
		if w.interested[name] == nil {
			w.interested[name] = targets{}
		}
		w.interested[name][t] = true
	}
	for name := range t.names {
		if names[name] {
			continue
		}
		if delete(w.interested[name], t); len(w.interested[name]) == 0 {
			delete(w.interested, name)
			w.unwatch(name, nil)
		}
	}
	t.names = names
}

func (w *Watcher) setPolled(t *target, polled bool) {
	if !polled {
		delete(w.polled, t)
		return
	}
	if len(w.polled) == 0 {
		w.poll.Reset(pollEvery)
	}
	if !w.polled[t] {
		w.polled[t], t.seen = true, stat(t.path)
	}
}

// stat returns nil for a file that can't be seen.
func stat(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}

// SameState reports whether two looks at a path, each nil if it was missing, show no change.
func SameState(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
