package tree

import (
	"bytes"
	"sort"

	"golang.org/x/net/html"

	"htmlclay/server/scan"
)

// part is one stretch of the source that adds to a text node.
type part struct {
	from, to int32
	flags    flags // ghost, verbatim
}

// anchor ties an offset in decoded text to one in the source. Up to the next
// anchor the two advance together, unless the text there is a ghost's.
type anchor struct {
	decoded, source int32
	ghost           bool
}

type decoding uint8

const (
	inText decoding = iota
	inEscapable
	inAttribute
	inVerbatim
)

func needsDecoding(raw []byte) bool {
	if len(raw) > 24 {
		return bytes.IndexByte(raw, '&') >= 0 || bytes.IndexByte(raw, '\r') >= 0 || bytes.IndexByte(raw, 0) >= 0
	}
	for _, c := range raw {
		if c == '&' || c == '\r' || c == 0 {
			return true
		}
	}
	return false
}

// decode appends raw with its references and line ends resolved. It calls
// shifted, if set, with the lengths written and read after each of them.
func decode(out, raw []byte, how decoding, shifted func(written, read int)) []byte {
	copied := 0
	for at := 0; at < len(raw); at++ {
		text, length := "", 1
		switch c := raw[at]; {
		case c > '&':
			continue
		case c == '\r':
			text = "\n"
			if at+1 < len(raw) && raw[at+1] == '\n' {
				length = 2
			}
		case c == 0:
			if how != inText {
				text = "\uFFFD"
			}
		case c == '&' && how != inVerbatim:
			if text, length = reference(raw[at:], how); length == 0 {
				continue
			}
		default:
			continue
		}
		out = append(append(out, raw[copied:at]...), text...)
		copied = at + length
		at = copied - 1
		if shifted != nil {
			shifted(len(out), copied)
		}
	}
	return append(out, raw[copied:]...)
}

func isAlphanumeric(c byte) bool { return scan.IsLetter(c) || '0' <= c && c <= '9' }

// reference decodes the character reference that raw starts with, if any.
func reference(raw []byte, how decoding) (text string, length int) {
	length = 1
	numeric := len(raw) > 1 && raw[1] == '#'
	if numeric {
		length++
	}
	for length < len(raw) && isAlphanumeric(raw[length]) {
		length++
	}
	if length < len(raw) && raw[length] == ';' {
		length++
	}
	switch string(raw[:length]) {
	case "&amp;":
		return "&", length
	case "&lt;":
		return "<", length
	case "&gt;":
		return ">", length
	case "&nbsp;":
		return "\u00a0", length
	}
	text = html.UnescapeString(string(raw[:length]))
	if text == string(raw[:length]) {
		return "", 0
	}
	// "&copyright" is "©right": what follows the reference is plain text.
	for len(text) > 1 && text[len(text)-1] == raw[length-1] {
		text, length = text[:len(text)-1], length-1
	}
	if how == inAttribute && !numeric && raw[length-1] != ';' && length < len(raw) &&
		(raw[length] == '=' || isAlphanumeric(raw[length])) {
		return "", 0
	}
	return text, length
}

func (n *Node) decoding(f flags) decoding {
	switch {
	case f&verbatim != 0:
		return inVerbatim
	case n.mode == inOnlyText:
		return inEscapable
	}
	return inText
}

func (n *Node) parts() []part {
	if n.extra != nil && n.extra.parts != nil {
		return n.extra.parts
	}
	return []part{{n.inner, n.end, n.flags & verbatim}}
}

// Text returns the decoded text of a text or comment. It must not be modified.
func (n *Node) Text() []byte {
	switch {
	case n.Kind == Comment:
		data, _, _ := scan.SplitComment(n.doc.src[n.tag:n.tagEnd])
		return decode(nil, data, inVerbatim, nil)
	case n.flags&encoded == 0:
		return n.doc.src[n.inner:n.end]
	case n.extra == nil:
		n.extra = &extra{}
	}
	if n.extra.anchors == nil {
		n.decodeParts()
	}
	return n.extra.text
}

// Trimmed returns how much white space was left off the end of a text because
// it ends the body.
func (n *Node) Trimmed() int { return scan.LeadingSpace(n.doc.src[n.end:]) }

func (n *Node) decodeParts() {
	x, reached := n.extra, n.start
	x.text = make([]byte, 0, n.size)
	for _, p := range n.parts() {
		raw, how := n.doc.src[p.from:p.to], n.decoding(p.flags)
		if p.flags&ghost != 0 {
			x.anchors = append(x.anchors, anchor{int32(len(x.text)), reached, true})
			x.text = decode(x.text, raw, how, nil)
			continue
		}
		x.anchors = append(x.anchors, anchor{int32(len(x.text)), p.from, false})
		x.text = decode(x.text, raw, how, func(written, read int) {
			x.anchors = append(x.anchors, anchor{int32(written), p.from + int32(read), false})
		})
		reached = p.to
	}
}

func (n *Node) measureText() {
	text := n.Text()
	n.Hash, n.size = hashBytes(text), int32(len(text))
}

// sourceOffset returns the offset in the source of an offset in decoded text.
func (n *Node) sourceOffset(decoded int) int32 {
	switch {
	case decoded == 0:
		return n.start
	case decoded == len(n.Text()):
		return n.end
	case n.flags&encoded == 0:
		return n.inner + int32(decoded)
	}
	anchors := n.extra.anchors
	next := sort.Search(len(anchors), func(i int) bool { return int(anchors[i].decoded) > decoded })
	a, limit := anchors[next-1], n.end
	if a.ghost {
		return a.source
	}
	if next < len(anchors) {
		limit = anchors[next].source
	}
	return min(a.source+int32(decoded)-a.decoded, limit)
}
