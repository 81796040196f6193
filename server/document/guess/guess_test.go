package guess_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"htmlclay/server/document/guess"
)

// page makes a page of paragraphs that are parted by bars.
func page(paragraphs string) []byte {
	return []byte("<html><body>\n<p>" + strings.ReplaceAll(paragraphs, "|", "</p>\n<p>") + "</p>\n</body></html>")
}

func short(text []byte) string {
	return strings.NewReplacer("<html><body>\n<p>", "", "</p>\n<p>", "|", "</p><p>", "|", "</p>\n</body></html>", "").Replace(string(text))
}

const first = "the red door|a green gate|one blue wall"

// write describes a raw write. Each state is "who: text", and "request" marks the start of one.
func write(text string, states ...string) guess.Write {
	began := time.Unix(1, 0)
	w := guess.Write{Text: page(text), Etag: text, Previous: page(first), TabsSince: began, FromGit: func() bool { return false }, Read: page}
	previous := first
	for _, state := range states {
		who, next, isState := strings.Cut(state, ": ")
		if !isState {
			w.Requests = append(w.Requests, guess.Request{ID: fmt.Sprint(len(w.Requests))})
			continue
		}
		who, stale := strings.CutPrefix(who, "stale ")
		by := map[string]guess.Author{"tab": guess.Person, "program": guess.Program, "editor": guess.Outside}[who]
		step := guess.Step{From: previous, Base: previous, By: by, Time: began, Difference: guess.Compare(w.Previous, page(next), nil)}
		if stale {
			step.Base = first
		}
		if by == guess.Program && len(w.Requests) == 1 {
			step.Request = "0"
		}
		w.Steps, w.Previous, previous = append([]guess.Step{step}, w.Steps...), page(next), next
		for i := range w.Requests {
			w.Requests[i].Steps++
		}
	}
	w.Page, w.Difference = w.Previous, guess.Compare(w.Previous, w.Text, nil)
	return w
}

func outcome(w guess.Write) string {
	verdict := guess.Judge(w)
	said := "stands"
	if string(verdict.Base) != string(w.Previous) {
		said = "merges from " + short(verdict.Base)
		if verdict.Unsure {
			said += ", and says so"
		}
	}
	if verdict.Alone {
		said += " alone"
	}
	if verdict.Offer != nil && string(verdict.Offer) != string(w.Text) {
		said += ", offers " + short(verdict.Offer)
	}
	if verdict.Both != nil {
		said += ", or " + short(verdict.Both)
	}
	return said
}

