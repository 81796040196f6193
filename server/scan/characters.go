package scan

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsSpace reports whether c is white space, as HTML defines it.
func IsSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
}

// LeadingSpace counts the white space that text starts with.
func LeadingSpace(text []byte) int {
	i := 0
	for i < len(text) && IsSpace(text[i]) {
		i++
	}
	return i
}

// EndsName reports whether c ends the name of a tag.
func EndsName(c byte) bool { return c == '>' || c == '/' || IsSpace(c) }

// NameEnd returns the end of the tag name that starts at an offset.
func NameEnd(src []byte, at int) int {
	for at < len(src) && !EndsName(src[at]) {
		at++
	}
	return at
}

// ToLower folds an ASCII letter, and no other, as HTML does.
func ToLower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// EqualFold reports whether text spells lower, in any case.
func EqualFold(text []byte, lower string) bool {
	if len(text) != len(lower) {
		return false
	}
	for i, c := range text {
		if ToLower(c) != lower[i] {
			return false
		}
	}
	return true
}

// HasPrefixFold reports whether text starts with lower, in any case.
func HasPrefixFold(text []byte, lower string) bool {
	return len(text) >= len(lower) && EqualFold(text[:len(lower)], lower)
}

// IsDoctype reports whether markup starts with a doctype.
func IsDoctype(markup []byte) bool { return HasPrefixFold(markup, "<!doctype") }
