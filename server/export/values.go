package export

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

// variable is what a script gives one of its variables.
type variable struct {
	// values has nil for one that can't be told, as in a loop.
	values []js.IExpr
	// declared is set by var, let or const, and grows by +=.
	declared, grows bool
}

func original(name *js.Var) *js.Var {
	for name.Link != nil {
		name = name.Link
	}
	return name
}

func (s *script) variable(name *js.Var) *variable {
	name = original(name)
	if s.variables[name] == nil {
		s.variables[name] = &variable{}
	}
	return s.variables[name]
}

func (s *script) noteDeclaration(declaration *js.VarDecl) {
	for _, item := range declaration.List {
		if name, isName := item.Binding.(*js.Var); isName {
			v := s.variable(name)
			v.declared = original(name).Decl != js.ArgumentDecl
			if item.Default != nil || declaration.InForInOf {
				v.values = append(v.values, item.Default)
			}
		}
	}
}

// assign notes that a variable gets a value, or that those of a pattern such as [a, b] get unknown ones.
func (s *script) assign(target, value js.IExpr) {
	switch n := target.(type) {
	case *js.Var:
		s.variable(n).values = append(s.variable(n).values, value)
	case *js.ArrayExpr:
		for _, item := range n.List {
			s.assign(item.Value, nil)
		}
	case *js.ObjectExpr:
		for _, item := range n.List {
			s.assign(item.Value, nil)
		}
	}
}

// piece is fixed text, or an expression.
type piece struct {
	text       string
	expression js.IExpr
}

// piecesOf flattens a sum or a template, and notes the sums inside it as seen.
func (s *script) piecesOf(expression js.IExpr, pieces []piece) []piece {
	if token := stringIn(expression); token != nil {
		s.inSum[expression] = true
		return append(pieces, piece{text: unquoted(token)})
	}
	switch n := expression.(type) {
	case *js.TemplateExpr:
		s.inSum[n] = true
		for _, part := range n.List {
			pieces = append(pieces, piece{text: unquoted(part.Value[:len(part.Value)-len("{")])}, piece{expression: part.Expr})
		}
		return append(pieces, piece{text: unquoted(n.Tail)})
	case *js.BinaryExpr:
		if n.Op == js.AddToken {
			s.inSum[n] = true
			return s.piecesOf(n.Y, s.piecesOf(n.X, pieces))
		}
	}
	return append(pieces, piece{expression: expression})
}

// reading works out which texts an expression may give. Each has a hole for what can't be told.
type reading struct {
	*script
	// steps bounds the work, and ends a cycle of variables.
	steps int
}

const (
	mostSteps = 200
	mostTexts = 32
	// inMemory stands for an address that needs no file.
	inMemory = "data:"
)

func (r *reading) texts(expression js.IExpr) []string {
	if r.steps++; r.steps > mostSteps {
		return []string{hole}
	}
	switch n := expression.(type) {
	case *js.LiteralExpr:
		switch n.TokenType {
		case js.StringToken:
			return []string{unquoted(n.Data)}
		case js.NullToken:
			return []string{""}
		}
	case *js.TemplateExpr:
		return r.joined(r.piecesOf(n, nil))
	case *js.ObjectExpr, *js.FuncDecl, *js.ArrowFunc: // as in a collection's fetch({reset: true})
		return []string{""}
	case *js.GroupExpr:
		return r.texts(n.X)
	case *js.CondExpr:
		return slices.Concat(r.texts(n.X), r.texts(n.Y))
	case *js.BinaryExpr:
		switch n.Op {
		case js.AddToken:
			return r.joined(r.piecesOf(n, nil))
		case js.OrToken, js.NullishToken:
			return slices.Concat(r.texts(n.X), r.texts(n.Y))
		case js.EqToken, js.AndToken:
			return r.texts(n.Y)
		}
	case *js.Var:
		return r.ofVariable(n)
	case *js.DotExpr:
		return r.ofProperty(n)
	case *js.NewExpr:
		if name := nameOfCallee(n.X); (name == "URL" || name == "Request") && n.Args != nil && len(n.Args.List) > 0 {
			address := n.Args.List[0].Value
			if name == "URL" && len(n.Args.List) > 1 && !isOwnAddress(n.Args.List[1].Value) {
				return r.joined([]piece{{expression: n.Args.List[1].Value}, {text: hole}, {expression: address}})
			}
			return r.texts(address)
		}
	case *js.CallExpr:
		name := nameOfCallee(n.X)
		if name == "createObjectURL" || name == "toDataURL" {
			return []string{inMemory}
		}
		if method, isMethod := n.X.(*js.DotExpr); isMethod && name == "toString" {
			return r.texts(method.X)
		}
	}
	return []string{hole}
}

