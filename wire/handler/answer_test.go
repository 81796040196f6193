package handler_test

import (
	"os"
	"strings"
	"testing"

	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/handler"
	"htmlclay/wire/htmd"
)

// read gives the answer as a page that knows events sees it, and as one that knows only replies does.
func read(t *testing.T, frames []wire.Frame) (document *htmd.Document, replies string) {
	t.Helper()
	document = htmd.NewDocument(htmd.Limits{RegionBytes: answer.MaxText})
	var reader answer.Reader
	var text strings.Builder
	for _, frame := range frames {
		for _, event := range reader.Events(frame) {
			if _, err := document.Apply(event); err != nil {
				t.Errorf("%+v was refused: %v", event, err)
			}
		}
		if reply, ok := frame.Reply(); ok {
			if !reply.Append {
				text.Reset()
			}
			text.WriteString(reply.Text)
		}
		if len(frame.Text) > 3500 {
			t.Errorf("a line has %d bytes", len(frame.Text))
		}
	}
	return document, text.String()
}

func TestTextArrivesWholeInBothForms(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.Text, printing)
	for _, text := range []string{"", "short", strings.Repeat("日本語 \"<é>\" 🙂\u2028\n", 8000), strings.Repeat("\x01", 5000)} {
		if document, replies := read(t, g.print(wire.TypeRequest, text)); document.Text() != text || replies != text || !document.Complete() {
			t.Errorf("%.20q of %d bytes came as %d and %d", text, len(text), len(document.Text()), len(replies))
		}
	}
}

func TestTextStreamsAndIsNeverSplitInACharacter(t *testing.T) {
	t.Parallel()
	g := serveScript(t, handler.Text, `printf 'caf\303'; until [ -e "$HTMLCLAY_WIRE_FILE" ]; do sleep 0.01; done; printf '\251'; echo oops >&2; exit 1`)
	g.request("1")
	frames := []wire.Frame{g.next(), g.next()}
	if document, _ := read(t, frames); document.Text() != "caf" {
		t.Errorf("got %q", document.Text())
	}
	if err := os.WriteFile(g.client.File(), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	frames = append(frames, g.rest()...)
	if document, replies := read(t, frames); document.Text() != "café" || replies != "café" || !document.Closed() || document.Complete() {
		t.Errorf("got %q and %q, closed %v", document.Text(), replies, document.Closed())
	}
}

func TestEvents(t *testing.T) {
	t.Parallel()
	const first = `{"type":"stream","seq":0,"target":"$.a","chunk":"one"}` + "\n"
	g := serveScript(t, handler.HTMD, printing)
	for _, c := range []struct{ output, text, ending string }{
		{"data: " + first + "\n", "one", "done"},
		{first + `{"type":"stream","seq":1,"target":"$.b","chunk":"two"}` + "\n" + `{"type":"region-replace","seq":2,"id":"$.a","body":"new"}`, "new\n\ntwo", "done"},
		{first + `{"type":"stream","seq":1}`, "one", "error wire message 2 is not a valid wire event: "},
		{first + "oops", "one", "error wire message 2 is not valid JSON: "},
		{first + `{"type":"error","seq":1,"message":"quota","recoverable":false}`, "one", "error quota"},
		{first + `{"type":"stream","seq":1,"target":"$.a","chunk":"` + strings.Repeat("x", wire.MaxFrame) + `"}`, "one", "error the event with seq 1 is too large"},
	} {
		frames := g.print(wire.TypeRequest, c.output)
		document, replies := read(t, frames)
		if ending := brief(frames[len(frames)-1]); document.Text() != c.text || replies != c.text || !strings.HasPrefix(ending, c.ending) {
			t.Errorf("%.200s gave %q, %q and %s", c.output, document.Text(), replies, ending)
		}
	}
}
