package tree

// Span is where an element is written in its source, without the white space that an implied end tag takes in.
func (n *Node) Span() (from, to int) {
	from = int(n.start)
	if n.tag != n.tagEnd {
		from = max(from, int(n.tag))
	}
	return from, from + len(TrimSpaceRight(n.doc.src[from:max(from, int(n.end))]))
}

// TagSpan is where an element's start tag is written. An implied or a reopened element has none of its own.
func (n *Node) TagSpan() (from, to int, written bool) {
	return int(n.tag), int(n.tagEnd), n.start <= n.tag && n.tag < n.tagEnd && n.tagEnd <= n.inner
}

// ContentStart is where an element's content begins in the source. It has none if its tag closes itself.
func (n *Node) ContentStart() (at int, exists bool) { return int(n.inner), n.flags&selfClosed == 0 }

// TextSpan is where the decoded bytes from..to of a text are written.
func (n *Node) TextSpan(from, to int) (int, int) {
	start := max(n.sourceOffset(from), n.inner) // not the ignored markup before it
	return int(start), int(max(start, n.sourceOffset(to)))
}