func TestJudge(t *testing.T) {
	const typed = "the red door. Knock twice|a green gate|one blue wall"
	with := func(w guess.Write, change func(*guess.Write)) guess.Write {
		change(&w)
		return w
	}
	git := func(w *guess.Write) { w.FromGit = func() bool { return true } }
	noTab := func(w *guess.Write) { w.TabsSince = time.Time{} }
	for _, c := range []struct {
		name  string
		write guess.Write
		want  string
	}{
		{"builds on the newest", write("the red door. Knock twice|a GREY gate|one blue wall", "tab: "+typed), "stands"},
		{"types on after the person", write("the red door. Knock twice please|a green gate|one blue wall", "tab: "+typed), "stands"},
		{"a stale editor", write("the red door|a GREY gate|one blue wall", "tab: "+typed), "merges from " + first + ", and says so"},
		{
			"a stale editor at the same place", write("the red door, painted yesterday|a green gate|one blue wall", "tab: "+typed),
			"stands, offers " + typed + ", or the red door, painted yesterday. Knock twice|a green gate|one blue wall",
		},
		{"a stale editor over a move", write("the red door|a GREY gate|one blue wall", "tab: one blue wall|the red door|a green gate"), "merges from " + first + ", and says so"},
		{"a stale editor over a deletion", write("the red door|a GREY gate|one blue wall", "tab: the red door|a green gate"), "merges from " + first + ", and says so"},
		{
			"its second save, from its own first",
			write("the red door|a GREY gate|one PINK wall", "tab: "+typed, "stale editor: the red door|a GREY gate|one blue wall", "tab: the red door. Knock twice|a GREY gate|one blue wall"),
			"merges from the red door|a GREY gate|one blue wall, and says so",
		},
		{
			"it changes its own word again",
			write("the red door|a BLACK gate|one blue wall", "editor: the red door|a GREY gate|one blue wall", "tab: the red door. Knock twice|a GREY gate|one blue wall"),
			"merges from the red door|a GREY gate|one blue wall, and says so",
		},
		{"with no tab open", with(write("the red door|a GREY gate|one blue wall", "tab: "+typed), noTab), "stands, offers the red door. Knock twice|a GREY gate|one blue wall"},
		{"it rewords the new row, or adds a like one", write(first+"|Buy paint", "tab: "+first+"|Buy milk"), "stands, offers " + first + "|Buy milk, or " + first + "|Buy milk|Buy paint"},
		{"it replaces a word that was just replaced", write("the PINK door|a green gate|one blue wall", "tab: the grey door|a green gate|one blue wall"), "stands, offers the grey door|a green gate|one blue wall"},
		{"it edits older typing", write("the red door. Knock loudly|a green gate|one blue brick wall", "tab: "+typed, "tab: the red door. Knock twice|a green gate|one blue brick wall"), "stands"},

		{
			"its second save changes the word of its first",
			write("the red door|a BLACK gate|one blue wall", "tab: "+typed, "stale editor: the red door|a GREY gate|one blue wall", "tab: the red door. Knock twice|a GREY gate|one blue wall"),
			"merges from the red door|a GREY gate|one blue wall, and says so",
		},
		{
			"the same save once more",
			write("the red door|a GREY gate|one blue wall", "tab: "+typed, "stale editor: the red door|a GREY gate|one blue wall", "tab: the red door. Knock twice|a GREY gate|one blue wall"),
			"merges from the red door|a GREY gate|one blue wall, and says so",
		},
		{"it fixes what was just typed", write(first+" Thanks", "tab: "+first+" Thnaks"), "stands, offers " + first + " Thnaks, or " + first + " Thnaks Thanks"},
		{"a like row, and typing elsewhere", write(first+"|Buy paint", "tab: "+typed, "tab: "+typed+"|Buy milk"), "merges from " + first + ", and says so"},
		{
			"an editor that has seen the typing removes it",
			write("the red door|a green gate|one PINK wall", "tab: "+typed, "editor: "+typed+" too", "editor: "+typed),
			"stands, offers the red door. Knock twice|a green gate|one PINK wall",
		},
		{
			"git brings back typing alone, not the other branch",
			with(write(first+" feature", "tab: "+first+" feature", "editor: "+first, "tab: "+typed), git),
			"stands, offers " + typed + " feature",
		},
		{"a program replaces its placeholder", write(first+"|Answered", "request", "program: "+first+"|Thinking"), "stands"},
		{"a program is asked to delete the last sentence", write(first, "tab: "+typed, "request"), "stands, offers " + typed},
		{"a program reads late", write(first+" Phone Bob", "request", "tab: "+first+" Call Ann"), "merges from " + first + ", and says so"},
		{"exactly an older state", write(first, "tab: "+typed), "stands, offers " + typed},
		{"the same, while typing on", with(write(first, "tab: "+typed), func(w *guess.Write) { w.Draft = page(typed + "s") }), "stands alone, offers " + typed + "s"},
		{"the same, from a script's loop", with(write(first, "tab: "+typed), func(w *guess.Write) { w.Racing = true }), "merges from " + first + ", and says so"},
		{"git", with(write("the red door|a GREY gate|one blue wall", "tab: "+typed), git), "stands, offers the red door. Knock twice|a GREY gate|one blue wall"},
		{"git with no tab open", with(with(write(first, "tab: "+typed), git), noTab), "stands"},
		{"git during a request", with(write(first, "request", "tab: "+typed), git), "stands, offers " + typed},

		{"an editor undoes its own change", write(first, "editor: "+typed), "stands"},
		{"an editor changes its mind", write("the PINK door|a green gate|one blue wall", "editor: the grey door|a green gate|one blue wall"), "stands"},
		{"two editors", write("the red door|a GREY gate|one blue wall", "editor: "+typed), "stands, offers the red door. Knock twice|a GREY gate|one blue wall"},

		{"a program's stale copy", write("the red door|a GREY gate|one blue wall", "request", "tab: "+typed), "merges from " + first},
		{"a program rewords what it was asked about", write("the red door. Please knock twice|a green gate|one blue wall", "tab: "+typed, "request"), "stands"},
		{
			"a program leaves no trace of it", write("the red door, so ring instead|a green gate|one blue wall", "tab: "+typed, "request"),
			"stands, offers " + typed + ", or the red door, so ring instead. Knock twice|a green gate|one blue wall",
		},
		{"a stale editor during a request", write("the red door|a GREY gate|one blue wall", "tab: "+typed, "request"), "stands, offers the red door. Knock twice|a GREY gate|one blue wall"},
		{"a program drops one earlier write", write("the red door|a GREY gate|one blue wall", "request", "program: "+typed), "stands, offers the red door. Knock twice|a GREY gate|one blue wall"},
		{
			"a program drops several",
			write("the red door|a GREY gate|one blue wall", "request", "program: "+typed, "program: "+typed+" too"),
			"merges from " + first + ", and says so",
		},
		{"two programs", write("the red door|a GREY gate|one blue wall", "request", "request", "program: "+typed), "merges from " + first},
		{"two programs add the same word", write("the red door done|a green gate|one blue wall", "request", "request", "program: "+first+" done"), "merges from " + first},
		{"a lost base", with(write("the red door|a GREY gate|one blue wall", "tab: "+typed), func(w *guess.Write) { w.Read = func(string) []byte { return nil } }), "stands, offers " + typed},
	} {
		if got := outcome(c.write); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.name, got, c.want)
		}
	}
}

