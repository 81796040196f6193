package server_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"htmlclay/assets/templates"
	"htmlclay/server/control"
	"htmlclay/server/known"
)

// Nothing but their words ties a file that was renamed and then saved by an editor to its history.
func TestAFileThatIsRenamedAndSavedUnseenKeepsItsHistory(t *testing.T) {
	fresh := string(must(templates.Page("report", "Budget")))
	with := func(words string) string { return strings.Replace(fresh, "</h1>", "</h1><p>"+words+"</p>", 1) }
	const old = "notes/a.html"
	mine := with("The roof needs new tiles before the winter, and the gutter leaks over the kitchen door.")
	edited := strings.Replace(mine, "new tiles", "forty slates", 1)
	// A disk's clock is coarse.
	pause := func() { time.Sleep(50 * time.Millisecond) }

	for name, c := range map[string]struct {
		steps   func(a *app)
		at      string
		follows bool
	}{
		"in its folder":      {func(a *app) { a.move(old, "notes/b.html"); a.write("notes/b.html", edited) }, "notes/b.html", true},
		"to a hidden folder": {func(a *app) { a.move(old, ".plans/b.html"); a.write(".plans/b.html", edited) }, ".plans/b.html", true},
		"and its folder moves": {func(a *app) {
			a.move("notes", "work")
			a.move("work/a.html", "work/b.html")
			a.write("work/b.html", edited)
		}, "work/b.html", true},
		"beside a stranger": {func(a *app) {
			a.write("notes/0.html", with("Ask the neighbours about the hedge."))
			a.move(old, "far/away/b.html")
			a.write("far/away/b.html", edited)
		}, "far/away/b.html", true},
		"a copy":                     {func(a *app) { a.write("notes/b.html", edited) }, "notes/b.html", false},
		"a copy that is not changed": {func(a *app) { a.write("notes/b.html", mine); a.remove(old) }, "notes/b.html", false},
		"a copy that was seen beside its original": {func(a *app) {
			a.write("notes/b.html", edited)
			pause()
			a.boot()
			a.stop()
			a.remove(old)
		}, "notes/b.html", false},
		"a backup":                  {func(a *app) { a.remove(old); a.write("notes/b.html", edited); backdate(a, "notes/b.html") }, "notes/b.html", false},
		"another of its template":   {func(a *app) { a.remove(old); a.write("notes/b.html", with("Ask about the hedge.")) }, "notes/b.html", false},
		"one that is written later": {func(a *app) { a.remove(old); a.boot(); a.stop(); pause(); a.write("notes/b.html", edited) }, "notes/b.html", false},
		"a new page": {func(a *app) {
			a.remove(old)
			equal(a.t, known.Create(a.dirs, a.path("notes/b.html"), func() error { a.write("notes/b.html", edited); return nil }), nil)
		}, "notes/b.html", false},
	} {
		for _, state := range []string{"closed", "off"} {
			t.Run(name+", "+state, func(t *testing.T) {
				restarts := strings.Contains(name, "seen") || strings.Contains(name, "later")
				if restarts && state == "closed" {
					return
				}
				t.Parallel()
				a := start(t)
				a.open(old, fresh).save(mine)
				a.do(control.Close, old)
				if state == "off" {
					a.stop()
				}
				c.steps(a)
				if state == "off" {
					a.boot()
				}
				a.do(control.Open, c.at)
				versions, missing := len(must(a.Versions(a.path(c.at)))), a.missing()
				if _, err := os.Stat(a.path(old)); c.follows {
					equal(t, fmt.Sprint(versions, missing), "3 []")
				} else if equal(t, versions, 1); err != nil {
					equal(t, fmt.Sprint(missing), "["+old+"]")
				}
			})
		}
	}
}

func backdate(a *app, name string) {
	earlier := time.Now().Add(-time.Hour)
	equal(a.t, os.Chtimes(a.path(name), earlier, earlier), nil)
}

func TestACopyOfAnotherPageDoesNotTakeADeletedOnesHistory(t *testing.T) {
	a := start(t)
	const agenda = "Welcome and apologies. Minutes of the last meeting. Report of the treasurer. Any other business. "
	for name, words := range map[string]string{"notes/may.html": "We bought a mower.", "notes/june.html": "The fete was rained off."} {
		a.open(name, page(agenda+words))
		a.do(control.Close, name)
	}
	a.remove("notes/may.html")
	equal(t, len(a.open("notes/july.html", page(agenda+"The fete is on again.")).versions()), 1)
	equal(t, fmt.Sprint(a.missing()), "[notes/may.html]")
}
