package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"htmlclay/app/desktop"
	"htmlclay/server/site"
)

// program is the server's way to the desktop.
type program struct {
	dirs site.Dirs
	quit func()
}

func (program) Version() string                { return currentVersion() }
func (p program) Quit()                        { p.quit() }
func (program) ShowInFolder(path string) error { return desktop.ShowInFolder(path) }
func (program) StartsAtLogin() bool            { return desktop.StartsAtLogin() }
func (program) SetStartAtLogin(on bool) error  { return desktop.SetStartAtLogin(on) }

func (p program) NewPage() (string, error) {
	for name, n := "Untitled", 2; ; name, n = fmt.Sprint("Untitled ", n), n+1 {
		path := filepath.Join(p.dirs.Pages(), name+".htmlclay")
		if err := writePage(path, "blank", name); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}