// isOwnAddress tells the address of the page or the script, such as location.href or import.meta.url.
func isOwnAddress(expression js.IExpr) bool {
	if property, is := expression.(*js.DotExpr); is {
		_, isMeta := property.X.(*js.ImportMetaExpr)
		if isMeta || nameOfCallee(property.X) == "location" || nameOfCallee(property.X) == "currentScript" {
			return true
		}
	}
	return nameOfCallee(expression) == "location" || nameOfCallee(expression) == "baseURI"
}

// joined gives each text that the pieces may add up to.
func (r *reading) joined(pieces []piece) []string {
	texts := []string{""}
	for _, piece := range pieces {
		ends := []string{piece.text}
		if piece.expression != nil {
			ends = r.texts(piece.expression)
		}
		if len(texts)*len(ends) > mostTexts {
			ends = []string{hole}
		}
		var longer []string
		for _, start := range texts {
			for _, end := range ends {
				text := start + end[:min(len(end), longestAddress+1)]
				if len(text) > longestAddress {
					text = text[:longestAddress] + hole
				}
				longer = append(longer, text)
			}
		}
		texts = longer
	}
	return texts
}

func (r *reading) ofVariable(name *js.Var) (texts []string) {
	v := r.variable(name)
	if !v.declared || len(v.values) == 0 {
		return []string{hole}
	}
	for _, value := range v.values {
		texts = append(texts, r.texts(value)...)
	}
	if v.grows {
		for i := range texts {
			texts[i] += hole
		}
	}
	return texts
}

func (r *reading) ofProperty(property *js.DotExpr) []string {
	switch name := nameOfCallee(property); {
	case name == "result" && r.readsFiles:
		return []string{inMemory}
	case name == "src" && nameOfCallee(property.X) == "dataset":
		return []string{inMemory} // Markup names it, or whatever sets it is a load of its own.
	case (name == "src" || name == "currentSrc") && loadingTags[r.tagOf(property.X)] != nil:
		return []string{inMemory} // The other element has it already.
	case name == "href":
		return r.texts(property.X) // of a URL
	}
	return []string{hole}
}

var selector = lazy.Regexp(`^<?([a-z]+)(?:$|[.#\[:/>][^ ]*$)|^#([\w-]+)$`)

// tagOf returns the name of the element that an expression makes or finds, or "" if that can't be told.
func (r *reading) tagOf(expression js.IExpr) string {
	if r.steps++; r.steps > mostSteps {
		return ""
	}
	switch n := expression.(type) {
	case *js.Var:
		if v := r.variable(n); len(v.values) == 1 {
			return r.tagOf(v.values[0])
		}
	case *js.NewExpr:
		return map[string]string{"Image": "img", "Audio": "audio"}[nameOfCallee(n.X)]
	case *js.CallExpr:
		if len(n.Args.List) == 0 {
			return ""
		}
		token := stringIn(n.Args.List[len(n.Args.List)-1].Value)
		if token == nil {
			return ""
		}
		name, text := nameOfCallee(n.X), string(bytes.ToLower(token[1:len(token)-1]))
		if name == "getElementById" {
			return r.table.tags[unquoted(token)]
		}
		if found := selector().FindStringSubmatch(text); found != nil && (strings.HasPrefix(name, "createElement") || name == "querySelector" || name == "$") {
			if found[2] != "" {
				return r.table.tags[unquoted(token)[1:]]
			}
			return found[1]
		}
	}
	return ""
}
