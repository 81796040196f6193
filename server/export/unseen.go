package export

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

// language is what a browser reads a value as.
type language int

const (
	asMarkup language = iota
	asStyle
	asCode
	asAttributeName
)

// write is a place where a script gives the browser a value that can load files without being an address.
type write struct {
	value js.IExpr
	as    language
	// element and content are what an attribute of that name is set on, and to.
	element, content js.IExpr
	// byJQuery is set if the call is one only if the page has that library.
	byJQuery bool
}

var (
	markupProperty = lazy.Regexp(`^(innerHTML|outerHTML|srcdoc)$`)
	markupCall     = lazy.Regexp(`^(insertAdjacentHTML|setHTML|setHTMLUnsafe|parseHTML|parseHTMLUnsafe|createContextualFragment|parseFromString)$`)
	styleProperty  = lazy.Regexp(`(?i)^(--.*|cssText|background|content|cursor|(webkit)?-?mask|list-?style|.*image(-?source)?)$`)
	jQueryWrite    = lazy.Regexp(`^(\$|jQuery|html|append|prepend|before|after|replaceWith|wrap\w*|attr|prop|css|globalEval)$`)
	selectingCall  = lazy.Regexp(`^(querySelector(All)?|getElementsByTagName|\$|jQuery)$`)
	// loaders are the globals that load a file or run a text, under whatever name they are called.
	loaders = []string{"fetch", "eval", "Function", "importScripts", "Worker", "SharedWorker", "Audio"}
)

// noteUnseen looks at a node for what loads files in a way that spells out no address.
func (s *script) noteUnseen(node js.INode) {
	switch n := node.(type) {
	case *js.Var:
		if original(n).Decl == js.NoDecl {
			s.countLoader(n, 1)
			s.table.selectors["#"+string(n.Name())] = true // An id is a global too.
		}
	case *js.DotExpr:
		s.countLoader(n, 1)
		if name := nameOfCallee(n); name != "call" && name != "apply" && name != "bind" {
			s.countLoader(n.X, -1)
		}
	case *js.IndexExpr:
		s.countLoader(n, 1)
	case *js.UnaryExpr:
		s.countLoader(n.X, -1)
	case *js.BinaryExpr:
		if n.Op == js.InstanceofToken {
			s.countLoader(n.Y, -1)
		} else if slices.Contains([]js.TokenType{js.EqToken, js.AddEqToken, js.OrEqToken, js.AndEqToken, js.NullishEqToken}, n.Op) {
			s.noteWriteTo(n.X, n.Y)
		}
	case *js.ObjectExpr:
		for key, value := range propertiesOf(n) {
			if markupProperty().MatchString(key) {
				s.writes = append(s.writes, write{value: value})
			}
		}
	case *js.CallExpr:
		s.noteWritingCall(n.X, n.Args.List)
	case *js.NewExpr:
		if n.Args != nil {
			s.noteWritingCall(n.X, n.Args.List)
		} else {
			s.countLoader(n.X, -1)
		}
	}
}

// countLoader counts the places where a loader is passed on, as in addresses.map(fetch).
func (s *script) countLoader(expression js.IExpr, by int) {
	name := ""
	switch n := expression.(type) {
	case *js.Var:
		if original(n).Decl == js.NoDecl {
			name = string(n.Name())
		}
	case *js.DotExpr:
		if isGlobalObject(n.X) {
			name = nameOfCallee(n)
		}
	case *js.IndexExpr:
		if isGlobalObject(n.X) && by > 0 { // The rest of the export doesn't know this as a call.
			name = textIn(n.Y)
		}
	}
	if slices.Contains(loaders, name) {
		s.passedLoaders += by
	}
}

func isGlobalObject(expression js.IExpr) bool {
	return slices.Contains([]string{"window", "self", "globalThis"}, nameOfCallee(expression))
}

