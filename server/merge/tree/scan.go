package tree

import "htmlclay/server/scan"

const (
	textToken    = scan.Text
	startToken   = scan.StartTag
	endToken     = scan.EndTag
	commentToken = scan.Comment
	ignoredToken = scan.Ignored
)

type token struct {
	kind        scan.Kind
	selfClosing bool
	from, to    int
	name        *name
	attributes  uint64 // their hash
}

// scanner reads tokens with their names looked up and their attributes hashed.
type scanner struct {
	src     []byte
	names   *nameCache
	scratch []byte
	seen    map[uint64]bool
}

// scan reads the token at an offset before the end of the source.
func (s *scanner) scan(at int, t *token) {
	var read scan.Token
	t.name, t.attributes = nil, 0
	if read.Begin(s.src, at) {
		var end int
		t.attributes, end = s.hashAttributes(read.NameTo)
		read.Finish(s.src, end)
	}
	if read.NameTo > 0 {
		t.name = s.names.lookup(s.src[read.NameFrom:read.NameTo])
	}
	t.kind, t.selfClosing, t.from, t.to = read.Kind, read.SelfClosing, at, read.To
}

// FitsIn reports whether text can be the content of a script or style: it
// neither ends the element nor hides its end tag.
func FitsIn(text []byte, element string) bool {
	end, hidden := scan.RawTextEnd(text, 0, element)
	return end == len(text) && !hidden
}
