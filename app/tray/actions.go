package tray

import (
	"context"
	"strings"

	"htmlclay/app/desktop"
	"htmlclay/server/agent"
	"htmlclay/server/control"
)

// click is what an item does. It may take as long as the user does.
type click func() error

// actions makes the clicks of the menu. They end with ctx.
type actions struct {
	ctx context.Context
	app App
}

// perform runs a click and tells the user if it fails; what names it.
func (a actions) perform(what string, do click) {
	if err := do(); err != nil && a.ctx.Err() == nil {
		desktop.Notify(strings.TrimSuffix(what, "…")+": that didn’t work", err.Error())
	}
}

func (a actions) ask(action control.Action) click {
	return func() error {
		_, err := a.app.Do(a.ctx, action)
		return err
	}
}

// askAndTell is for an action whose result says more than that it worked.
func (a actions) askAndTell(title string, action control.Action) click {
	return func() error {
		result, err := a.app.Do(a.ctx, action)
		if err == nil {
			desktop.Notify(title, result.Message)
		}
		return err
	}
}

func (a actions) on(verb control.Verb, path string) click {
	return a.ask(control.Action{Verb: verb, Path: path})
}

func (a actions) open(path string) click {
	return a.askAndVisit(control.Action{Verb: control.Open, Path: path})
}

func (a actions) askAndVisit(action control.Action) click {
	return func() error {
		result, err := a.app.Do(a.ctx, action)
		if err != nil {
			return err
		}
		return desktop.OpenURL(result.URL)
	}
}

func folderFor(title string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) { return desktop.PickFolder(ctx, title) }
}

// picking has the person pick a path, and makes the click for that.
func (a actions) picking(pick func(context.Context) (string, error), then func(path string) click) click {
	return func() error {
		path, err := pick(a.ctx)
		if path == "" {
			return err
		}
		return then(path)()
	}
}

func (a actions) trust(path string) click { return a.on(control.Trust, path) }

func (a actions) pickAndUse(chosen agent.Installed) click {
	return a.picking(folderFor("Use "+chosen.Title+" for a folder"), func(path string) click {
		return a.askAndTell(chosen.Title, control.Action{Verb: control.UseAgent, Path: path, Agent: chosen.Name})
	})
}

func visit(url string) click {
	return func() error { return desktop.OpenURL(url) }
}

func (a actions) toggleStartAtLogin() error {
	return a.ask(control.Action{Verb: control.Login, On: !a.app.Status().StartsAtLogin})()
}
