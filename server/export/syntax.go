package export

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

var escape = lazy.Regexp(`(?s)\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|.)`)

var plainEscapes = map[string]string{"n": "\n", "r": "\r", "t": "\t", "\n": ""}

func unquoted(token []byte) string {
	text := string(token[1 : len(token)-1])
	if !strings.Contains(text, `\`) {
		return text
	}
	return escape().ReplaceAllStringFunc(text, func(escaped string) string {
		if code, err := strconv.ParseInt(strings.Trim(escaped[2:], "{}"), 16, 32); err == nil {
			return string(rune(code))
		}
		if plain, found := plainEscapes[escaped[1:]]; found {
			return plain
		}
		return escaped[1:]
	})
}

// stringIn returns the token of an expression that is one plain string, or nil.
func stringIn(expression js.INode) []byte {
	switch n := expression.(type) {
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			return n.Data
		}
	case *js.TemplateExpr:
		if n.Tag == nil && len(n.List) == 0 {
			return n.Tail
		}
	}
	return nil
}

func nameOfCallee(callee js.IExpr) string {
	switch n := callee.(type) {
	case *js.Var:
		return string(n.Name())
	case *js.DotExpr:
		return n.Y.String()
	case *js.LiteralExpr:
		return string(n.Data)
	}
	return ""
}

// textIn returns the text of an expression that is one plain string, or "".
func textIn(expression js.IExpr) string {
	if token := stringIn(expression); token != nil {
		return unquoted(token)
	}
	return ""
}

func itemsOf(expression js.IExpr) []js.Element {
	if array, is := expression.(*js.ArrayExpr); is {
		return array.List
	}
	return nil
}

// textsIn returns the plain strings of an array.
func textsIn(expression js.IExpr) (texts []string) {
	for _, item := range itemsOf(expression) {
		if text := textIn(item.Value); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// propertiesOf gives those of an object whose names are spelled out.
func propertiesOf(expression js.IExpr) iter.Seq2[string, js.IExpr] {
	return func(yield func(string, js.IExpr) bool) {
		object, is := expression.(*js.ObjectExpr)
		if !is {
			return
		}
		for _, property := range object.List {
			if property.Name != nil && !property.Name.IsComputed() && !yield(strings.Trim(string(property.Name.Literal.Data), `"'`), property.Value) {
				return
			}
		}
	}
}
