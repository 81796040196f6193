package tree

// Span is where an element is written in its source, without the white space that an implied end tag takes in.
func (n *Node) Span() (from, to int) {
	from = int(n.start)
	if n.tag != n.tagEnd {
		from = max(from, int(n.tag))
	}
	return from, from + len(TrimSpaceRight(n.doc.src[from:max(from, int(n.end))]))
}