func TestOneWordInALargeReformattedPageIsSeen(t *testing.T) {
	var tight, loose strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&tight, "<p>row %d</p>", i)
		fmt.Fprintf(&loose, "<p>\n  row %d\n</p>\n", i)
	}
	before, reformatted := []byte(tight.String()), []byte(loose.String())
	if difference := guess.Compare(before, reformatted, nil); len(difference) != 0 {
		t.Errorf("white space makes %d differences", len(difference))
	}
	typed := []byte(strings.Replace(loose.String(), "row 777\n", "row 777 typed\n", 1))
	stale := []byte(strings.Replace(tight.String(), "row 9<", "row nine<", 1))
	if got := guess.NearestText([][]byte{typed, before}, stale); got != 1 {
		t.Error("the stale write was taken to have the typed word")
	}
}

func TestOverlooked(t *testing.T) {
	const typed = "the red door. Knock twice|a green gate|one blue wall"
	for _, c := range []struct {
		name  string
		write guess.Write
		want  string
	}{
		{"nothing shows that it saw the typing", write("the red door|a green gate", "tab: "+typed, "tab: the red door. Knock twice|a green gate"), "the red door. Knock twice|a green gate"},
		{"it has later typing", write("the red door|a green gate|one blue brick wall", "tab: "+typed, "tab: the red door. Knock twice|a green gate|one blue brick wall"), ""},
		{"it has most of the same typing", write("the red door. Knock loudly|a green gate|one blue wall", "tab: "+typed), ""},
		{"the words are its own", write(first, "editor: "+typed), ""},
		{"the words are from before its request", write(first, "tab: "+typed, "request"), ""},
	} {
		w := c.write
		if got := short(w.Overlooked(guess.Verdict{Base: w.Previous}, w.Previous, w.Text, nil)); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.name, got, c.want)
		}
	}
	w := write(first, "tab: "+typed)
	if got := w.Overlooked(guess.Verdict{Base: w.Previous}, w.Previous, w.Text, [][]byte{[]byte(". Knock twice")}); got != nil {
		t.Errorf("words that are on offer are offered again: %s", short(got))
	}
}
