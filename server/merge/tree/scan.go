package tree

import "bytes"

type tokenKind uint8

const (
	textToken tokenKind = iota
	startToken
	endToken
	commentToken
	ignoredToken // a doctype, "</>", or a tag that the input ends in
)

type token struct {
	kind        tokenKind
	selfClosing bool
	from, to    int
	name        *name
	attributes  uint64 // their hash
}

// scanner splits a source into tokens. Unlike the tokenizer of x/net/html it
// copies nothing and can start anywhere.
type scanner struct {
	src     []byte
	names   *nameCache
	scratch []byte
	seen    map[uint64]bool
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func endsName(c byte) bool { return c == '>' || c == '/' || isSpace(c) }

func (s *scanner) startsMarkup(at int) bool {
	if s.src[at] != '<' || at+1 == len(s.src) {
		return false
	}
	c := s.src[at+1]
	return isLetter(c) || c == '!' || c == '?' || c == '/' && at+2 < len(s.src)
}

// find returns the offset of the next c, or the end of the source.
func (s *scanner) find(from int, c byte) int {
	if i := bytes.IndexByte(s.src[from:], c); i >= 0 {
		return from + i
	}
	return len(s.src)
}

// scan reads the token at an offset before the end of the source.
func (s *scanner) scan(at int, t *token) {
	*t = token{from: at}
	if !s.startsMarkup(at) {
		t.to = s.find(at+1, '<')
		for t.to < len(s.src) && !s.startsMarkup(t.to) {
			t.to = s.find(t.to+1, '<')
		}
		return
	}
	switch rest := s.src[at+1:]; {
	case isLetter(rest[0]):
		t.kind = startToken
		s.scanTag(at+1, t)
	case rest[0] == '/' && isLetter(rest[1]):
		t.kind = endToken
		s.scanTag(at+2, t)
	default:
		t.kind = commentToken
		_, length := splitComment(s.src[at:])
		t.to = at + length
		if isDoctype(s.src[at:]) || bytes.HasPrefix(rest, []byte("/>")) {
			t.kind = ignoredToken
		}
	}
}

func hasPrefixFold(text []byte, lower string) bool {
	return len(text) >= len(lower) && equalFold(text[:len(lower)], lower)
}

func isDoctype(markup []byte) bool { return hasPrefixFold(markup, "<!doctype") }

func nameEnd(src []byte, at int) int {
	for at < len(src) && !endsName(src[at]) {
		at++
	}
	return at
}

func (s *scanner) scanTag(at int, t *token) {
	end := nameEnd(s.src, at)
	t.name = s.names.lookup(s.src[at:end])
	if end < len(s.src) && s.src[end] == '>' {
		t.to = end + 1
		return
	}
	t.attributes, end = s.hashAttributes(end)
	closer := s.find(end, '>')
	if closer == len(s.src) {
		t.kind, t.to = ignoredToken, closer
		return
	}
	t.to = closer + 1
	t.selfClosing = closer > end && s.src[closer-1] == '/'
}

// splitComment returns the data and the length of the comment that src starts with.
func splitComment(src []byte) (data []byte, length int) {
	if !bytes.HasPrefix(src, []byte("<!--")) {
		from := 2
		if src[1] == '?' {
			from = 1
		}
		data, _, _ = bytes.Cut(src[from:], []byte(">"))
		return data, min(from+len(data)+1, len(src))
	}
	for at := 4; ; at++ {
		i := bytes.IndexByte(src[at:], '>')
		if i < 0 {
			return trimUnfinishedCloser(src[4:]), len(src)
		}
		at += i
		if bytes.HasSuffix(src[:at], []byte("--")) {
			return src[4:max(4, at-2)], at + 1
		}
		if bytes.HasSuffix(src[4:at], []byte("--!")) {
			return src[4 : at-3], at + 1
		}
	}
}

func trimUnfinishedCloser(data []byte) []byte {
	for _, closer := range []string{"--!", "--", "-"} {
		if trimmed, ok := bytes.CutSuffix(data, []byte(closer)); ok {
			return trimmed
		}
	}
	return data
}

// rawTextEnd returns where the text of a script, style or the like ends, and
// if it runs to the end of src, whether an end tag there would be hidden.
func rawTextEnd(src []byte, at int, element string) (end int, hidden bool) {
	names := func(text []byte) bool {
		return hasPrefixFold(text, element) && len(text) > len(element) && endsName(text[len(element)])
	}
	// In a script, "<!--" and then "<script" hide the next end tag, until "-->".
	inComment := false
	for element != "plaintext" {
		text, rest, found := bytes.Cut(src[at:], []byte("<"))
		if inComment && bytes.Contains(text, []byte("-->")) {
			inComment, hidden = false, false
		}
		if at += len(text) + 1; !found || len(rest) == 0 {
			break
		}
		switch {
		case rest[0] == '/' && names(rest[1:]):
			if !hidden {
				return at - 1, false
			}
			hidden = false
		case inComment:
			hidden = hidden || names(rest)
		default:
			inComment = element == "script" && bytes.HasPrefix(rest, []byte("!--"))
		}
	}
	return len(src), hidden
}

// FitsIn reports whether text can be the content of a script or style: it
// neither ends the element nor hides its end tag.
func FitsIn(text []byte, element string) bool {
	end, hidden := rawTextEnd(text, 0, element)
	return end == len(text) && !hidden
}
