package data

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"htmlclay/server/markup"
)

func decodeBody(body []byte) (wanted any, err error) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	switch err = decoder.Decode(&wanted); {
	case errors.Is(err, io.EOF):
		err = errors.New("it is empty")
	case !utf8.Valid(body):
		err = errors.New("it is not UTF-8")
	case err == nil && len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		err = errors.New("more follows its first value")
	}
	if err != nil {
		return nil, errorOf(BadBody, "the data is not JSON: %v; send it in the shape that a read gives", err)
	}
	return wanted, nil
}

// writing is what all parts of one write share.
type writing struct {
	*page
	rejected, refused []Problem
	// rowsAround are the rows of the list that is being written, for the lists inside them.
	rowsAround []*html.Node
	// added counts the bytes of new rows, and elements how many the page gains.
	added, elements int
	// doubtful is set once an edit is among markup that the parser had to repair.
	doubtful bool
}

// writer collects the edits of the page, or of one row that is being copied.
type writer struct {
	*writing
	edits []edit
	tags  map[*html.Node]*tagChange
	// given has what was asked of each property, since two rules may name one.
	given map[target]*string
}

type target struct {
	node *html.Node
	name string
}

// edit replaces bytes of the source, for the value at path.
type edit struct {
	from, to   int
	text, path string
}

func newWriter(shared *writing) *writer {
	return &writer{writing: shared, tags: map[*html.Node]*tagChange{}, given: map[target]*string{}}
}

func (w *writing) reject(path, format string, args ...any) {
	w.rejected = append(w.rejected, Problem{cmp.Or(path, "the data"), fmt.Sprintf(format, args...)})
}

func (w *writing) refuse(path, reason string) {
	w.refused = append(w.refused, Problem{cmp.Or(path, "the data"), reason})
}

func (w *writer) write(r *rule, root *html.Node, wanted any, path string) {
	switch r.kind {
	case scalar:
		if text, isScalar := textIn(wanted); isScalar {
			w.writeScalar(r, root, text, path)
		} else {
			w.reject(path, "it should be a string or null")
		}
	case list:
		if items, isList := wanted.([]any); isList {
			w.writeList(r, root, items, path)
		} else {
			w.reject(path, "it should be a list")
		}
	case record:
		if values, isObject := wanted.(map[string]any); isObject {
			w.writeRecord(r, root, values, path)
		} else {
			w.reject(path, "it should be an object")
		}
	case nothing:
		if wanted != nil {
			w.reject(path, "its rule is no selector")
		}
	}
}

// textIn gives nil for null. Numbers and booleans count as they are written.
func textIn(value any) (text *string, isScalar bool) {
	switch value := value.(type) {
	case string:
		return &value, true
	case json.Number:
		return new(string(value)), true
	case bool:
		return new(strconv.FormatBool(value)), true
	}
	return nil, value == nil
}

func (w *writer) writeRecord(r *rule, root *html.Node, values map[string]any, path string) {
	if path != "" {
		path += "."
	}
	known := 0
	for _, f := range r.fields {
		if value, given := values[f.key]; given {
			known++
			w.write(f.rule, root, value, path+f.key)
		}
	}
	if known == len(values) {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.ContainsFunc(r.fields, func(f field) bool { return f.key == key }) {
			w.reject(path+key, "the rules have no such key")
		}
	}
}

