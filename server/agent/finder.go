package agent

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// pathVariable, if it is set, lists the only folders in which agents are looked for.
	pathVariable = "HTMLCLAY_AGENT_PATH"
	shellLimit   = 5 * time.Second
	// listFor is how long a list of installed agents is reused, since each status has one.
	listFor = 3 * time.Second
)

// Installers put programs in these folders, and in PATH only for shells.
var (
	homeFolders = []string{
		".local/bin", ".claude/local", ".opencode/bin", ".npm-global/bin", ".bun/bin", ".volta/bin",
		".local/share/pnpm", ".local/share/mise/shims", ".asdf/shims", ".nvm/versions/node/*/bin", "AppData/Roaming/npm",
	}
	systemFolders = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}
)

// Installed is an agent that can be chosen by name.
type Installed struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Program is empty for the demonstration.
	Program string `json:"program,omitempty"`
}

// Finder looks for agents. It never runs one.
type Finder struct {
	home string
	// asking is held while the login shell is asked, so that a search can wait for its answer.
	asking sync.Mutex

	mu       sync.Mutex
	shellEnv []string
	list     []Installed
	listedAt time.Time
}

// NewFinder knows PATH and the usual folders until AskShell is called.
func NewFinder(home string) *Finder { return &Finder{home: home} }

// AskShell learns the environment of the person's terminal, which an app started from the desktop lacks.
// It returns at once, and calls done when it knows.
func (f *Finder) AskShell(ctx context.Context, done func()) {
	shell := os.Getenv("SHELL")
	if _, limited := os.LookupEnv(pathVariable); limited || shell == "" || runtime.GOOS == "windows" {
		return
	}
	f.asking.Lock()
	go func() {
		defer done()
		defer f.asking.Unlock()
		f.readShell(ctx, shell)
	}()
}

func (f *Finder) readShell(ctx context.Context, shell string) {
	ctx, cancel := context.WithTimeout(ctx, shellLimit)
	defer cancel()
	const mark = "htmlclay-environment:" // a profile may print anything before it
	cmd := exec.CommandContext(ctx, shell, "-l", "-i", "-c", "printf "+mark+"; /usr/bin/env -0")
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = f.home, withoutTerminal(), time.Second
	printed, _ := cmd.Output() // without its answer there are still the usual folders
	_, env, _ := bytes.Cut(printed, []byte(mark))
	variables := strings.Split(string(env), "\x00")
	f.mu.Lock()
	defer f.mu.Unlock()
	f.shellEnv, f.list = variables[:len(variables)-1], nil
}

// Wait returns when the login shell is not being asked.
func (f *Finder) Wait() {
	f.asking.Lock()
	defer f.asking.Unlock()
}

// Installed lists the agents that were found, with the demonstration last.
func (f *Finder) Installed() []Installed {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.list != nil && time.Since(f.listedAt) < listFor {
		return f.list
	}
	f.list, f.listedAt = nil, time.Now()
	folders := f.folders()
	for _, k := range kinds() {
		if program := lookIn(folders, k.program); program != "" || k.program == "" {
			f.list = append(f.list, Installed{Name: k.name, Title: k.title, Program: program})
		}
	}
	return f.list
}

// locate gives the path of a kind's program. It waits for the login shell if that is being asked.
func (f *Finder) locate(k kind) (string, error) {
	f.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	program := lookIn(f.folders(), k.program)
	if program == "" && k.program != "" {
		return "", fmt.Errorf("%s was not found; `htmlclay agent list` shows what is installed", k.program)
	}
	return program, nil
}

// environment is ours, filled up from the login shell's. Its PATH has the interpreter that a program may need.
func (f *Finder) environment(program string) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	path := slices.Concat(f.paths(), []string{filepath.Dir(program)}, f.folders())
	return slices.Concat(f.shellEnv, os.Environ(), []string{"PATH=" + strings.Join(absolute(path), string(os.PathListSeparator))})
}

// paths has the login shell's PATH first: it decides which of two Node versions is meant.
func (f *Finder) paths() (folders []string) {
	for _, variable := range f.shellEnv {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			folders = filepath.SplitList(path)
		}
	}
	return append(folders, filepath.SplitList(os.Getenv("PATH"))...)
}

func (f *Finder) folders() []string {
	if only, limited := os.LookupEnv(pathVariable); limited {
		return absolute(filepath.SplitList(only))
	}
	folders := f.paths()
	for _, pattern := range homeFolders {
		found, _ := filepath.Glob(filepath.Join(f.home, pattern))
		slices.Reverse(found) // the newest version first
		folders = append(folders, found...)
	}
	return absolute(append(folders, systemFolders...))
}

// absolute drops repeats, and the entries of a PATH that depend on the working folder.
func absolute(folders []string) (kept []string) {
	for _, folder := range folders {
		if filepath.IsAbs(folder) && !slices.Contains(kept, folder) {
			kept = append(kept, folder)
		}
	}
	return kept
}

func lookIn(folders []string, program string) string {
	if program == "" {
		return ""
	}
	if filepath.IsAbs(program) {
		folders, program = []string{filepath.Dir(program)}, filepath.Base(program)
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path
		}
	}
	return ""
}
