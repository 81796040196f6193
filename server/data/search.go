package data

import (
	"slices"

	"golang.org/x/net/html"
)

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
