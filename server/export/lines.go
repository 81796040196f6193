package export

import (
	"fmt"
	"slices"

	"htmlclay/server/lazy"
)

// line is one of a report. Those with the same run are alike, and plural is what a fold calls them.
type line struct{ text, run, plural string }

// codeOrFont is a file that is seldom private, so its name can be folded away.
var codeOrFont = lazy.Regexp(`(?i)\.(css|m?js|woff2?|[ot]tf|eot)$`)

// Lines is the report for a terminal. Unless all is set, long runs of like lines are folded.
func (r Report) Lines(all bool) []string {
	var inside, left []line
	var scripts []string
	for _, name := range r.Included {
		run := name
		if codeOrFont().MatchString(name) {
			run = extensionOf(name) + " files"
		}
		inside = append(inside, line{name, run, run})
	}
	for _, o := range r.LeftOut {
		switch {
		case o.Kind != Unsure || all:
			left = append(left, line{o.String(), o.Reason, "for that reason"})
		case !slices.Contains(scripts, o.By):
			scripts = append(scripts, o.By)
		}
	}
	lines := slices.Concat(section("Inside:", inside, all), section("Left out:", left, all))
	if len(scripts) > 0 {
		lines = append(lines, "May be missing: files loaded by "+firstOf(scripts, 2)+". Try the export before you send it.")
	} else if r.MayLack {
		lines = append(lines, scriptsMayAsk)
	}
	return lines
}

func section(title string, lines []line, all bool) []string {
	const longRun, kept = 6, 3
	if len(lines) == 0 {
		return nil
	}
	runs := map[string][]string{}
	for _, l := range lines {
		runs[l.run] = append(runs[l.run], l.text)
	}
	printed := []string{title}
	for _, l := range lines {
		switch run := runs[l.run]; {
		case all || len(run) < longRun:
			printed = append(printed, "  "+l.text)
		case run[0] == l.text:
			for _, text := range run[:kept] {
				printed = append(printed, "  "+text)
			}
			printed = append(printed, fmt.Sprintf("  and %d more %s (--all lists them)", len(run)-kept, l.plural))
		}
	}
	return printed
}
