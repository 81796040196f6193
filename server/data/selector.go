package data

import (
	"cmp"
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

	"htmlclay/server/lazy"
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

var positional = lazy.Regexp(`:(first|last|eq\((-?\d{1,9})\))$`)

func (p *page) compileSelector(source string) (*selector, error) {
	s, rest := &selector{source: source}, strings.TrimSpace(source)
	if match := positional().FindStringSubmatch(rest); match != nil {
		position, _ := strconv.Atoi(match[2]) // 0 for :first
		if match[1] == "last" {
			position = -1
		}
		s.position, rest = &position, strings.TrimSuffix(rest, match[0])
	}
	err := fmt.Errorf("it is longer than %d characters", longestSelector)
	if len(source) <= longestSelector {
		err = p.translate(s, p.withoutLaterSiblings(tokensOf(rest)))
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
	return t.kind == css.DelimToken && strings.ContainsAny(t.text, ">+~")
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
		parts, start = append(parts, withoutSpaces(tokens[start:at])), at+1
	}
	return parts
}

func withoutSpaces(tokens []token) []token {
	for len(tokens) > 0 && tokens[0].kind == css.WhitespaceToken {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].kind == css.WhitespaceToken {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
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
		case "is(", "where(", "has(", "nth-child(", "nth-last-child(", "nth-of-type(", "nth-last-of-type(":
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
		if strings.HasPrefix(name, "nth-") {
			return p.spellNth(name, spelled), err
		}
		return ":not(:not(" + spelled + "))", err
	}
	if slices.ContainsFunc(argument, func(t token) bool { return strings.EqualFold(t.text, "has(") }) {
		return "", errors.New(":has() can't stand inside :has()")
	}
	mark := ""
	spelled := p.need(&mark)
	for _, part := range alternatives(argument) {
		if err := p.markHaving(part, mark); err != nil {
			return "", err
		}
	}
	return spelled, nil
}

// markHaving marks the elements that :has(part) matches.
func (p *page) markHaving(part []token, mark string) error {
	// What has "+ b" gives all before it "~ b", so that no element searches all its siblings.
	anyLater := len(part) > 0 && part[0].text == "~"
	if anyLater {
		part = slices.Clone(part)
		part[0].text = "+"
	}
	inner := &selector{inHas: true}
	if err := p.translate(inner, part); err != nil {
		return err
	}
	for parent := range p.root.Descendants() {
		p.markChildren(parent, inner, anyLater, mark)
	}
	p.markChildren(p.root, inner, anyLater, mark)
	return nil
}

func (p *page) markChildren(parent *html.Node, inner *selector, anyLater bool, mark string) {
	has := false
	for n := parent.LastChild; n != nil; n = n.PrevSibling {
		if has = has && anyLater; !has && n.Type == html.ElementNode {
			p.search(n, inner, false, func(found *html.Node) bool {
				has = found != n
				return !has
			})
		}
		if has {
			setMark(n, mark, true)
		}
	}
}

var (
	series     = lazy.Regexp(`^([+-]?)(\d{0,9})n([+-]\d{1,9})?$`)
	seriesName = strings.NewReplacer("odd", "2n+1", "even", "2n", " ", "")
)

// spellNth marks the elements of a series such as 2n+1. The library would count all siblings again for each.
func (p *page) spellNth(name, argument string) string {
	formula := seriesName.Replace(strings.ToLower(argument))
	if place, err := strconv.Atoi(formula); err == nil {
		formula = fmt.Sprintf("0n%+d", place)
	}
	match := series().FindStringSubmatch(formula)
	if match == nil {
		return ":" + name + argument + ")"
	}
	step, _ := strconv.Atoi(match[1] + cmp.Or(match[2], "1"))
	start, _ := strconv.Atoi(match[3]) // 0 if there is none
	mark, counts := "", map[string]int{}
	spelled := p.need(&mark)
	for _, parent := range slices.AppendSeq([]*html.Node{p.root}, p.root.Descendants()) {
		children := slices.DeleteFunc(slices.Collect(parent.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode })
		if clear(counts); strings.Contains(name, "last") {
			slices.Reverse(children)
		}
		for _, n := range children {
			kind := ""
			if strings.Contains(name, "type") {
				kind = n.Data
			}
			counts[kind]++
			if beyond := counts[kind] - start; beyond == 0 || step != 0 && beyond%step == 0 && beyond/step > 0 {
				setMark(n, mark, true)
			}
		}
	}
	return spelled
}