func (s *script) noteWriteTo(target, value js.IExpr) {
	switch n := target.(type) {
	case *js.DotExpr:
		s.noteWrittenProperty(n.X, nameOfCallee(n), value)
	case *js.IndexExpr:
		switch {
		case stringIn(n.Y) != nil:
			s.noteWrittenProperty(n.X, textIn(n.Y), value)
		case nameOfCallee(n.X) == "style":
			s.writes = append(s.writes, write{value: value, as: asStyle})
		default:
			s.writes = append(s.writes, write{value: n.Y, as: asAttributeName, element: n.X, content: value})
		}
	}
}

func (s *script) noteWrittenProperty(owner js.IExpr, name string, value js.IExpr) {
	switch {
	case markupProperty().MatchString(name):
		s.writes = append(s.writes, write{value: value})
	case name == "style" || name == "cssText" || nameOfCallee(owner) == "style" && styleProperty().MatchString(name):
		s.writes = append(s.writes, write{value: value, as: asStyle})
	case name == "textContent" || name == "innerText" || name == "text":
		s.plainWrites = append(s.plainWrites, write{value: value, element: owner})
	}
}

func (s *script) noteWritingCall(callee js.IExpr, arguments []js.Arg) {
	s.countLoader(callee, -1)
	if len(arguments) == 0 {
		return
	}
	var receiver js.IExpr
	if method, isMethod := callee.(*js.DotExpr); isMethod {
		receiver = method.X
	}
	name, first, last := nameOfCallee(callee), arguments[0].Value, arguments[len(arguments)-1].Value
	s.noteSelector(name, textIn(first))
	note := func(value js.IExpr, as language) { s.writes = append(s.writes, write{value: value, as: as}) }
	switch {
	case name == "insertAdjacentHTML" || name == "execCommand" && len(arguments) == 3 && strings.HasPrefix(strings.ToLower(textIn(first)), "inserth"):
		note(last, asMarkup)
	case markupCall().MatchString(name):
		note(first, asMarkup)
	case (name == "write" || name == "writeln") && nameOfCallee(receiver) != "clipboard":
		for _, argument := range arguments {
			note(argument.Value, asMarkup)
		}
	case name == "eval":
		note(first, asCode)
	case name == "Function":
		note(last, asCode)
	case name == "setTimeout" || name == "setInterval":
		if _, isSum := first.(*js.BinaryExpr); isSum || len(partsOf(first)[0]) > 0 {
			note(first, asCode)
		}
	case name == "insertRule" || name == "replaceSync":
		note(first, asStyle)
	case name == "FontFace" && len(arguments) > 1:
		note(arguments[1].Value, asStyle)
	case name == "setProperty" && len(arguments) > 1 && (stringIn(first) == nil || styleProperty().MatchString(textIn(first))):
		note(arguments[1].Value, asStyle)
	case strings.HasPrefix(name, "setAttribute") && len(arguments) > 1:
		s.writes = append(s.writes, write{value: arguments[len(arguments)-2].Value, as: asAttributeName, content: last})
	case name == "setAttributeNode" || name == "setNamedItem":
		note(first, asAttributeName)
	case name == "set" && nameOfCallee(receiver) == "Reflect" && len(arguments) > 2:
		s.writes = append(s.writes, write{value: arguments[1].Value, as: asAttributeName, element: first, content: arguments[2].Value})
	case name == "assign" && nameOfCallee(receiver) == "Object":
		s.noteMerge(first, arguments[1:])
	case name == "append" || name == "appendChild":
		s.plainWrites = append(s.plainWrites, write{value: first, element: receiver})
	}
	if jQueryWrite().MatchString(name) {
		for _, argument := range arguments {
			s.writes = append(s.writes, write{value: argument.Value, byJQuery: true})
		}
	}
}

