// Package tray shows the app in the system tray. It is a view: each status
// snapshot becomes a menu, and each click becomes an action on the app.
package tray

import (
	"context"
	"fmt"
	"os"

	"htmlclay/app/desktop"
	"htmlclay/server/control"
)

// App is what the tray shows and drives. Its methods are called from several goroutines.
type App interface {
	Status() control.Status
	// Changed returns a channel that closes at the next change of the status.
	Changed() <-chan struct{}
	Do(context.Context, control.Action) (control.Result, error)
}

// Run shows the icon and its menu until ctx ends. Where no icon can show, it
// says so in one line and waits. Call it once, on the main goroutine.
// After a start from the Finder, it calls noFiles unless that was a double click on some.
func Run(ctx context.Context, app App, noFiles func()) {
	problem := make(chan error, 1)
	go func() { problem <- desktop.TrayProblem() }()
	select {
	case err := <-problem:
		if err != nil {
			reportNoIcon(err)
		}
		show(ctx, app, err, noFiles)
		<-ctx.Done()
	case <-ctx.Done():
	}
}

func reportNoIcon(why error) {
	fmt.Fprintf(os.Stderr, "htmlclay: serving without a tray icon: %v\n", why)
}
