package export

import (
	"bytes"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"

	"htmlclay/server/lazy"
)

var (
	// mayHoldData is a quick look at a page, to spare most of them the parse.
	mayHoldData = lazy.Regexp(`!\[|&lt;|\{\{|<!--\s*ko\s|(?i:<(?:textarea|xmp|template)|markdown)`)
	// containerless is a binding of Knockout's in a comment.
	containerless = lazy.Regexp(`(?s)^\s*ko\s+(.+)`)
	// narrowSelector picks elements by more than a tag that any prose has.
	narrowSelector = lazy.Regexp(`[#.\[]|\bpre$`)
)

var (
	writesMarkup  = lazy.Regexp(`^(innerHTML|outerHTML|srcdoc|insertAdjacentHTML|(set|parse)HTML(Unsafe)?|createContextualFragment|parseFromString|write(ln)?)$`)
	selectingCall = lazy.Regexp(`^(querySelector(All)?|getElementsByTagName|\$|jQuery)$`)
)

// noteDrawing looks at a node of a script for signs that it writes markup, and for the elements that it may read.
func (s *script) noteDrawing(node js.INode) {
	switch n := node.(type) {
	case *js.Var:
		if original(n).Decl == js.NoDecl { // An id is a global too.
			s.table.selectors["#"+string(n.Name())] = true
		}
	case *js.DotExpr:
		s.table.draws = s.table.draws || writesMarkup().MatchString(nameOfCallee(n))
	case *js.LiteralExpr: // as in {innerHTML: a} and o["innerHTML"]
		s.table.draws = s.table.draws || bytes.HasSuffix(bytes.TrimRight(n.Data, `"'`), []byte("innerHTML"))
	case *js.CallExpr:
		if len(n.Args.List) > 0 {
			s.noteSelector(nameOfCallee(n.X), textIn(n.Args.List[0].Value))
		}
	}
}

func (s *script) noteSelector(call, text string) {
	switch {
	case text == "":
	case call == "getElementById":
		s.table.selectors["#"+text] = true
	case call == "getElementsByClassName":
		s.table.selectors["."+text] = true
	case selectingCall().MatchString(call):
		s.table.selectors[text] = true
	}
}

// readBlocks reads the parts of a page's text that a script may take as Markdown, HTML or code. Prose is none of them.
func (p *page) readBlocks(text []byte) {
	if !mayHoldData().Match(text) {
		return
	}
	root, err := html.Parse(bytes.NewReader(text))
	if err != nil { // It is nested too deeply. The report says that files may be missing.
		return
	}
	var selectors []cascadia.Matcher
	for selector := range p.table.selectors {
		if parsed, err := cascadia.ParseGroup(selector); err == nil && narrowSelector().MatchString(selector) {
			selectors = append(selectors, parsed)
		}
	}
	p.readNode(root, selectors)
}

func (p *page) readNode(node *html.Node, selectors []cascadia.Matcher) {
	var own strings.Builder
	for child := range node.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			own.WriteString(child.Data)
		case html.CommentNode:
			if found := containerless().FindStringSubmatch(child.Data); found != nil {
				directive{page: p, name: "data-bind"}.readCode(found[1])
			}
		case html.ElementNode:
			if !slices.Contains([]string{"script", "style", "code", "noscript", "iframe"}, child.Data) {
				p.readNode(child, selectors)
			}
		}
	}
	text := own.String()
	if strings.Contains(text, "{{") && node.Data != "pre" {
		directive{page: p}.readText(text)
	}
	switch {
	case !strings.ContainsAny(text, "[<("):
	case saysMarkdown(node) || node.Data == "textarea" && (saysMarkdown(node.Parent) || !strings.HasPrefix(strings.TrimSpace(text), "<")):
		d := p.data(p.base)
		d.isDocument = true
		d.read(text)
	case isHolder(node) || slices.ContainsFunc(selectors, func(s cascadia.Matcher) bool { return s.Match(node) }):
		p.data(p.base).read(text)
	}
}

func saysMarkdown(node *html.Node) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
		return strings.Contains(a.Key, "markdown") || (a.Key == "class" || a.Key == "type") && strings.Contains(a.Val, "markdown")
	})
}

// isHolder tells an element whose text is not shown as prose.
func isHolder(node *html.Node) bool {
	return slices.Contains([]string{"textarea", "template", "xmp"}, node.Data) || strings.Contains(node.Data, "-") ||
		slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
			return a.Key == "hidden" || a.Key == "style" && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none")
		})
}
