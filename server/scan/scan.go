// Package scan is the HTML tokenizer. It follows the standard but, unlike
// x/net/html's, can start anywhere and copies nothing: one inline image may be
// 50 MB. Everything is an offset into the source.
package scan

import "bytes"

// Kind is what a token is.
type Kind uint8

// The kinds of token.
const (
	Text Kind = iota
	StartTag
	EndTag
	Comment
	Ignored // a doctype, "</>", or a tag that the source ends in
)

// Token is a stretch of text or one piece of markup.
type Token struct {
	Kind        Kind
	SelfClosing bool
	// Unfinished marks markup that the source ends in.
	Unfinished bool
	From, To   int
	// A tag's name lies between these, and its attributes follow.
	NameFrom, NameTo int
}

// Read reads the token at an offset before the end of src.
func (t *Token) Read(src []byte, at int) {
	if t.Begin(src, at) {
		end := t.NameTo
		for a, ok := NextAttribute(src, end); ok; a, ok = NextAttribute(src, end) {
			end = a.To
		}
		t.Finish(src, end)
	}
}

// Begin is Read for a caller that reads attributes too. It reports whether it
// stopped after a tag's name. The caller then passes Finish the end of the last attribute.
func (t *Token) Begin(src []byte, at int) (inTag bool) {
	*t = Token{From: at}
	switch {
	case !startsMarkup(src, at):
		t.To = NextMarkup(src, at+1)
		return false
	case IsLetter(src[at+1]):
		t.Kind, t.NameFrom = StartTag, at+1
	case src[at+1] == '/' && IsLetter(src[at+2]):
		t.Kind, t.NameFrom = EndTag, at+2
	default:
		_, length, closed := SplitComment(src[at:])
		t.Kind, t.To, t.Unfinished = Comment, at+length, !closed
		if IsDoctype(src[at:]) || bytes.HasPrefix(src[at:], []byte("</>")) {
			t.Kind = Ignored
		}
		return false
	}
	t.NameTo = NameEnd(src, t.NameFrom)
	t.To = t.NameTo + 1
	return t.NameTo == len(src) || src[t.NameTo] != '>'
}

// Finish ends the tag that Begin stopped in.
func (t *Token) Finish(src []byte, attributesEnd int) {
	closer := find(src, attributesEnd, '>')
	if closer == len(src) {
		t.Kind, t.To, t.Unfinished = Ignored, closer, true
		return
	}
	t.To = closer + 1
	t.SelfClosing = closer > attributesEnd && src[closer-1] == '/'
}

// NextMarkup returns where the next token that is not text starts, or the end of src.
func NextMarkup(src []byte, at int) int {
	at = find(src, at, '<')
	for at < len(src) && !startsMarkup(src, at) {
		at = find(src, at+1, '<')
	}
	return at
}

func find(src []byte, at int, c byte) int {
	if i := bytes.IndexByte(src[at:], c); i >= 0 {
		return at + i
	}
	return len(src)
}

func startsMarkup(src []byte, at int) bool {
	if src[at] != '<' || at+1 == len(src) {
		return false
	}
	c := src[at+1]
	return IsLetter(c) || c == '!' || c == '?' || c == '/' && at+2 < len(src)
}

// Attribute locates an attribute in its tag. From..To includes the quotes.
type Attribute struct {
	From, NameEnd, ValueFrom, ValueTo, To int
}

// NextAttribute reads the attribute at or after an offset, unless the tag ends first.
func NextAttribute(src []byte, at int) (a Attribute, ok bool) {
	for at < len(src) && (IsSpace(src[at]) || src[at] == '/') {
		at++
	}
	if at == len(src) || src[at] == '>' {
		return a, false
	}
	a.From = at
	at++
	for at < len(src) && !EndsName(src[at]) && src[at] != '=' {
		at++
	}
	a.NameEnd, a.ValueFrom, a.ValueTo, a.To = at, at, at, at
	if at += LeadingSpace(src[at:]); at == len(src) || src[at] != '=' {
		return a, true
	}
	at += 1 + LeadingSpace(src[at+1:])
	if at < len(src) && (src[at] == '"' || src[at] == '\'') {
		a.ValueFrom, a.ValueTo = at+1, find(src, at+1, src[at])
		a.To = min(a.ValueTo+1, len(src))
		return a, true
	}
	a.ValueFrom = at
	for at < len(src) && !IsSpace(src[at]) && src[at] != '>' {
		at++
	}
	a.ValueTo, a.To = at, at
	return a, true
}

// SplitComment returns the data and the length of the comment that src starts with.
func SplitComment(src []byte) (data []byte, length int, closed bool) {
	if !bytes.HasPrefix(src, []byte("<!--")) {
		from := 2
		if src[1] == '?' {
			from = 1
		}
		data, _, closed = bytes.Cut(src[from:], []byte(">"))
		return data, min(from+len(data)+1, len(src)), closed
	}
	for at := 4; ; at++ {
		at = find(src, at, '>')
		if at == len(src) {
			return trimUnfinishedCloser(src[4:]), len(src), false
		}
		if bytes.HasSuffix(src[:at], []byte("--")) {
			return src[4:max(4, at-2)], at + 1, true
		}
		if bytes.HasSuffix(src[4:at], []byte("--!")) {
			return src[4 : at-3], at + 1, true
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

// RawTextEnd returns where the text of a script, style or the like ends, and
// if it runs to the end of src, whether an end tag there would be hidden.
func RawTextEnd(src []byte, at int, element string) (end int, hidden bool) {
	names := func(text []byte) bool {
		return HasPrefixFold(text, element) && len(text) > len(element) && EndsName(text[len(element)])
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
