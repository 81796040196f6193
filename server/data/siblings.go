package data

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// withoutLaterSiblings turns each `a ~ b` into `b[mark]`. The library would go through all earlier siblings again for each b.
func (p *page) withoutLaterSiblings(tokens []token) []token {
	for at := 0; at < len(tokens); at++ {
		if tokens[at].kind != css.DelimToken || tokens[at].text != "~" || !takesSelectors(tokens, at) {
			continue
		}
		from, to := siblingsBefore(tokens, at), compoundAfter(tokens, at)
		before, after := withoutSpaces(tokens[from:at]), withoutSpaces(tokens[at+1:to])
		isScope := func(t token) bool { return strings.EqualFold(t.text, "scope") }
		if len(before) == 0 || len(after) == 0 || slices.ContainsFunc(tokens[from:to], isScope) {
			continue
		}
		spelled, err := p.spell(&selector{}, before)
		earlier, unreadable := cascadia.Parse(spelled)
		if err != nil || unreadable != nil {
			continue
		}
		depth := tokens[at].depth
		after = append(slices.Clone(after), token{css.IdentToken, p.markAfter(earlier), depth})
		if lead := withoutSpaces(tokens[:from]); depth == 0 && (len(lead) == 0 || lead[len(lead)-1].kind == css.CommaToken) {
			after = append(tokensOf("*>"), after...) // b is not the row itself, since a has to be inside the row
		}
		tokens, at = slices.Concat(tokens[:from], after, tokens[to:]), from
	}
	return tokens
}

// markAfter marks the elements that have a matching sibling before them, and returns the mark's selector.
func (p *page) markAfter(earlier cascadia.Matcher) string {
	mark := ""
	spelled := p.need(&mark)
	for parent := range p.root.Descendants() {
		isAfter := false
		for n := range parent.ChildNodes() {
			if isAfter {
				setMark(n, mark, true)
			}
			isAfter = isAfter || n.Type == html.ElementNode && earlier.Match(n)
		}
	}
	return spelled
}

// takesSelectors is false of a place in the text of :contains(), or in an attribute's brackets.
func takesSelectors(tokens []token, at int) bool {
	for _, t := range slices.Backward(tokens[:at]) {
		if t.depth < tokens[at].depth {
			return slices.Contains([]string{"not(", "is(", "where(", "has("}, strings.ToLower(t.text))
		}
	}
	return true
}

// siblingsBefore gives the start of the `a + b` that ends at a combinator.
func siblingsBefore(tokens []token, at int) int {
	depth := tokens[at].depth
	joinsSiblings := func(t token) bool { return t.isCombinator() && t.text != ">" }
	for ; at > 0; at-- {
		t := tokens[at-1]
		isGap := t.kind == css.WhitespaceToken && !joinsSiblings(tokens[at]) && (at < 2 || !joinsSiblings(tokens[at-2]))
		if t.depth < depth || t.depth == depth && (isGap || t.kind == css.CommaToken || t.text == ">") {
			break
		}
	}
	return at
}

// compoundAfter gives the end of the `b.c[d]` that follows a combinator.
func compoundAfter(tokens []token, at int) int {
	depth := tokens[at].depth
	at++
	for at < len(tokens) && tokens[at].kind == css.WhitespaceToken {
		at++
	}
	for ; at < len(tokens); at++ {
		t := tokens[at]
		if t.depth < depth || t.depth == depth && (t.isCombinator() || t.kind == css.WhitespaceToken || t.kind == css.CommaToken) {
			break
		}
	}
	return at
}
