package tray

import (
	"context"
	"errors"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"htmlclay/app/desktop"
)

// show exports the menu whenever there is a bus; systray offers it to each panel that starts.
func show(ctx context.Context, app App, problem error, _ func()) {
	if problem != nil && !errors.Is(problem, desktop.ErrNoPanel) {
		return
	}
	bus, err := dbus.SessionBus() // the connection that systray will use
	if err != nil {
		reportNoIcon(err)
		return
	}
	// systray panics if it draws after the bus has gone, so drawing ends with the connection.
	drawing, stop := context.WithCancel(bus.Context())
	defer stop()
	defer context.AfterFunc(ctx, stop)()

	// The title becomes the icon's id. Run would draw the first menu while exporting it, and can
	// lose the icon that way; its end function has nothing to do that our exit doesn't.
	systray.SetTitle("htmlclay")
	export, _ := systray.RunWithExternalLoop(nil, nil)
	view := newView(ctx, app)
	view.redraw()
	export()
	view.follow(drawing)
	if ctx.Err() == nil {
		reportNoIcon(errors.New("the D-Bus session has ended"))
	}
}

// AwaitFiles gives none: they come as arguments.
func AwaitFiles() []string { return nil }
