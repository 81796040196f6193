package data

import (
	"encoding/json"
	"slices"
	"strings"

	"htmlclay/server/lazy"
)

// object keeps its keys in the order in which they were written.
type object struct {
	keys   []string
	values map[string]any
}

// syntax reads relaxed JSON: keys and selectors need no quotes, strings may have single ones, and a comma may trail.
// Which selectors do need quotes follows HTML Clay, so that rules which work here work there.
type syntax struct {
	text string
	at   int
	err  *Error
}

const (
	whiteSpace = " \t\n\f\r"
	// deepestSyntax only spares the stack. The limit that users meet is maxDepth.
	deepestSyntax = 200
	quoteIt       = `; put the selector in quotes, as in {link:'a[href^="http"]'} or ["li",{name:"b"}]`
)

// parseRules gives a string, a []any, an object, or a json.RawMessage for a number, a boolean or null.
func parseRules(text string) (any, error) {
	s := &syntax{text: strings.TrimPrefix(text, "\ufeff")}
	value := s.value(0)
	if s.peek(); s.at < len(s.text) {
		s.fail("they should end here")
	}
	if s.err != nil {
		return nil, s.err
	}
	return value, nil
}

func (s *syntax) fail(problem string) {
	if s.err == nil {
		near := strings.ToValidUTF8(s.text[s.at:min(len(s.text), s.at+20)], "")
		s.err = errorOf(BadRules, "the rules can't be read at character %d (%q): %s", s.at+1, near, problem)
	}
	s.at = len(s.text)
}

// peek skips white space, and gives 0 at the end.
func (s *syntax) peek() byte {
	if s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], whiteSpace)); s.at == len(s.text) {
		return 0
	}
	return s.text[s.at]
}

// attributeSelector tells [href] from the start of a list. A list that starts with a tag's name needs quotes or a space.
var attributeSelector = lazy.Regexp(`^\[([A-Za-z_]|\s+[A-Za-z_][^,\]]*\])`)

func (s *syntax) value(depth int) any {
	switch next := s.peek(); {
	case depth > deepestSyntax:
		s.fail("they are nested too deeply")
		return nil
	case next == '{':
		read := object{values: map[string]any{}}
		s.members('}', func() {
			key := s.key()
			if _, repeated := read.values[key]; !repeated {
				read.keys = append(read.keys, key)
			}
			read.values[key] = s.value(depth + 1)
		})
		return read
	case next == '[' && !attributeSelector().MatchString(s.text[s.at:]):
		read := []any{}
		s.members(']', func() { read = append(read, s.value(depth+1)) })
		return read
	case next == '"' || next == '\'':
		return s.quoted()
	}
	word := s.word(true)
	if json.Valid([]byte(word)) {
		return json.RawMessage(word)
	}
	return word
}

func (s *syntax) members(closer byte, read func()) {
	for s.at++; s.err == nil && s.peek() != closer; {
		read()
		if next := s.peek(); next == ',' {
			s.at++
		} else if next == 0 {
			s.fail("a closing " + string(closer) + " is missing")
		} else if next != closer {
			s.fail("a comma or " + string(closer) + " should come here" + quoteIt)
		}
	}
	s.at = min(s.at+1, len(s.text))
}

func (s *syntax) key() (key string) {
	if next := s.peek(); next == '"' || next == '\'' {
		key = s.quoted()
	} else {
		key = s.word(false)
	}
	if s.peek() != ':' {
		s.fail("a colon should follow the key")
	} else {
		s.at++
	}
	return key
}

func (s *syntax) quoted() (text string) {
	quote, spelled := s.text[s.at], []byte{'"'}
	for at := s.at + 1; at < len(s.text); at++ {
		switch c := s.text[at]; {
		case c == quote:
			if json.Unmarshal(append(spelled, '"'), &text) != nil {
				s.fail(`this string has a line break or a bad escape; write a backslash as \\`)
				return ""
			}
			s.at = at + 1
			return text
		case c == '"':
			spelled = append(spelled, '\\', c)
		case c == '\\' && at+1 < len(s.text):
			if at++; s.text[at] != '\'' {
				spelled = append(spelled, c)
			}
			spelled = append(spelled, s.text[at])
		default:
			spelled = append(spelled, c)
		}
	}
	s.fail("this string never ends")
	return ""
}

// barePseudoClasses are the starts of those that need no quotes.
var barePseudoClasses = strings.Fields("first last only- nth- not empty root scope checked disabled enabled hover focus active visited target before after")

// word reads a key or a selector without quotes. Spaces at its end are part of it, but not a line break.
func (s *syntax) word(isSelector bool) string {
	start, open := s.at, 0
scan:
	for ; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == '"':
			s.fail("a double quote can't stand in a bare word" + quoteIt)
			return ""
		case c == '[' || c == '(':
			open++
		case open > 0:
			if c == ']' || c == ')' {
				open--
			}
		case c == ':' && isSelector && slices.ContainsFunc(barePseudoClasses, func(name string) bool { return strings.HasPrefix(s.text[s.at+1:], name) }):
		case strings.IndexByte("{}],:", c) >= 0:
			break scan
		}
	}
	word := s.text[start:s.at]
	if word == "" {
		s.fail(`a key or a rule is missing, as in {title:"h1"}`)
	}
	if trimmed := strings.TrimRight(word, whiteSpace); strings.ContainsAny(word[len(trimmed):], "\r\n") {
		return trimmed
	}
	return word
}
