package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"slices"

	"htmlclay/server/markup"
	"htmlclay/server/scan"
	"htmlclay/wire"
)

const demoAnswer = "I added your words to the page. That is all that this demonstration does: it is no AI, " +
	"and nothing leaves your computer.\n\nTry **Undo**. For real work, choose Claude Code, Codex, Gemini CLI or OpenCode " +
	"under the name at the top of the ask panel, or with `htmlclay agent use`."

// demo shows the loop to a person who has no agent.
type demo struct{ *launch }

func openDemo(l *launch) (session, error) { return demo{l}, nil }

func (demo) interrupt() {}

// prompt adds what was said to the first list of the page's main part, or else to that part's end.
func (d demo) prompt(string) error {
	t := d.turn()
	if t == nil {
		return nil
	}
	var said string
	_ = json.Unmarshal(fieldsOf(t.request.Frame)["said"], &said) // the frame's text will do
	words := html.EscapeString(wire.Cut(cmp.Or(said, t.request.Text), wire.MaxText))
	err := t.change(d.page().Path, func(text []byte) ([]byte, error) {
		from, at := mainPartOf(text)
		tag := "p"
		if list := markup.EndTagAt(text[from:at], "ul"); list >= 0 {
			at, tag = from+list, "li"
		}
		line := fmt.Appendf(nil, "<%s>You asked: %s</%[1]s>\n", tag, words)
		if before := bytes.TrimRight(text[:at], " \t"); bytes.HasSuffix(before, []byte("\n")) {
			line = slices.Concat([]byte("  "), line, text[len(before):at]) // the end tag keeps its indentation
		}
		return slices.Concat(text[:at], line, text[at:]), nil
	})
	if err == nil {
		t.say(demoAnswer)
	}
	return err
}

// mainPartOf leaves out the menus around a page's <main>.
func mainPartOf(text []byte) (from, to int) {
	if to = markup.EndTagAt(text, "main", "body"); to < 0 {
		to = len(text)
	}
	for t := range markup.Tags(text[:to]) {
		if t.Kind == scan.StartTag && t.Name == "main" {
			return t.From, to
		}
	}
	return 0, to
}
