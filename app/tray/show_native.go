//go:build windows || (darwin && cgo)

package tray

import (
	"context"
	"time"

	"fyne.io/systray"

	"htmlclay/server/control"
)

// logoutGrace is how long a logout is held up for the app's shutdown.
const logoutGrace = 5 * time.Second

// show runs the system's event loop.
func show(ctx context.Context, app App, problem error, noFiles func()) {
	if problem != nil {
		return
	}
	view := newView(ctx, app)
	ready := func() {
		go func() {
			view.follow(ctx)
			systray.Quit()
		}()
		if len(systemOpens) == 0 {
			noFiles()
		}
		go view.openFromSystem()
	}
	systray.Run(ready, func() {
		if ctx.Err() == nil {
			// A logout: the system ends the process as soon as this returns.
			_, _ = app.Do(ctx, control.Action{Verb: control.Quit})
			time.Sleep(logoutGrace)
		}
	})
}

// systemOpens carries the files that the system asks a running app to open. Only macOS does.
// Those of the double click that has started the app come before the event loop is ready.
var systemOpens = make(chan string, 4096)

// AwaitFiles gives the files of the double click that has started this process. Call it in place of Run.
func AwaitFiles() (paths []string) {
	systray.Run(systray.Quit, func() {})
	for len(systemOpens) > 0 {
		paths = append(paths, <-systemOpens)
	}
	return paths
}

func (v *view) openFromSystem() {
	for {
		select {
		case path := <-systemOpens:
			v.actions.perform("Open", v.actions.open(path))
		case <-v.actions.ctx.Done():
			return
		}
	}
}
