package tray

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"

	"htmlclay/app/desktop"
	"htmlclay/server/control"
)

const (
	// maxQuietFiles is how many files with nothing going on get a submenu; the rest share one list.
	maxQuietFiles = 12
	maxRecent     = 10

	// The most characters of a user's text in a label.
	longText  = 60
	shortText = 36
)

type kind int

const (
	plain kind = iota
	checkbox
	separator
)

// item is one line of the menu. It is grey unless it has a click or children.
type item struct {
	// key tells the item from its siblings, and settles what its click does.
	key      string
	kind     kind
	label    string
	checked  bool
	click    click
	children []item
}

var divider = item{kind: separator}

func command(label string, do click) item {
	return item{key: label, label: label, click: do}
}

// menu lays out a snapshot. Submenus go one level deep, since GNOME drops deeper ones.
func (a actions) menu(status control.Status, now time.Time) []item {
	var items, overflow []item
	for _, problem := range status.Problems {
		items = append(items, command("⚠ "+desktop.OneLine(problem, longText), visit(status.HomeURL)))
	}
	quiet := 0
	for _, file := range status.Files {
		name := desktop.OneLine(file.Label, longText)
		state := stateOf(file)
		if state == "" {
			quiet++
		}
		if state == "" && quiet > maxQuietFiles {
			overflow = append(overflow, item{key: file.Path, label: name, click: a.open(file.Path)})
		} else {
			items = append(items, item{key: file.Path, label: name + state, children: a.fileMenu(file, status.HomeURL, now)})
		}
	}
	if len(overflow) > 0 {
		list := append([]item{command("Manage on the home page", visit(status.HomeURL)), divider}, overflow...)
		items = append(items, item{key: "more", label: fmt.Sprintf("%d more open", len(overflow)), children: list})
	}
	if len(status.Files) == 0 {
		items = append(items, command("No open files", nil))
	}

	recent := []item{command("No recent files", nil)}
	if len(status.Recent) > 0 {
		recent = nil
	}
	for _, path := range status.Recent[:min(len(status.Recent), maxRecent)] {
		recent = append(recent, item{key: path, label: shortPath(path), click: a.open(path)})
	}
	trusted := []item{command("Add folder…", a.picking(folderFor("Trust a folder"), a.trust))}
	for _, path := range status.Trusted {
		trusted = append(trusted, item{key: path, label: "Remove " + shortPath(path), click: a.on(control.Untrust, path)})
	}
	return append(items,
		divider,
		command("Open file…", a.picking(desktop.PickFile, a.open)),
		command("New page", a.askAndVisit(control.Action{Verb: control.New})),
		item{key: "recent", label: "Recent", children: recent},
		item{key: "trusted", label: "Trusted folders", children: trusted},
		item{key: "agents", label: "Agents", children: a.agentsMenu(status)},
		command("Home page", visit(status.HomeURL)),
		divider,
		item{key: "login", kind: checkbox, label: "Start at login", checked: status.StartsAtLogin, click: a.toggleStartAtLogin},
		command("Quit", a.on(control.Quit, "")),
	)
}

// agentsMenu has what answers for whole folders.
func (a actions) agentsMenu(status control.Status) (items []item) {
	for _, installed := range status.Installed {
		items = append(items, command("Use "+installed.Title+" for a folder…", a.pickAndUse(installed)))
	}
	for _, chosen := range status.Agents {
		label := "Turn off " + desktop.OneLine(chosen.Title, shortText) + " in " + shortPath(chosen.Path)
		items = append(items, item{key: "agent " + chosen.Path, label: label, click: a.on(control.StopAgent, chosen.Path)})
	}
	for _, handler := range status.FolderHandlers {
		label := "Detach " + desktop.OneLine(handler.Command, shortText) + " from " + shortPath(handler.Path)
		items = append(items, item{key: "handler " + handler.Path, label: label, click: a.on(control.Detach, handler.Path)})
	}
	return items
}

