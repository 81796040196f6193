//go:build unix

package agent

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/server/site"
	"htmlclay/wire"
	"htmlclay/wire/hub"
)

// thinker says nothing until it is interrupted, or for as long as it is told to think.
type thinker struct {
	thinks      time.Duration
	interrupted chan struct{}
}

func (t thinker) interrupt() { t.interrupted <- struct{}{} }

func (t thinker) prompt(string) error {
	select {
	case <-time.After(t.thinks):
	case <-t.interrupted:
	}
	return nil
}

// withThinker runs a test on a fake clock. The launches are those of the thinker so far.
func withThinker(t *testing.T, thinks time.Duration, test func(t *testing.T, a *Agents, page string, launches chan *launch)) {
	dirs := homeWithPages(t)
	synctest.Test(t, func(t *testing.T) {
		folder, launches := filepath.Join(dirs.Home, "pages"), make(chan *launch, 10)
		a := New(Settings{
			Hub: hub.New(hub.Hooks{}), Sites: &site.Registry{Dirs: dirs}, Changed: func() {},
			Page: func(path string) (Page, bool) {
				return Page{Path: path, Anchor: folder, Loads: func() []string { return nil }}, true
			},
		})
		defer a.Hub.Close()
		defer a.Stop()
		err := a.attach(site.Agent{Path: folder}, kind{title: "Thinker", open: func(l *launch) (session, error) {
			launches <- l
			return thinker{thinks, make(chan struct{})}, nil
		}})
		if err != nil {
			t.Fatal(err)
		}
		test(t, a, filepath.Join(folder, "page.html"), launches)
	})
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestLongThinkingIsNotSilenceAndAnIdleAgentStops(t *testing.T) {
	withThinker(t, 20*time.Minute, func(t *testing.T, a *Agents, page string, launches chan *launch) {
		a.Warm(page)
		warmed := <-launches
		a.Hub.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "one"}))
		pass(19 * time.Minute)
		if open := a.Hub.Status(page).Requests; len(open) != 1 || open[0].Status != "Thinking" {
			t.Fatalf("open requests: %v", open)
		}
		pass(10 * time.Minute)
		if status := a.Hub.Status(page); len(status.Requests) > 0 || status.Failure != nil || len(launches) > 0 || warmed.ctx.Err() != nil {
			t.Fatalf("the warm agent did not answer and stay: %+v", status)
		}
		pass(time.Minute)
		if warmed.ctx.Err() == nil {
			t.Fatal("it still runs after ten idle minutes")
		}
	})
}

func TestHungAgentIsStopped(t *testing.T) {
	withThinker(t, 24*time.Hour, func(t *testing.T, a *Agents, page string, launches chan *launch) {
		a.Hub.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "one"}))
		pass(31 * time.Minute)
		failure := a.Hub.Status(page).Failure
		if failure == nil || !strings.Contains(failure.Error, "nothing happened for 30 minutes") || (<-launches).ctx.Err() == nil {
			t.Fatalf("failure: %v", failure)
		}
	})
}
