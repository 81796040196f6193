package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"slices"

	"htmlclay/server/markup"
	"htmlclay/wire"
)

const demoAnswer = "I added your words to the page. That is all that this demonstration does: it is no AI, " +
	"and nothing leaves your computer.\n\nTry **Undo**. For real work, choose Claude Code, Codex, Gemini CLI or OpenCode " +
	"under the name at the top of the ask panel, or with `htmlclay agent use`."

// demo shows the loop to a person who has no agent.
type demo struct{ *launch }

func openDemo(l *launch) (session, error) { return demo{l}, nil }

func (demo) interrupt() {}

// prompt adds what was said to the page's first list, or else to its end.
func (d demo) prompt(string) error {
	t := d.turn()
	if t == nil {
		return nil
	}
	var said string
	_ = json.Unmarshal(fieldsOf(t.request.Frame)["said"], &said) // the frame's text will do
	words := html.EscapeString(wire.Cut(cmp.Or(said, t.request.Text), wire.MaxText))
	err := t.change(d.page().Path, func(text []byte) ([]byte, error) {
		at, tag := markup.EndTagAt(text, "ul"), "li"
		if at < 0 {
			at, tag = markup.EndTagAt(text, "main", "body"), "p"
		}
		if at < 0 {
			at = len(text)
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
