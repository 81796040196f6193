package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"htmlclay/server/atomicfile"
)

// The open files are stored in open-files.json. Rewriting a long list for each file that is opened would take
// ever longer, so past shortList those go to the end of open-files.log, until the list is next written.
const (
	openFilesFormat = 1
	shortList       = 32
)

type openFiles struct {
	Format  int      `json:"format"`
	Files   []File   `json:"files"`
	Recent  []string `json:"recent"`
	Folders []string `json:"folders"`
	// Moved are the latest moves, oldest first, and LastMoves is the number of their Batch.
	Moved     []Moves `json:"moved"`
	LastMoves int64   `json:"lastMoves"`
	// Edition counts the writes of the list. The lines of the log name the one that they add to.
	Edition int `json:"edition"`
}

type logLine struct {
	File
	Edition int `json:"edition"`
}

func (r *Registry) openPath() string { return filepath.Join(r.Data, "open-files.json") }
func (r *Registry) logPath() string  { return filepath.Join(r.Data, "open-files.log") }

func (r *Registry) loadOpen() (problem string, err error) {
	if r.open, problem, err = load[openFiles](r.openPath()); err != nil {
		return "", err
	}
	if r.open.Format > openFilesFormat {
		return "", fmt.Errorf("%s was written by a newer htmlclay; upgrade this one", r.openPath())
	}
	r.indexFiles()
	log, err := os.ReadFile(r.logPath())
	if errors.Is(err, fs.ErrNotExist) {
		return problem, nil
	} else if err != nil {
		return "", err
	}
	for text := range bytes.Lines(log) {
		// A line that a crash has cut off was never confirmed.
		if line := (logLine{}); json.Unmarshal(text, &line) == nil && line.Edition == r.open.Edition {
			r.remember(line.File)
		}
	}
	return problem, r.storeOpen(r.open)
}

func (r *Registry) storeOpen(next openFiles) error {
	next.Edition++
	err := store(r.openPath(), map[string]any{
		"format": openFilesFormat, "files": next.Files, "recent": next.Recent, "folders": next.Folders,
		"moved": next.Moved, "lastMoves": next.LastMoves, "edition": next.Edition,
	})
	if err == nil {
		r.open = next
		r.indexFiles()
		_ = os.Remove(r.logPath()) // its lines no longer count
	}
	return err
}

// put adds a file to the open ones, or replaces it there.
func (r *Registry) put(file File) error {
	if err := r.name(file.Anchor); err != nil {
		return err
	}
	if len(r.open.Files) < shortList {
		next := r.open
		next.Files, next.Recent = append(r.filesWithout(file.Path), file), without(next.Recent, file.Path)
		return r.storeOpen(next)
	}
	line, err := json.Marshal(logLine{file, r.open.Edition})
	if err == nil {
		err = atomicfile.Append(r.logPath(), append([]byte("\n"), line...))
	}
	if err == nil {
		r.remember(file)
	}
	return err
}

func (r *Registry) remember(file File) {
	i, found := r.byPath[file.Path]
	if !found {
		i, r.open.Files = len(r.open.Files), append(r.open.Files, file)
	}
	r.open.Files[i], r.open.Recent = file, without(r.open.Recent, file.Path)
	r.indexFile(i)
}

func (r *Registry) indexFiles() {
	r.byPath, r.byID = map[string]int{}, map[string][]int{}
	for i := range r.open.Files {
		r.indexFile(i)
	}
}

func (r *Registry) indexFile(i int) {
	file := r.open.Files[i]
	id := string(file.id())
	r.byPath[file.Path], r.byID[id] = i, append(r.byID[id], i)
}

func (r *Registry) filesWhere(wanted func(File) bool) []File {
	return slices.DeleteFunc(slices.Clone(r.open.Files), func(f File) bool { return !wanted(f) })
}

func (r *Registry) filesWithout(path string) []File {
	return r.filesWhere(func(f File) bool { return f.Path != path })
}

// Tidy leaves all open files in open-files.json, where older releases look for them.
func (r *Registry) Tidy() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, err := os.Lstat(r.logPath()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return r.storeOpen(r.open)
}
