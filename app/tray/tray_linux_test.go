package tray_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const notes = "notes.htmlclay"

// attach gives the notes a handler that runs script, and waits until the menu shows it.
func (p *panel) attach(script string) *process {
	p.write("robot.sh", "#!/bin/sh\n"+script+"\n")
	handler := p.start(p.program, "wire", "serve", notes, "--", "./robot.sh")
	p.find(notes+" — attached", "Handler: ./robot.sh, since ")
	return handler
}

func (p *panel) request(text string) {
	p.run(p.program, "wire", "send", notes, "--type", "wire/request", "--text", text)
}

func TestFileCommands(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	for _, label := range []string{"Undo", "No handler attached", "Detach handler"} {
		if p.find(notes, label).enabled() {
			t.Errorf("%q is enabled with nothing to act on", label)
		}
	}
	p.click(notes, "Open in browser")
	p.awaitVisit(".localhost:")
	p.click(notes, "History")
	p.awaitVisit("/history?file=" + url.QueryEscape(filepath.Join(p.home, notes)))
	p.click(notes, "Export as one file")
	p.awaitCall("notify " + notes + " | Exported " + notes)
	p.click(notes, "Show in folder")
	p.awaitCall("show file://" + filepath.Join(p.home, notes))
	p.click("Home page")
	p.awaitVisit("http://localhost:")

	p.click(notes, "Close file")
	p.find("No open files")
	p.click("Recent", "~/"+notes)
	p.awaitVisit(notes)
	p.find(notes)

	p.click("Quit")
	p.exitsCleanly(p.app)
	if stderr := p.app.stderr(); strings.Contains(stderr, "tray") {
		t.Errorf("the app complained of a working tray: %s", stderr)
	}
}

func TestAgentsAndFolderHandlers(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	p.click(notes, "Choose an agent…")
	p.awaitVisit("/agent?file=" + url.QueryEscape(filepath.Join(p.home, notes)))
	p.find("Agents", "Use Demonstration for a folder…")
	p.run(p.program, "agent", "use", notes, "demo")
	p.find(notes+" — attached", "Handler: Demonstration")
	p.click("Agents", "Turn off Demonstration in ~/")
	p.find(notes, "No handler attached")

	waiting := p.start(p.program, "wire", "serve", ".", "--", "true")
	p.click("Agents", "Detach true from ~")
	p.exitsCleanly(waiting)
}

func TestClickCancelsThatRequestOnly(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	idle := p.icon()
	handler := p.attach("echo reading the page; exec sleep 600")
	p.request("first")
	p.request("second")
	p.await("the status line", func() bool {
		return strings.HasSuffix(p.find(notes+" — 2 running", "Cancel “first” · ").label(), " · reading the page")
	})
	if p.icon() == idle {
		t.Error("the icon doesn't look busy")
	}
	before := p.find(notes, "Cancel “second”").label()
	p.await("the elapsed time to tick", func() bool { return p.find(notes, "Cancel “second”").label() != before })

	p.click(notes, "Cancel “first”")
	p.awaitGone(notes, "Cancel “first”")
	p.find(notes+" — 1 running", "Cancel “second”")

	p.click(notes, "Detach handler")
	p.exitsCleanly(handler)
	p.find(notes, "No handler attached")
	p.await("the idle icon", func() bool { return p.icon() == idle })
	if calls := p.calls("notify"); len(calls) > 0 {
		t.Errorf("a cancelled request is no failure, but: %q", calls)
	}
}

func TestStatusFloodChangesOneLabelInPlace(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	p.attach("echo begun; until [ -e go ]; do sleep 0.05; done; seq 3000; exec sleep 600")
	p.request("count")
	request, quit := p.find(notes, "Cancel “count”"), p.find("Quit")
	p.write("go", "")
	p.await("the last status line", func() bool { return strings.HasSuffix(p.find(notes, "Cancel “count”").label(), " · 3000") })
	if p.find(notes, "Cancel “count”").ID != request.ID || p.find("Quit").ID != quit.ID {
		t.Error("items were replaced, which makes an open menu flicker")
	}
}

