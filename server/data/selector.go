package data

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// selector is one of cascadia's. That library knows no :scope, :is() or relative selector, so those are
// spelled in what it does know. Where that takes more, elements are given marks: attributes that only it sees.
type selector struct {
	source  string
	matcher cascadia.SelectorGroup
	// scope is the mark of the root, and inside that of the root and all in it. Each is empty unless it is needed.
	scope, inside string
	// findsRoot is set if the root itself may match, as it does :scope.
	findsRoot bool
	// inHas is set for the argument of :has(), which starts below its root and sees everything there.
	inHas bool
	// siblings counts the + that follow the root, and is -1 after a ~.
	siblings int
	// position picks one match, as jQuery's :first, :last and :eq() do. It counts from the end if negative.
	position *int
}

const (
	markSpace       = "mark"
	longestSelector = 2000
)

var positional = regexp.MustCompile(`:(first|last|eq\((-?\d{1,9})\))$`)

func (p *page) compileSelector(source string) (*selector, error) {
	s, rest := &selector{source: source}, strings.TrimSpace(source)
	if match := positional.FindStringSubmatch(rest); match != nil {
		position, _ := strconv.Atoi(match[2]) // 0 for :first
		if match[1] == "last" {
			position = -1
		}
		s.position, rest = &position, strings.TrimSuffix(rest, match[0])
	}
	err := fmt.Errorf("it is longer than %d characters", longestSelector)
	if len(source) <= longestSelector {
		err = p.translate(s, tokensOf(rest))
	}
	if err == nil {
		return s, nil
	}
	if strings.HasPrefix(rest, "[") && strings.Contains(rest, ",") {
		err = errors.New(`a list that starts with a tag's name needs quotes, as in ["li",{name:"b"}]`)
	}
	return nil, errorOf(BadSelector, "the selector %q can't be read: %v", source[:min(len(source), 200)], err)
}

type token struct {
	kind css.TokenType
	text string
	// depth counts the brackets around it.
	depth int
}

func (t token) isCombinator() bool {
	return t.kind == css.DelimToken && strings.Contains(">+~", t.text)
}

func tokensOf(source string) (tokens []token) {
	lexer, depth := css.NewLexer(parse.NewInputString(source)), 0
	for kind, text := lexer.Next(); kind != css.ErrorToken; kind, text = lexer.Next() {
		if kind == css.RightParenthesisToken || kind == css.RightBracketToken {
			depth--
		}
		tokens = append(tokens, token{kind, string(text), depth})
		if kind == css.FunctionToken || kind == css.LeftParenthesisToken || kind == css.LeftBracketToken {
			depth++
		}
	}
	return tokens
}

// alternatives cuts a selector at its commas, and trims each part.
func alternatives(tokens []token) (parts [][]token) {
	for start, at := 0, 0; at <= len(tokens); at++ {
		if at < len(tokens) && (tokens[at].kind != css.CommaToken || tokens[at].depth != tokens[0].depth) {
			continue
		}
		part := tokens[start:at]
		for len(part) > 0 && part[0].kind == css.WhitespaceToken {
			part = part[1:]
		}
		for len(part) > 0 && part[len(part)-1].kind == css.WhitespaceToken {
			part = part[:len(part)-1]
		}
		parts, start = append(parts, part), at+1
	}
	return parts
}

// need returns the selector of a mark, and makes up its name the first time.
func (p *page) need(mark *string) string {
	if *mark == "" {
		p.marks++
		*mark = "htmlclay-mark-" + strconv.Itoa(p.marks)
	}
	return "[" + *mark + "]"
}

// translate compiles a selector list. Unless a part names :scope, it starts at the root or below it.
func (p *page) translate(s *selector, tokens []token) (err error) {
	var spelled []string
	for _, part := range alternatives(tokens) {
		if len(part) == 0 {
			return errors.New("a part of it is empty")
		}
		var joints []int // where its combinators and spaces are
		for at, t := range part {
			if t.depth == part[0].depth && (t.isCombinator() || t.kind == css.WhitespaceToken) {
				joints = append(joints, at)
			}
		}
		text, err := p.spell(s, part)
		namesScope := s.scope != "" && strings.Contains(text, "["+s.scope+"]")
		s.findsRoot = s.findsRoot || namesScope && len(joints) == 0
		switch {
		case err != nil:
			return err
		case part[0].isCombinator() || s.inHas && len(joints) > 0:
			text = p.need(&s.scope) + " " + text
		case !namesScope && len(joints) > 0:
			first, _ := p.spell(s, part[:joints[0]]) // both were spelled just now
			rest, _ := p.spell(s, part[joints[0]:])
			text = first + p.need(&s.inside) + rest
		}
		if s.scope != "" && regexp.MustCompile(s.scope+`\]\s*[+~]`).MatchString(text) && s.siblings >= 0 {
			if s.siblings += strings.Count(text, "+"); strings.Contains(text, "~") {
				s.siblings = -1
			}
		}
		spelled = append(spelled, text)
	}
	s.matcher, err = cascadia.ParseGroup(strings.Join(spelled, ","))
	return err
}

