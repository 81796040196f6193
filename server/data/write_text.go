package data

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/merge/align"
)

// piece is a text node, and where it starts in its element's text.
type piece struct {
	node        *html.Node
	from, depth int
}

func (p piece) to() int { return p.from + len(p.node.Data) }

func piecesOf(n *html.Node, depth int, pieces []piece) []piece {
	for inner := range n.ChildNodes() {
		switch {
		case inner.Type != html.TextNode:
			pieces = piecesOf(inner, depth+1, pieces)
		case len(pieces) == 0:
			pieces = append(pieces, piece{inner, 0, depth})
		default:
			pieces = append(pieces, piece{inner, pieces[len(pieces)-1].to(), depth})
		}
	}
	return pieces
}

// throughSpace cuts after a word and the space that follows it.
func throughSpace(text []byte) []byte {
	end := bytes.IndexAny(text, whiteSpace)
	if end < 0 {
		return text
	}
	return text[:len(text)-len(bytes.TrimLeft(text[end:], whiteSpace))]
}

// changesTo returns the words that differ. With trim, the space around the text is no part of it.
func changesTo(current, wanted string, trim bool) []align.Change {
	old := align.Span{To: len(current)}
	if trim {
		old.To = len(strings.TrimRightFunc(current, isSpace))
		old.From = old.To - len(trimmed(current))
	}
	changes := align.Tokens([]byte(current), []byte(wanted), align.Change{Old: old, New: align.Span{To: len(wanted)}}, throughSpace)
	for i := range changes {
		c := &changes[i]
		before, after := current[c.Old.From:c.Old.To], wanted[c.New.From:c.New.To]
		if strings.HasPrefix(after, before) || strings.HasPrefix(before, after) { // words were added or cut at the end
			same := min(len(before), len(after))
			c.Old.From, c.New.From = c.Old.From+same, c.New.From+same
		}
		for c.Old.Len() > 0 && c.New.Len() > 0 && current[c.Old.To-1] == wanted[c.New.To-1] && strings.IndexByte(whiteSpace, wanted[c.New.To-1]) >= 0 {
			c.Old.To, c.New.To = c.Old.To-1, c.New.To-1
		}
	}
	return changes
}

var writtenText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;", "\r", "&#13;")

// holdsNoText are the elements whose text a parser would move elsewhere.
var holdsNoText = strings.Fields("html head table thead tbody tfoot tr colgroup select optgroup frameset")

// writeText changes the words that differ. Markup around and among the others stays.
func (w *writer) writeText(n *html.Node, wanted string, trim bool, path string) {
	pieces, current := piecesOf(n, 0, nil), textOf(n)
	if len(pieces) == 0 {
		w.fillEmpty(n, wanted, path)
		return
	}
	var edits []edit
	emptied := map[*html.Node]bool{}
	for _, c := range changesTo(current, wanted, trim) {
		// New words go in the outermost of the texts that they replace or touch.
		first, _ := slices.BinarySearchFunc(pieces, c.Old.From+min(c.Old.Len(), 1), func(p piece, at int) int { return p.to() - at })
		end, home := first, first
		for ; end < len(pieces) && pieces[end].from+min(c.Old.Len(), 1) <= c.Old.To; end++ {
			if rank(pieces[end]) < rank(pieces[home]) {
				home = end
			}
		}
		for i := first; i < end; i++ {
			p, text := pieces[i], ""
			if i == home {
				text = wanted[c.New.From:c.New.To]
			}
			from, to := max(c.Old.From, p.from)-p.from, min(c.Old.To, p.to())-p.from
			if from == to && text == "" {
				continue
			}
			emptied[p.node] = text == "" && to-from == len(p.node.Data)
			if w.takesText(p.node.Parent, text, path) {
				edits = append(edits, w.textEdit(p.node, from, to, text, path))
			}
		}
	}
	var removals []edit
	w.removeEmptied(n, emptied, &removals, path)
	for _, e := range edits {
		at, _ := slices.BinarySearchFunc(removals, e.from+1, func(removal edit, from int) int { return removal.from - from })
		if at == 0 || e.text != "" || removals[at-1].to < e.to {
			w.edits = append(w.edits, e)
		}
	}
	w.edits = append(w.edits, removals...)
}