// noteMerge looks at Object.assign, which sets whatever names its sources have.
func (s *script) noteMerge(target js.IExpr, sources []js.Arg) {
	for _, source := range sources {
		object, isSpelled := source.Value.(*js.ObjectExpr)
		if !isSpelled || slices.ContainsFunc(object.List, func(p js.Property) bool { return p.Name == nil || p.Name.IsComputed() }) {
			s.writes = append(s.writes, write{as: asAttributeName, element: target})
		}
		for key, value := range propertiesOf(source.Value) {
			s.noteWrittenProperty(target, key, value)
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

// judgeWrites reads the values that can be worked out, and has the report tell of the others.
func (s *script) judgeWrites() {
	for _, w := range s.plainWrites { // Only some elements run their text.
		tag := (&reading{script: s}).tagOf(w.element)
		if tag == "script" || tag == "" && s.makes["script"] {
			s.writes = append(s.writes, write{value: w.value, as: asCode})
		} else if tag == "style" || tag == "" && s.makes["style"] {
			s.writes = append(s.writes, write{value: w.value, as: asStyle})
		}
	}
	does := ""
	if s.passedLoaders > 0 {
		does = "may pass on a function that can load files"
	}
	for _, w := range s.writes {
		switch {
		case s.follow(w):
		case w.byJQuery:
			s.table.writesByJQuery = s.table.writesByJQuery || !s.isJQuery()
		case does == "" || w.as == asMarkup:
			does = unseenDoings[w.as]
		}
	}
	if s.isJQuery() {
		s.table.jQuery = s.name
	} else if does != "" {
		s.tellOfUnseen(s.name, does)
	}
}

var unseenDoings = map[language]string{
	asMarkup:        "may write markup that it computes",
	asStyle:         "may write styles that it computes",
	asCode:          "may run code that it computes",
	asAttributeName: "may set attributes whose names it computes",
}

// holeAsValue is a gap in CSS where a whole url() could stand.
var holeAsValue = lazy.Regexp(`(^|[:;{}]|^[^(]*[,\s])\s*…($|[^a-z%])`)

// follow takes what it can from a write, and reports whether that is all.
func (s *script) follow(w write) bool {
	if w.as == asAttributeName && w.element != nil && (&reading{script: s}).isNoElement(w.element) {
		return true
	}
	r := &reading{script: s, whole: true}
	texts := r.texts(w.value)
	complete := !r.isUnsure
	for _, text := range texts {
		switch w.as {
		case asMarkup:
			s.data(s.bases...).read(text)
			complete = complete && len(addressesIn([]piece{{text: text}})) == 0
		case asCode:
			complete = s.readFixedCode(text, s.name) && complete
		case asAttributeName:
			complete = complete && s.followAttribute(w, text)
		}
	}
	switch w.as {
	case asStyle:
		return complete || !slices.ContainsFunc(texts, holeAsValue().MatchString)
	case asAttributeName:
		return complete || w.content != nil && (&reading{script: s}).isNoText(w.content)
	}
	return complete
}

// followAttribute follows the value of an attribute whose name is known.
func (s *script) followAttribute(w write, name string) bool {
	switch {
	case name == "style":
		return s.follow(write{value: w.content, as: asStyle})
	case markupProperty().MatchString(name):
		return s.follow(write{value: w.content})
	case w.element == nil && strings.HasPrefix(name, "on"):
		return s.follow(write{value: w.content, as: asCode})
	case stringIn(w.value) == nil:
		s.noteAttribute(w.element, "", name, w.content)
	}
	return true
}

// readFixedCode reads code that stays as it is, such as a string for eval. It reports whether that parses.
func (p *page) readFixedCode(code, name string) bool {
	if parses, known := p.table.fixedCode[code]; known {
		return parses
	}
	p.table.fixedCode[code] = false
	s := p.newScript([]byte(code), p.base, name)
	program, err := s.parse()
	if err != nil {
		return false
	}
	p.table.fixedCode[code] = true
	if s.readProgram(program); s.dynamicImports > 0 || len(s.edits.Apply(s.code)) != len(s.code) {
		p.doubtScript(name, "it imports modules in code that is a text; import them in a script instead", beyondTable)
	}
	return true
}
