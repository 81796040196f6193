package data

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"

	"htmlclay/server/lazy"
	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
)

// appendValue appends the JSON of what a rule reads at a root.
func (p *page) appendValue(out []byte, r *rule, root *html.Node) []byte {
	if p.steps++; p.steps > mostSteps {
		return out
	}
	switch r.kind {
	case scalar:
		if n := p.first(root, r.selector); n != nil {
			if value, exists := p.property(n, r.property); exists {
				p.steps += len(value)
				return appendString(out, value)
			}
		}
	case list:
		out = append(out, '[')
		for i, row := range p.all(root, r.selector) {
			out = p.appendValue(appendComma(out, i), r.each, row)
		}
		return append(out, ']')
	case record:
		out = append(out, '{')
		for i, f := range r.fields {
			p.steps += len(f.key)
			out = p.appendValue(append(appendString(appendComma(out, i), f.key), ':'), f.rule, root)
		}
		return append(out, '}')
	case nothing:
	}
	return append(out, "null"...)
}

func appendComma(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // what is not UTF-8 becomes U+FFFD
	return out
}

// isSpace is what JavaScript trims.
func isSpace(r rune) bool { return unicode.IsSpace(r) && r != 0x85 || r == '\ufeff' }

func trimmed(text string) string { return strings.TrimFunc(text, isSpace) }

var (
	// states read as "true" or "false", on any element.
	states = []string{"checked", "selected", "disabled", "readOnly"}
	// switches are the other attributes that are only there or not. They read as their own name, or null.
	switches = strings.Fields("autofocus autoplay async controls defer hidden ismap loop multiple open readonly required scoped")
)

func isFlag(property string) bool {
	return slices.Contains(states, property) || slices.Contains(switches, property)
}

func attributeOf(property string) string {
	if property == "className" {
		return "class"
	}
	return strings.ToLower(property)
}

// property reads what follows a rule's @. The empty name is the trimmed text.
func (p *page) property(n *html.Node, name string) (value string, exists bool) {
	switch name {
	case "":
		return trimmed(textOf(n)), true
	case "textContent", "innerText":
		return textOf(n), true
	case "innerHTML":
		return string(p.appendContent(nil, n)), true
	case "outerHTML":
		return string(p.appendMarkup(nil, n)), true
	}
	switch {
	case n.Type != html.ElementNode:
		return "", false
	case name == "tagName" || name == "nodeName":
		return strings.ToUpper(n.Data), true
	case name == "nodeType":
		return "1", true
	case name == "value":
		return valueOf(n)
	case slices.Contains(states, name):
		return strconv.FormatBool(has(n, attributeOf(name))), true
	case slices.Contains(switches, name):
		return name, has(n, name)
	case strings.HasPrefix(name, "--"):
		style, _ := attribute(n, "style")
		declared := declarationOf(style, name)
		return style[declared.valueFrom:declared.valueTo], declared.to > 0
	}
	return attribute(n, attributeOf(name))
}

var toggle = lazy.Regexp(`(?i)^(checkbox|radio)$`)

func valueOf(n *html.Node) (string, bool) {
	value, exists := attribute(n, "value")
	switch kind, _ := attribute(n, "type"); {
	case n.Data == "textarea":
		return textOf(n), true
	case n.Data == "select":
		return selectedValue(n), true
	case n.Data == "option" && !exists:
		return strings.Join(strings.Fields(textOf(n)), " "), true
	case n.Data == "input" && !exists && toggle().MatchString(kind):
		return "on", true
	}
	return value, exists
}

func optionsOf(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.Descendants()), func(inner *html.Node) bool {
		return inner.Type != html.ElementNode || inner.Data != "option"
	})
}

func selectedValue(n *html.Node) string {
	options, isMultiple := optionsOf(n), has(n, "multiple")
	var chosen *html.Node
	for _, option := range options {
		if has(option, "selected") && (chosen == nil || !isMultiple) {
			chosen = option
		}
	}
	if i := slices.IndexFunc(options, func(o *html.Node) bool { return !has(o, "disabled") }); chosen == nil && !isMultiple && i >= 0 {
		chosen = options[i]
	}
	if chosen == nil {
		return ""
	}
	value, _ := valueOf(chosen)
	return value
}

// declaration locates one property in a style attribute. It reaches from its name to after its semicolon.
type declaration struct{ from, valueFrom, valueTo, to int }

// declarationOf finds the last declaration of a property. With none, it is zero.
func declarationOf(style, name string) (found declaration) {
	var current declaration
	at, wanted := 0, false
	for _, t := range append(tokensOf(style), token{kind: css.SemicolonToken}) {
		from := at
		switch at += len(t.text); {
		case t.kind == css.SemicolonToken && t.depth == 0:
			if current.to = at; wanted && current.valueTo > 0 {
				found = current
			}
			current, wanted = declaration{}, false
		case t.kind == css.WhitespaceToken || t.kind == css.CommentToken:
		case current.to == 0: // its name
			current.from, current.to, wanted = from, at, t.text == name
		case current.valueTo == 0: // its colon
			current.valueFrom, current.valueTo = at, at
		case current.valueFrom == current.valueTo:
			current.valueFrom, current.valueTo = from, at
		default:
			current.valueTo = at
		}
	}
	return found
}

var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "\u00a0", "&nbsp;")
	rawTextElements  = strings.Fields("script style xmp iframe noembed noframes noscript plaintext")
)

// appendMarkup writes a node as a browser does, which is not how html.Render does.
func (p *page) appendMarkup(out []byte, n *html.Node) []byte {
	switch {
	case n.Type == html.TextNode && slices.Contains(rawTextElements, n.Parent.Data) && n.Parent.Namespace == "":
		return append(out, n.Data...)
	case n.Type == html.TextNode:
		return append(out, textEscaper.Replace(n.Data)...)
	case n.Type == html.CommentNode:
		return append(out, "<!--"+n.Data+"-->"...)
	case n.Type == html.DocumentNode:
		return p.appendContent(out, n)
	}
	name := spelling(n, n.Data)
	out = append(out, "<"+name...)
	for _, a := range n.Attr {
		if a.Namespace != markSpace {
			out = append(out, " "+spelling(n, a.Key)+`="`+attributeEscaper.Replace(a.Val)+`"`...)
		}
	}
	if out = append(out, '>'); tree.IsVoid(n.Data) && n.Namespace == "" {
		return out
	}
	return append(p.appendContent(out, n), "</"+name+">"...)
}

func (p *page) appendContent(out []byte, n *html.Node) []byte {
	if content := p.contents[n]; content != nil {
		n = content
	}
	for inner := range n.ChildNodes() {
		out = p.appendMarkup(out, inner)
	}
	return out
}

// spelling keeps the capitals of SVG's names, such as viewBox.
func spelling(n *html.Node, name string) string {
	if n.Namespace == "" {
		return name
	}
	tag := []byte(n.Namespace)
	at := scan.NameEnd(tag, 1)
	if scan.EqualFold(tag[1:at], name) {
		return n.Namespace[1:at]
	}
	for a, found := scan.NextAttribute(tag, at); found; a, found = scan.NextAttribute(tag, a.To) {
		if scan.EqualFold(tag[a.From:a.NameEnd], name) {
			return n.Namespace[a.From:a.NameEnd]
		}
	}
	return name
}
