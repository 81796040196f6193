package cli

import (
	"htmlclay/app/desktop"
)

// program is the server's way to the desktop.
type program struct {
	quit func()
}

func (program) Version() string                { return currentVersion() }
func (p program) Quit()                        { p.quit() }
func (program) ShowInFolder(path string) error { return desktop.ShowInFolder(path) }
func (program) StartsAtLogin() bool            { return desktop.StartsAtLogin() }
func (program) SetStartAtLogin(on bool) error  { return desktop.SetStartAtLogin(on) }
