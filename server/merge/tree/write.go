package tree

import (
	"bytes"
	"regexp"
	"strings"
)

// Writer puts pieces of documents together as source text. Each piece is
// written either as it stands in its source, or spelled out: with all its
// tags and without the markup that the parser ignored, so that it means the
// same in any company.
type Writer struct {
	// Home, if set, is a node of the document whose line ends the rest must follow.
	Home *Node

	chunks   [][]byte
	afterPre bool // a newline written now would be dropped by the parser
	crlf     *bool
}

// Bytes returns all that was written.
func (w *Writer) Bytes() []byte { return bytes.Join(w.chunks, nil) }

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
	w.chunks = append(w.chunks, chunk)
}

func (w *Writer) copy(n *Node, from, to int32) { w.write(n, n.doc.src[from:to]) }

// Start writes an element's start tag. hasContent opens up a self-closed one.
func (w *Writer) Start(n *Node, spelled, hasContent bool) {
	written := n.start <= n.tag && n.tag < n.tagEnd && n.tagEnd <= n.inner
	switch {
	case written && (!spelled || n.Parent == nil):
		w.copy(n, n.start, n.tag)
	case !written && (!spelled || n.Parent == nil):
		w.copy(n, n.start, n.inner)
	}
	if written || spelled || n.extra != nil && n.extra.replaced {
		tag := n.Tag()
		if !spelled && n.extra != nil && !n.extra.replaced {
			tag = n.doc.src[n.tag:n.tagEnd] // the repeated tags that add to it stay too
		}
		if n.flags&selfClosed != 0 && hasContent {
			tag = append(bytes.Clone(TrimSpaceRight(tag[:len(tag)-len("/>")])), '>')
		}
		if n.extra != nil && n.extra.replaced {
			w.write(nil, tag)
		} else {
			w.write(n, tag)
		}
	}
	if written {
		w.copy(n, n.tagEnd, n.inner)
	}
	w.afterPre = n.is(dropsNewline) && n.tagEnd == n.inner
}

// End writes the end tag of the element that start began. It is taken from
// end, which is another element if a paragraph was split or joined, or nil.
func (w *Writer) End(start, end *Node, spelled, hasContent bool) {
	w.afterPre = false
	if start.is(void) || start.flags&selfClosed != 0 && !hasContent || start.named("plaintext") {
		if !spelled && end != nil && end.is(void) {
			w.copy(end, end.innerEnd, end.end) // </br>
		}
		return
	}
	if end != nil && end.flags&selfClosed == 0 && (!spelled || end.Skeleton() && end.Name() != "head") {
		w.copy(end, end.innerEnd, end.end)
		return
	}
	if end != nil {
		if tag := end.doc.src[end.innerEnd:end.end]; bytes.Count(tag, []byte("<")) == 1 && hasPrefixFold(tag, "</"+start.name.text) {
			w.write(end, tag)
			return
		}
	}
	w.write(nil, []byte("</"+string(start.Tag()[1:nameEnd(start.Tag(), 1)])+">"))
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