// fileMenu keeps the lines that come and go at the end, so that no command moves under the pointer.
func (a actions) fileMenu(file control.File, homeURL string, now time.Time) []item {
	undo := command("Undo", nil)
	if last := file.Last; last != nil {
		verb := "Undo"
		if last.Undone {
			verb = "Redo"
		}
		undo.label = verb + " " + desktop.OneLine(last.Name, longText)
		undo.click = a.askAndTell(file.Label, control.Action{Verb: control.Undo, Path: file.Path, Request: last.ID, Only: strings.ToLower(verb)})
	}
	handler, detach := command("No handler attached", nil), command("Detach handler", nil)
	if file.Handler != nil {
		handler.label = fmt.Sprintf("Handler: %s, since %s", desktop.OneLine(file.Handler.Command, longText), clock(file.Handler.Since, now))
		detach.click = a.on(control.Detach, file.Path)
	}
	items := []item{
		command("Open in browser", a.open(file.Path)),
		command("History", visit(file.HistoryURL)),
		undo,
		command("Export as one file", a.askAndTell(file.Label, control.Action{Verb: control.Export, Path: file.Path})),
		command("Show in folder", a.on(control.Show, file.Path)),
		command("Close file", a.on(control.Close, file.Path)),
		divider,
		handler,
		detach,
		command("Choose an agent…", visit(file.AgentURL)),
	}
	for _, question := range file.Questions {
		// A menu has no room for the whole of a command, so the yes is given on a page.
		label := desktop.OneLine(question.Text+": "+question.Detail, longText)
		items = append(items, item{key: "question " + question.ID, label: "Answer: " + label, click: visit(file.AgentURL)})
	}
	for _, request := range file.Requests {
		label := fmt.Sprintf("Cancel %s · %s", quoted(request.Text), elapsed(now.Sub(request.Started)))
		if request.Status != "" {
			label += " · " + desktop.OneLine(request.Status, shortText)
		}
		cancel := a.ask(control.Action{Verb: control.Cancel, Path: file.Path, Request: request.ID})
		items = append(items, item{key: "request " + request.ID, label: label, click: cancel})
	}
	if failure := file.Failure; failure != nil {
		items = append(items, command("⚠ "+quoted(failure.Text)+" failed: "+desktop.OneLine(failure.Error, longText), nil))
	}
	if count := len(file.Choices); count > 0 {
		items = append(items, item{key: "choices", label: fmt.Sprintf("Choose between versions (%d)", count), click: visit(homeURL)})
	}
	if file.Problem != "" {
		items = append(items, command("⚠ "+desktop.OneLine(file.Problem, longText), nil))
	}
	return items
}

// stateOf is what follows a file's name; it is empty when nothing is going on.
func stateOf(file control.File) string {
	switch {
	case file.Problem != "":
		return " — can’t save"
	case len(file.Questions) > 0:
		return " — needs your answer"
	case len(file.Requests) > 0:
		return fmt.Sprintf(" — %d running", len(file.Requests))
	case len(file.Choices) > 0:
		return " — a choice waits"
	case file.Failure != nil:
		return " — request failed"
	case file.Handler != nil:
		return " — attached"
	}
	return ""
}

func quoted(text string) string {
	if text = desktop.OneLine(text, shortText); text == "" {
		return "request"
	}
	return "“" + text + "”"
}

func shortPath(path string) string {
	if below, ok := strings.CutPrefix(path+string(filepath.Separator), xdg.Home+string(filepath.Separator)); ok {
		path = filepath.Join("~", below)
	}
	return desktop.OneLine(path, longText)
}

func clock(then, now time.Time) string {
	if then = then.In(now.Location()); then.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return then.Format("15:04")
	}
	return then.Format("2 Jan 15:04")
}

func elapsed(d time.Duration) string {
	seconds := int(max(d, 0).Seconds())
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