func (w *writer) writeScalar(r *rule, root *html.Node, wanted *string, path string) {
	n := w.first(root, r.selector)
	if n == nil {
		if wanted != nil { // null is what a read gave
			w.reject(path, "%q matches nothing", r.selector.source)
		}
		return
	}
	name, isText := r.property, holdsText(n, r.property)
	current, exists := w.property(n, name)
	switch {
	case isFlag(name):
		exists, current = has(n, attributeOf(name)), ""
		if wanted != nil && *wanted != "false" && (*wanted != "" || slices.Contains(switches, name)) {
			wanted = new("")
		} else {
			wanted = nil
		}
	case wanted != nil && name == "":
		wanted = new(trimmed(*wanted))
	case wanted == nil && isText:
		wanted = new("")
	}
	key := target{n, attributeOf(name)}
	if isText {
		key.name = ""
	}
	if wanted == nil && !exists || wanted != nil && exists && *wanted == current {
		if _, isKnown := w.given[key]; !isKnown && isIdentifier(name) {
			w.given[key] = nil // a copy of the row keeps it
		}
		return
	}
	if earlier, isKnown := w.given[key]; isKnown && earlier != nil {
		if wanted == nil || *earlier != *wanted {
			w.reject(path, "another key gives the same place another value")
		}
		return
	}
	w.given[key] = wanted
	if reason := refusal(n, name, wanted); reason != "" {
		w.refuse(path, reason)
		return
	}
	switch {
	case wanted != nil && strings.ContainsRune(*wanted, 0):
		w.reject(path, "HTML can't hold the character U+0000")
	case isText:
		w.writeText(n, *wanted, name == "", path)
	case name == "value" && n.Data == "select":
		w.choose(n, wanted, path)
	case strings.HasPrefix(name, "--"):
		w.writeCustomProperty(n, name, wanted, path)
	default:
		w.setAttribute(n, name, wanted, path)
	}
}

func holdsText(n *html.Node, property string) bool {
	return property == "" || property == "textContent" || property == "innerText" || property == "value" && n.Data == "textarea"
}

// result returns a stretch of the source with this writer's edits made.
func (w *writer) result(from, to int) []byte {
	for n, change := range w.tags {
		w.editTag(n, change)
	}
	slices.SortStableFunc(w.edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out []byte
	at, previous := from, ""
	for _, e := range w.edits {
		if e.from < at || e.from > to {
			w.reject(e.path, "it is in the same place as %s, which changes too", cmp.Or(previous, "another value"))
			continue
		}
		out = append(append(out, w.text[at:e.from]...), e.text...)
		at, previous = min(e.to, to), e.path
	}
	return append(out, w.text[at:to]...)
}

func (w *writer) finish() ([]byte, error) {
	text := w.text
	if len(w.edits)+len(w.tags) > 0 {
		text = w.result(0, len(text))
	}
	if w.doubtful && len(w.refused)+len(w.rejected) == 0 {
		if after, err := parsePage(text); err != nil || elementsIn(after.root) != elementsIn(w.root)+w.elements {
			w.reject("", "the markup there has misplaced or unclosed tags, and would come out wrong; mend those first")
		}
	}
	switch {
	case w.exhausted() != nil:
		return nil, w.exhausted()
	case w.added > markup.MaxSize:
		return nil, errorOf(TooMuch, "the new rows would make the page larger than %d MiB", markup.MaxSize>>20)
	case len(w.refused) > 0:
		return nil, writeError(Refused, w.refused)
	case len(w.rejected) > 0:
		return nil, writeError(Rejected, w.rejected)
	}
	return text, nil
}

func elementsIn(n *html.Node) (count int) {
	for inner := range n.Descendants() {
		if inner.Type == html.ElementNode {
			count++
		}
	}
	return count
}

func writeError(kind Kind, problems []Problem) error {
	const inMessage, inDetails = 5, 100
	var named []string
	for _, problem := range problems[:min(len(problems), inMessage)] {
		named = append(named, problem.Path+": "+problem.Reason)
	}
	if more := len(problems) - inMessage; more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return &Error{kind, "nothing was written. " + strings.Join(named, "; "), problems[:min(len(problems), inDetails)]}
}

// withLineEnds gives text the line ends of the file.
func (p *page) withLineEnds(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	if line, _, _ := bytes.Cut(p.text, []byte("\n")); bytes.HasSuffix(line, []byte("\r")) {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
