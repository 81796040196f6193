// Package site decides what is served where: which files are open, the hostname of each folder,
// which folders are trusted, what a page may read, and the tokens that let it save.
package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
)

const separator = string(filepath.Separator)

// Dirs are the folders that the app works in.
type Dirs struct {
	// Home has its symbolic links resolved.
	Home string
	// Config holds config.json, Data the history and the open files, State the lock, socket and log.
	// They are one folder on macOS.
	Config, Data, State string
}

// UserDirs returns the folders of the user who runs the program.
func UserDirs() (Dirs, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, err
	}
	if home, err = filepath.EvalSymlinks(home); err != nil {
		return Dirs{}, fmt.Errorf("finding your home folder: %w", err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Dirs{}, err
	}
	return Dirs{
		Home:   home,
		Config: filepath.Join(config, "htmlclay"),
		Data:   filepath.Join(xdg.DataHome, "htmlclay"),
		State:  filepath.Join(xdg.StateHome, "htmlclay"),
	}, nil
}

// Pages is the folder for the welcome page and new pages.
func (d Dirs) Pages() string { return filepath.Join(d.Home, "htmlclay") }

// Document resolves path to the file that opening it would serve, or says why it can't be opened.
func (d Dirs) Document(path string) (string, error) {
	resolved, info, err := d.resolve(path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errors.New("it is a folder; name a .htmlclay or .html file in it")
	case !info.Mode().IsRegular() || !IsDocument(resolved):
		return "", errors.New("it is not a .htmlclay or .html file")
	}
	return resolved, nil
}

// Folder resolves path to a folder that can be trusted, or says why it can't be.
func (d Dirs) Folder(path string) (string, error) {
	resolved, info, err := d.resolve(path)
	switch {
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", errors.New("it is not a folder")
	case Within(resolved, d.Home):
		return "", errors.New("that takes in your whole home folder; name a folder inside it")
	}
	return resolved, nil
}

func (d Dirs) resolve(path string) (string, fs.FileInfo, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, errors.New("it does not exist")
	}
	if err != nil {
		return "", nil, err
	}
	if err := d.Servable(resolved); err != nil {
		return "", nil, err
	}
	info, err := os.Stat(resolved)
	return resolved, info, err
}

// Servable says why nothing at path, a clean absolute path, may ever be served.
func (d Dirs) Servable(path string) error {
	if slices.ContainsFunc([]string{d.Config, d.Data, d.State}, func(own string) bool {
		if resolved, err := filepath.EvalSymlinks(own); err == nil {
			own = resolved
		}
		// Most macOS and Windows disks ignore case.
		return Within(strings.ToLower(own), strings.ToLower(path))
	}) {
		return errors.New("it is in htmlclay's own settings folder; move it out")
	}
	return nil
}

// IsDocument reports whether the name has the extension of a page.
func IsDocument(name string) bool {
	return IsClay(name) || strings.EqualFold(filepath.Ext(name), ".html") || strings.EqualFold(filepath.Ext(name), ".htm")
}

// IsClay reports whether the name ends in .htmlclay.
func IsClay(name string) bool { return strings.EqualFold(filepath.Ext(name), ".htmlclay") }

// Within reports whether path is folder or lies below it.
func Within(folder, path string) bool {
	return folder != "" && (path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator))
}