func TestFailureNotifiesOnceAndCanBeUndone(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	idle := p.icon()
	p.attach(`sed -i s/first/spoilt/ "$HTMLCLAY_WIRE_FILE"; exit 3`)
	p.request("rewrite")
	p.find(notes+" — request failed", "⚠ “rewrite” failed: ")
	if call := p.awaitCall("notify " + notes + " | “rewrite” failed: "); !strings.Contains(call, "exit status 3") {
		t.Errorf("the notification lacks the exit code: %s", call)
	}
	if p.icon() == idle {
		t.Error("the icon doesn't show the failure")
	}

	p.find(notes, "Undo “rewrite”")
	p.click(notes, "Undo")
	p.await("the page as it was", func() bool { return p.read(notes) == pageText })
	p.awaitCall("notify " + notes + " | Took back “rewrite”. It removed “spoilt”.")
	p.find(notes, "Redo “rewrite”")
	p.run(p.program, "open", "--no-browser", p.page("other.html"))
	p.find("other.html")
	if calls := p.calls("notify"); len(calls) != 2 {
		t.Errorf("notifications: %q", calls)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	p := newSession(t).startDesktop(notes, "a/same.html", "b/same.html", "snake_case <b>&.html", "two\nlines.html")
	for _, label := range []string{"snake__case <b>&.html", "two lines.html"} {
		p.find(label)
	}
	same := map[string]bool{}
	for _, e := range p.children(p.find()) {
		if strings.Contains(e.label(), "same.html") {
			same[e.label()] = true
		}
	}
	if len(same) != 2 {
		t.Errorf("two files of one name are labelled %v", same)
	}

	p.attach(`printf 'bad \377 byte\n'; exec sleep 600`)
	p.request("a_b\n\x1b[1m\u202ec")
	p.await("the status line", func() bool { return strings.HasSuffix(p.find(notes, "Cancel “a__b c”").label(), "bad \ufffd byte") })

	p.willChoose(filepath.Join(p.home, "<i>gone.html"))
	p.click("Open file…")
	if call := p.awaitCall("notify Open file"); !strings.Contains(call, "&lt;i&gt;gone.html") {
		t.Errorf("the notification doesn't name the file as text: %s", call)
	}
}

func TestFiftyFilesFitTheScreen(t *testing.T) {
	names := []string{notes}
	for i := range 49 {
		names = append(names, fmt.Sprintf("a%02d.html", i))
	}
	p := newSession(t).startDesktop(names...)
	p.find("38 more open", notes)
	p.attach("true") // which brings the notes to the top level
	p.click("37 more open", "a48.html")
	p.awaitVisit("a48.html")
	if lines := len(p.find().Children); lines > 25 {
		t.Errorf("the menu has %d lines", lines)
	}
}

func TestPickersAndNewPage(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	p.click("Open file…") // and cancel
	p.awaitCall("choose folder=false")

	p.willChoose(p.page("my work/100% plan.htmlclay"))
	p.click("Open file…")
	p.awaitVisit("plan.htmlclay")
	p.find("100% plan.htmlclay")

	p.willChoose(filepath.Join(p.home, "my work"))
	p.find("Quit")
	p.click("Trusted folders", "Add folder…")
	p.awaitCall("choose folder=true")
	p.click("Trusted folders", "Remove ~/my work")
	p.awaitGone("Trusted folders", "Remove ~/my work")

	p.click("New page")
	name, err := url.PathUnescape(filepath.Base(p.awaitVisit(".htmlclay")))
	p.must(err)
	p.find(name)
	if calls := p.calls("notify"); len(calls) > 0 {
		t.Errorf("notifications: %q", calls)
	}
}

func TestStartAtLogin(t *testing.T) {
	const autostart = ".config/autostart/htmlclay.desktop"
	p := newSession(t).startDesktop(notes)
	toggleTo := func(state int32) {
		p.click("Start at login")
		p.await("the check mark", func() bool { return p.find("Start at login").Properties["toggle-state"].Value() == state })
	}
	toggleTo(1)
	_, line, _ := strings.Cut(p.read(autostart), "\nExec=")
	line, _, _ = strings.Cut(line, "\n")
	toggleTo(0)
	if _, err := os.Stat(filepath.Join(p.home, autostart)); err == nil {
		t.Error("the autostart entry is still there")
	}

	p.must(p.app.Process.Signal(syscall.SIGHUP)) // a logout
	p.exitsCleanly(p.app)
	p.app = p.start("sh", "-c", "exec "+line)
	p.await("the icon after login", func() bool { return len(p.calls("icon")) == 2 })
	p.click("Quit")
	p.exitsCleanly(p.app)
	if visited := p.read(".visited"); visited != "" {
		t.Errorf("logging in opened %s", visited)
	}
}

// servesWithoutIcon checks that the app said why in one line, and still opens files.
func (s *session) servesWithoutIcon(app *process, why string) {
	s.Helper()
	s.await("the app to say: "+why, func() bool { return strings.Contains(app.stderr(), why) })
	s.run(s.program, "open", s.page("later.html"))
	s.await("the file to open", func() bool { return strings.Contains(s.read(".visited"), "later.html") })
	if stderr := app.stderr(); strings.Count(stderr, "tray icon:") != 1 || strings.Contains(stderr, "systray") {
		s.Errorf("want one line about the tray, got:\n%s", stderr)
	}
}

func TestNoBus(t *testing.T) {
	s := newSession(t)
	app := s.start(s.program, s.page(notes))
	s.servesWithoutIcon(app, "no D-Bus session")
	s.must(app.Process.Signal(os.Interrupt))
	s.exitsCleanly(app)
}

func TestPanelStartsLater(t *testing.T) {
	p := newSession(t).startBus()
	p.app = p.start(p.program, p.page(notes))
	p.servesWithoutIcon(p.app, "no panel")
	p.offerTray()
	p.awaitCall("icon")
	p.find("later.html")
	p.click("Quit")
	p.exitsCleanly(p.app)
}

func TestBusEnds(t *testing.T) {
	p := newSession(t).startDesktop(notes)
	p.must(p.daemon.Process.Signal(syscall.SIGTERM))
	p.servesWithoutIcon(p.app, "D-Bus session has ended")
	p.run(p.program, "quit")
	p.exitsCleanly(p.app)
}