func (p *page) spell(s *selector, tokens []token) (string, error) {
	var text strings.Builder
	for at := 0; at < len(tokens); at++ {
		name := ""
		if tokens[at].kind == css.ColonToken && at+1 < len(tokens) {
			name = strings.ToLower(tokens[at+1].text)
		}
		switch name {
		case "scope":
			text.WriteString(p.need(&s.scope))
			at++
		case "is(", "where(", "has(":
			inner := tokens[at+2:]
			end := slices.IndexFunc(inner, func(t token) bool { return t.depth == tokens[at].depth })
			if end < 0 {
				return "", errors.New("a ) is missing")
			}
			spelled, err := p.spellFunction(s, name, inner[:end])
			if err != nil {
				return "", err
			}
			text.WriteString(spelled)
			at += 2 + end
		default:
			text.WriteString(tokens[at].text)
		}
	}
	return text.String(), nil
}

func (p *page) spellFunction(s *selector, name string, argument []token) (string, error) {
	if name != "has(" {
		spelled, err := p.spell(s, argument)
		return ":not(:not(" + spelled + "))", err
	}
	if slices.ContainsFunc(argument, func(t token) bool { return strings.EqualFold(t.text, "has(") }) {
		return "", errors.New(":has() can't stand inside :has()")
	}
	inner, mark := &selector{inHas: true}, ""
	if err := p.translate(inner, argument); err != nil {
		return "", err
	}
	spelled := p.need(&mark)
	for n := range p.root.Descendants() {
		if n.Type == html.ElementNode {
			p.search(n, inner, false, func(found *html.Node) bool {
				setMark(n, mark, found != n)
				return found == n
			})
		}
	}
	return spelled, nil
}

func setMark(n *html.Node, mark string, on bool) {
	if n.Type != html.ElementNode {
		return
	}
	if on {
		n.Attr = append(n.Attr, html.Attribute{Namespace: markSpace, Key: mark})
	} else {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == mark })
	}
}

// search calls found with each match in the order of the page, until that returns false.
// It leaves out the rules tag, and what is in a seed. A seed itself is all that it finds with seeds set.
func (p *page) search(root *html.Node, s *selector, seeds bool, found func(*html.Node) bool) {
	if s.scope != "" {
		scope := root
		if root == p.root { // as in a browser
			scope = root.FirstChild
		}
		setMark(scope, s.scope, true)
		defer setMark(scope, s.scope, false)
	}
	if s.inside != "" {
		markAll(root, s.inside, true)
		defer markAll(root, s.inside, false)
	}
	if s.findsRoot && root != p.root && !seeds && s.matcher.Match(root) && !found(root) {
		return
	}
	goOn := true
	for n := root.FirstChild; n != nil && goOn; n = n.NextSibling {
		goOn = p.searchFrom(n, s, seeds, found)
	}
	for n, left := root.NextSibling, s.siblings; n != nil && left != 0 && goOn; n = n.NextSibling {
		if n.Type == html.ElementNode {
			goOn, left = p.searchFrom(n, s, seeds, found), left-1
		}
	}
}

func markAll(n *html.Node, mark string, on bool) {
	setMark(n, mark, on)
	for inner := n.FirstChild; inner != nil; inner = inner.NextSibling {
		markAll(inner, mark, on)
	}
}

// stepsOfMatch is what trying an element costs, beside a byte of output.
const stepsOfMatch = 2

func (p *page) searchFrom(n *html.Node, s *selector, seeds bool, found func(*html.Node) bool) (goOn bool) {
	if n.Type != html.ElementNode {
		return true
	}
	if p.steps += stepsOfMatch; p.steps > mostSteps {
		return false
	}
	if isSeed(n) && !s.inHas {
		return !seeds || !s.matcher.Match(n) || found(n)
	}
	if !seeds && s.matcher.Match(n) && !isRulesTag(n) && !found(n) {
		return false
	}
	for inner := n.FirstChild; inner != nil; inner = inner.NextSibling {
		if !p.searchFrom(inner, s, seeds, found) {
			return false
		}
	}
	return true
}

func (p *page) all(root *html.Node, s *selector) (matches []*html.Node) {
	p.search(root, s, false, func(n *html.Node) bool {
		matches = append(matches, n)
		return true
	})
	if s.position == nil {
		return matches
	}
	at := *s.position
	if at < 0 {
		at += len(matches)
	}
	if at < 0 || at >= len(matches) {
		return nil
	}
	return matches[at : at+1]
}

// first is the element that a scalar is about, or nil.
func (p *page) first(root *html.Node, s *selector) (match *html.Node) {
	switch {
	case s == nil:
		return root
	case s.position != nil:
		return append(p.all(root, s), nil)[0]
	}
	p.search(root, s, false, func(n *html.Node) bool {
		match = n
		return false
	})
	return match
}

func (p *page) seed(root *html.Node, s *selector) (seed *html.Node) {
	p.search(root, s, true, func(n *html.Node) bool {
		seed = n
		return false
	})
	return seed
}
