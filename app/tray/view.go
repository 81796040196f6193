//go:build !darwin || cgo

package tray

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/systray"

	"htmlclay/app/desktop"
	"htmlclay/assets/icons"
	"htmlclay/server/control"
)

// redrawPause follows each redraw, so that a flood of changes costs ten redraws a second.
const redrawPause = 100 * time.Millisecond

// view is what the tray shows now. One goroutine uses it, since systray's items have no lock.
type view struct {
	actions actions
	drawn   []*drawnItem
	icon    *[]byte
	tooltip string
	// notified holds the id of each file's failure that the user has been told about.
	notified map[string]string
	// asked has the ids of the questions that the user has been told about.
	asked []string
}

func newView(ctx context.Context, app App) *view {
	return &view{actions: actions{ctx: ctx, app: app}}
}

// follow redraws on each change until ctx ends. It keeps a timer only while a request runs.
func (v *view) follow(ctx context.Context) {
	for ctx.Err() == nil {
		changed := v.actions.app.Changed()
		var tick <-chan time.Time
		if busy := v.redraw(); busy {
			tick = time.After(time.Second)
		}
		select {
		case <-time.After(redrawPause):
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-tick:
		case <-ctx.Done():
		}
	}
}

// redraw shows the app's status, and reports whether a request is running.
func (v *view) redraw() (busy bool) {
	status := v.actions.app.Status()
	running, troubled := 0, len(status.Problems) > 0
	for _, file := range status.Files {
		running += len(file.Requests)
		troubled = troubled || file.Failure != nil || file.Problem != ""
	}
	icon, tooltip := &icons.Idle, fmt.Sprintf("htmlclay: %d open", len(status.Files))
	if running > 0 {
		icon, tooltip = &icons.Busy, fmt.Sprintf("%s, %d running", tooltip, running)
	} else if troubled {
		icon, tooltip = &icons.Error, tooltip+", something went wrong"
	}
	if icon != v.icon {
		systray.SetIcon(*icon)
	}
	if tooltip != v.tooltip {
		systray.SetTooltip(tooltip)
	}
	v.icon, v.tooltip = icon, tooltip

	v.drawMenu(v.actions.menu(status, time.Now()))
	v.notifyFailures(status.Files)
	v.notifyQuestions(status.Files)
	return running > 0
}

func (v *view) notifyFailures(files []control.File) {
	notified := map[string]string{}
	for _, file := range files {
		if failure := file.Failure; failure != nil {
			notified[file.Path] = failure.ID
			if v.notified[file.Path] != failure.ID {
				go desktop.Notify(file.Label, quoted(failure.Text)+" failed: "+failure.Error)
			}
		}
	}
	v.notified = notified
}

func (v *view) notifyQuestions(files []control.File) {
	var asked []string
	for _, file := range files {
		for _, question := range file.Questions {
			asked = append(asked, question.ID)
			if !slices.Contains(v.asked, question.ID) {
				go desktop.Notify(file.Label, question.Text+": "+desktop.OneLine(question.Detail, longText))
			}
		}
	}
	v.asked = asked
}