// rank is lowest for the text that is most likely the element's own words.
func rank(p piece) int {
	const blank = 1 << 20
	if trimmed(p.node.Data) == "" {
		return blank + p.depth
	}
	return p.depth
}

func (w *writer) takesText(holder *html.Node, text, path string) bool {
	if reason := refusedPlace(holder, true); reason != "" {
		w.refuse(path, reason)
		return false
	}
	if trimmed(text) != "" && slices.Contains(holdsNoText, holder.Data) {
		w.reject(path, "a <%s> can't hold text of its own", holder.Data)
		return false
	}
	w.doubtful = w.doubtful || w.source(holder).Irregular()
	return true
}

func (w *writer) textEdit(n *html.Node, from, to int, text, path string) edit {
	start, end := w.source(n).TextSpan(from, to)
	return edit{start, end, w.spelled(n.Parent, start, text), path}
}

// spelled escapes text for a place in the source, whatever stands before it.
func (w *writer) spelled(holder *html.Node, at int, text string) string {
	text = writtenText.Replace(text)
	_, tagEnd, _ := w.source(holder).TagSpan()
	if at == tagEnd && strings.HasPrefix(text, "\n") && slices.Contains([]string{"pre", "textarea", "listing"}, holder.Data) {
		text = "\n" + text // the parser drops the first
	}
	// A bare < or & in the source must not begin a tag or a reference with what now follows it.
	before := bytes.TrimRightFunc(w.text[max(0, at-40):at], func(r rune) bool { return r == '#' || r == '/' || r < 128 && align.JoinsWord(r) })
	if bytes.HasSuffix(before, []byte("<")) || bytes.HasSuffix(before, []byte("&")) {
		if holder.Data != "textarea" && holder.Data != "title" && !strings.HasPrefix(text, " ") {
			text = "<!---->" + text
		}
	}
	return w.withLineEnds(text)
}

func (w *writer) fillEmpty(n *html.Node, wanted, path string) {
	source := w.source(n)
	at, hasContent := source.ContentStart()
	if _, _, written := source.TagSpan(); !written {
		w.reject(path, impliedTag, n.Data)
		return
	}
	if source.Void() || !hasContent {
		w.reject(path, "this <%s> can't hold text; name an attribute with @", n.Data)
		return
	}
	// After a checkbox or an icon, but before the <br> that keeps an empty line open.
	for last := n.LastChild; last != nil; last = last.PrevSibling {
		if last.Type == html.ElementNode && last.Data != "br" {
			if !w.source(last).Void() && !w.source(last).Inline() && refusedPlace(last, true) == "" {
				w.fillEmpty(last, wanted, path)
				return
			}
			_, at = w.source(last).Span()
			break
		}
	}
	if w.takesText(n, wanted, path) {
		w.edits = append(w.edits, edit{at, at, w.spelled(n, at, wanted), path})
	}
}

// removeEmptied removes the inline elements in n, such as a <b> or a link, that have lost all they held.
func (w *writer) removeEmptied(n *html.Node, emptied map[*html.Node]bool, removals *[]edit, path string) {
	var isEmptied func(*html.Node) bool
	isEmptied = func(n *html.Node) bool {
		if n.Type != html.ElementNode {
			return emptied[n]
		}
		// One with a class or an id may be another rule's place.
		if source := w.source(n); n.FirstChild == nil || !source.Inline() || source.Irregular() || has(n, "class") || has(n, "id") {
			return false
		}
		return !slices.ContainsFunc(slices.Collect(n.ChildNodes()), func(inner *html.Node) bool { return !isEmptied(inner) })
	}
	for inner := range n.ChildNodes() {
		if inner.Type != html.ElementNode {
			continue
		}
		if !isEmptied(inner) {
			w.removeEmptied(inner, emptied, removals, path)
			continue
		}
		from, to := w.source(inner).Span()
		*removals = append(*removals, edit{from, to, "", path})
		w.elements -= 1 + elementsIn(inner)
	}
}
