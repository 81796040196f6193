package tree

import (
	"bytes"
	"regexp"
	"strings"

	"htmlclay/server/scan"
)

// Writer puts pieces of documents together as source text. Each piece is
// written either as it stands in its source, or spelled out: with all its
// tags and without the markup that the parser ignored, so that it means the
// same in any company.
type Writer struct {
	// Home, if set, is a node of the document whose line ends the rest must follow.
	Home *Node

	chunks   [][]byte
	length   int
	afterPre bool // a newline written now would be dropped by the parser
	crlf     *bool
}

// Len returns how many bytes were written.
func (w *Writer) Len() int { return w.length }

// Reset forgets all that was written.
func (w *Writer) Reset() { w.chunks, w.length, w.afterPre = w.chunks[:0], 0, false }

// Drain appends what was written to a text, and goes on with nothing held.
func (w *Writer) Drain(text []byte) []byte {
	for _, chunk := range w.chunks {
		text = append(text, chunk...)
	}
	w.chunks, w.length = w.chunks[:0], 0
	return text
}

// Bytes returns all that was written.
func (w *Writer) Bytes() []byte { return bytes.Join(w.chunks, nil) }

// String is Bytes as a string.
func (w *Writer) String() string {
	var text strings.Builder
	text.Grow(w.length)
	for _, chunk := range w.chunks {
		text.Write(chunk)
	}
	return text.String()
}

func (w *Writer) homeUsesCRLF() bool {
	if w.crlf == nil {
		line, _, found := bytes.Cut(w.Home.doc.src, []byte("\n"))
		w.crlf = new(found && bytes.HasSuffix(line, []byte("\r")))
	}
	return *w.crlf
}

// write adds bytes from the document of a node, or made-up bytes if it is nil.
func (w *Writer) write(from *Node, chunk []byte) {
	if len(chunk) == 0 {
		return
	}
	if w.afterPre {
		if w.afterPre = false; leadingNewline(chunk) > 0 {
			w.write(nil, []byte("\n"))
		}
	}
	if w.Home != nil && (from == nil || from.doc != w.Home.doc) && bytes.IndexByte(chunk, '\n') >= 0 {
		chunk = bytes.ReplaceAll(chunk, []byte("\r\n"), []byte("\n"))
		if w.homeUsesCRLF() {
			chunk = bytes.ReplaceAll(chunk, []byte("\n"), []byte("\r\n"))
		}
	}
	w.chunks, w.length = append(w.chunks, chunk), w.length+len(chunk)
}

func (w *Writer) copy(n *Node, from, to int32) { w.write(n, n.doc.src[from:to]) }

// Comment writes a comment that is in no document.
func (w *Writer) Comment(text string) { w.write(nil, []byte("<!--"+text+"-->")) }

// Start writes an element's start tag. hasContent opens up a self-closed one.
func (w *Writer) Start(n *Node, spelled, hasContent bool) {
	from, to := n.inner, n.inner // of the tag, among the bytes before the content
	if _, _, written := n.TagSpan(); written {
		from, to = n.tag, n.tagEnd
	}
	if !spelled || n.Parent == nil {
		w.copy(n, n.start, from) // ignored markup, or the doctype
	}
	tag, source := n.doc.src[from:to], n
	if spelled {
		tag = n.Tag()
	}
	if n.extra != nil && n.extra.replaced {
		tag, source = n.Tag(), nil
	}
	if n.flags&selfClosed != 0 && hasContent {
		tag = append(bytes.Clone(TrimSpaceRight(tag[:len(tag)-len("/>")])), '>')
	}
	w.write(source, tag)
	w.copy(n, to, n.inner)
	w.afterPre = n.is(dropsNewline) && to == n.inner
}

// End writes the end tag of the element that start began. It is taken from
// end, which is another element if a paragraph was split or joined, or nil.
func (w *Writer) End(start, end *Node, spelled, hasContent bool) {
	w.afterPre = false
	var tag []byte
	if end != nil {
		tag = end.doc.src[end.innerEnd:end.end]
	}
	closer := "</" + start.name.text
	switch {
	case start.flags&selfClosed != 0 && !hasContent, start.is(void) && (spelled || end == nil):
	case end != nil && !spelled && end.flags&selfClosed == 0 && end.flags&renamed == 0:
		w.write(end, tag)
	case end != nil && end.Skeleton():
		w.endSkeleton(end)
	case scan.HasPrefixFold(tag, closer) && scan.NameEnd(tag, 2) == len(closer) && bytes.Count(tag, []byte("<")) == 1:
		w.write(end, tag)
	case !start.named("plaintext"):
		opener := start.Tag()
		w.write(nil, []byte("</"+string(opener[1:scan.NameEnd(opener, 1)])+">"))
	}
}

// endSkeleton spells out the end of html, head or body. It keeps the white
// space around the tag, and the comments that follow the document.
func (w *Writer) endSkeleton(n *Node) {
	s := scanner{src: n.doc.src[:n.end], names: &n.doc.reader.names}
	ended := false
	for t := (token{to: int(n.innerEnd)}); t.to < len(s.src); {
		s.scan(t.to, &t)
		ends := t.kind == endToken && t.name == n.name
		if ends || n.Name() != "head" && isBlank(s.src[t.from:t.to]) || ended && t.kind == commentToken {
			w.write(n, s.src[t.from:t.to])
		}
		ended = ended || ends
	}
	if !ended {
		w.write(nil, []byte("</"+n.Name()+">"))
	}
}

var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", "\r", "&#13;", "\u00a0", "&nbsp;")
	// unfinished matches the end of a text that what follows could turn into markup.
	unfinished = regexp.MustCompile(`(</?|&#?[0-9A-Za-z]*)$`)
)

// Text writes a piece of text.
func (w *Writer) Text(p Piece, spelled bool) {
	n := p.Node
	source := n.doc.src[n.sourceOffset(p.From):n.sourceOffset(p.To)]
	switch {
	case !spelled || n.Parent.HoldsCode():
		w.write(n, source)
	case n.Irregular() || unfinished.Match(source[max(0, len(source)-40):]):
		w.write(nil, []byte(textEscaper.Replace(string(p.Text()))))
	default:
		w.write(n, source)
	}
}

// Spell writes any piece, spelled out.
func (w *Writer) Spell(p Piece) {
	switch p.Part {
	case Start:
		w.Start(p.Node, true, true)
	case End:
		w.End(p.Node, p.Node, true, true)
	case Characters:
		w.Text(p, true)
	default:
		w.Node(p.Node, true)
	}
}

// Node writes a whole node. Spelling it out touches only its irregular parts
// and the end tags that it leaves open.
func (w *Writer) Node(n *Node, spelled bool) {
	switch {
	case n.Kind == Text:
		w.Text(Piece{n, Characters, 0, n.Size()}, spelled)
	case !spelled && n.flags&ghost != 0:
	case !spelled || n.flags&(irregular|omitsTags) == 0:
		w.copy(n, n.start, n.end)
	case n.Kind == Comment:
		w.copy(n, n.tag, n.tagEnd)
	default:
		children := n.Children()
		if n.Kind == Element {
			w.Start(n, true, len(children) > 0)
		}
		for i := range children {
			last := i == len(children)-1
			w.Node(&children[i], last || children[i].Irregular() || children[i+1].Irregular())
		}
		if n.Kind == Element {
			w.End(n, n, true, len(children) > 0)
		}
	}
}
