package export

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/markup"
)

// scriptFile inlines a script. Its name in the address keeps equal modules apart, and tells a script where it was.
func (p *page) scriptFile(target *url.URL) string {
	return p.rewritten(target, scriptType+p.label(target), func(code []byte) []byte { return p.script(p.asUTF8(code), target, p.nameOf(target)) })
}

// otherScriptFile inlines a script that the browser doesn't run, and that another script may look for by its address.
func (p *page) otherScriptFile(target *url.URL) string {
	if content, err := p.read(target); err == nil {
		p.readFile(target, content)
	}
	return p.file(target)
}

// script is one piece of JavaScript that is being rewritten.
type script struct {
	*page
	// code has room for the byte that the parser adds, so that all its tokens are slices of it.
	code    []byte
	address *url.URL
	// name is what the report calls it.
	name  string
	edits markup.Edits
	// done has the offsets of the strings that were dealt with as part of something larger.
	done map[int]bool
	// bases are what the script's strings may count from.
	bases []*url.URL

	loads []load
	// roots are the base folders that it sets for modules, and isLoader says that it loads those.
	roots     []string
	isLoader  bool
	variables map[*js.Var]*variable
	// inSum has the strings and sums that were read as part of a larger one.
	inSum map[js.IExpr]bool
	// makes has the tags that it passes to createElement.
	makes map[string]bool
	// isModule is set if a loader asks for it by name, and readsFiles if it has a FileReader make addresses.
	isModule, readsFiles bool
	// sendsRequests is set if it mentions XMLHttpRequest.
	sendsRequests bool

	regexps        []int
	dynamicImports int
	usesMeta       bool
}

func (p *page) newScript(code []byte, address *url.URL, name string) *script {
	s := &script{
		page: p, code: append(make([]byte, 0, len(code)+1), code...), address: address, name: name, bases: []*url.URL{p.base},
		done: map[int]bool{}, variables: map[*js.Var]*variable{}, inSum: map[js.IExpr]bool{}, makes: map[string]bool{},
		isModule: p.table.modules.ids[address.Path] != "", readsFiles: bytes.Contains(code, []byte("readAsDataURL")),
		sendsRequests: bytes.Contains(code, []byte("XMLHttpRequest")),
	}
	if bytes.Contains(code, []byte("import.meta")) || bytes.Contains(code, []byte("currentScript")) {
		s.bases = append(s.bases, address)
	}
	return s
}

func (s *script) parse() (*js.AST, error) {
	program, err := js.Parse(parse.NewInputBytes(s.code), js.Options{})
	if err != nil { // a handler may return
		return js.Parse(parse.NewInputBytes(s.code), js.Options{Inline: true})
	}
	return program, nil
}

// readProgram puts in the table what the code names, and reports what it computes.
func (s *script) readProgram(program *js.AST) {
	defer s.hide()()
	js.Walk(s, program)
	for _, load := range s.loads {
		s.judge(load)
	}
	s.addRoots()
}

// script has code import from the table, and puts there the files that its strings name.
func (p *page) script(code []byte, address *url.URL, name string) []byte {
	code = bytes.TrimPrefix(code, []byte("\ufeff"))
	s := p.newScript(code, address, name)
	program, err := s.parse()
	if err != nil {
		problem, _, _ := strings.Cut(err.Error(), "\n")
		p.table.hasUnreadCode = true
		p.tellOfUnanswered(name, "its code can't be read: "+problem)
		return code
	}
	s.readProgram(program)
	own := quoted(p.keyOf(address))
	if s.dynamicImports > 0 {
		p.table.needed = true
		s.redirectImports("htmlclayExport.importFrom(" + own + ")")
	}
	code = s.edits.Apply(code)
	if s.usesMeta {
		p.table.needed = true
		code = slices.Concat([]byte("self.htmlclayExport?.locate(import.meta,"+own+");"), code)
	}
	return code
}

// readFixedCode reads code that stays as it is, such as a string for eval.
func (p *page) readFixedCode(code, name string) {
	if p.table.fixedCode[code] {
		return
	}
	p.table.fixedCode[code] = true
	s := p.newScript([]byte(code), p.base, name)
	if program, err := s.parse(); err == nil {
		if s.readProgram(program); s.dynamicImports > 0 || len(s.edits.Apply(s.code)) != len(s.code) {
			p.tellOfUnanswered(name, "it imports modules in code that is a text; import them in a script instead")
		}
	}
}

func quoted(text string) string {
	spelled, _ := json.Marshal(text) // It escapes <, so it is safe in an inline script.
	return string(spelled)
}

// offsetOf gives a token's place. The parser keeps no positions, but it never copies a string.
func (s *script) offsetOf(token []byte) int {
	return int(uintptr(unsafe.Pointer(unsafe.SliceData(token))) - uintptr(unsafe.Pointer(unsafe.SliceData(s.code))))
}

func (s *script) replace(token []byte, text string) {
	if text != unquoted(token) {
		s.edits.Replace(s.offsetOf(token), s.offsetOf(token)+len(token), quoted(text))
	}
}

// Exit implements js.IVisitor.
func (*script) Exit(js.INode) {}

// Enter implements js.IVisitor.
func (s *script) Enter(node js.INode) js.IVisitor {
	if token := stringIn(node); token != nil && s.done[s.offsetOf(token)] {
		return nil
	}
	s.noteDrawing(node)
	switch n := node.(type) {
	case *js.ImportStmt:
		s.importOf(n.Module)
	case *js.ExportStmt:
		s.importOf(n.Module)
	case *js.ImportMetaExpr:
		s.usesMeta = true
	case *js.CallExpr:
		s.call(nameOfCallee(n.X), n.Args.List)
		s.noteArguments(n.X, n.Args.List)
		s.noteLibraryCall(n.X, n.Args.List)
	case *js.VarDecl:
		s.noteDeclaration(n)
	case *js.ForInStmt:
		s.assign(n.Init, nil)
	case *js.ForOfStmt:
		s.assign(n.Init, nil)
	case *js.ObjectExpr:
		s.noteModuleSettings(n)
	case *js.NewExpr:
		if n.Args != nil {
			s.call(nameOfCallee(n.X), n.Args.List)
		}
	case *js.BinaryExpr:
		if n.Op == js.EqToken && nameOfCallee(n.X) == "download" && stringIn(n.Y) != nil {
			s.done[s.offsetOf(stringIn(n.Y))] = true // the name of a file to be, not of one that is
		}
		s.noteAssignment(n)
		s.noteDocsify(n)
		s.notePattern(n)
		if n.Op == js.AddToken {
			s.noteText(n)
		}
	case *js.TemplateExpr:
		s.noteText(n)
		s.notePattern(n)
		s.noteString(strings.Join(partsOf(n), hole))
	case *js.LiteralExpr:
		switch n.TokenType {
		case js.RegExpToken:
			s.regexps = append(s.regexps, s.offsetOf(n.Data))
		case js.StringToken:
			s.noteText(n)
			s.noteString(unquoted(n.Data))
		}
	}
	return s
}

func (s *script) importOf(token []byte) {
	if token != nil {
		s.replace(token, s.specifierFor(unquoted(token), s.address))
	}
}

func (s *script) noteString(text string) {
	for _, base := range s.bases {
		s.guessInText(base, text)
	}
}

// call looks at the calls whose first argument is surely an address.
func (s *script) call(name string, arguments []js.Arg) {
	if len(arguments) == 0 {
		return
	}
	if name == "open" && len(arguments) > 1 && s.mayBeGet(arguments[0].Value) {
		if stringIn(arguments[0].Value) == nil { // It may be window.open(address, "_blank").
			s.noteCall("fetch", arguments[1].Value, s.bases...)
			return
		}
		name, arguments = "fetch", arguments[1:]
	}
	first := arguments[0].Value
	token := stringIn(first)
	switch name {
	case "import":
		s.dynamicImports++
		if token != nil {
			s.done[s.offsetOf(token)] = true
			s.importOf(token)
		}
		s.noteCall("import", first, s.address)
	case "importScripts": // A worker has no table.
		for _, argument := range arguments {
			if token := stringIn(argument.Value); token != nil {
				s.done[s.offsetOf(token)] = true
				s.replace(token, s.embed(s.address, unquoted(token), s.scriptFile))
			}
		}
	case "fetch", "Request", "Worker", "SharedWorker":
		s.table.needed = true
		if token != nil {
			s.done[s.offsetOf(token)] = true
			s.embed(s.base, unquoted(token), s.want)
		}
		s.noteCall("fetch", first, s.bases...)
		if strings.HasSuffix(name, "Worker") {
			s.noteWorker(first)
		}
	case "Audio", "addModule", "EventSource":
		s.noteCall("fetch", first, s.bases...)
		if file, found := s.named(s.base, textIn(first)); found {
			s.table.add(file)
		}
	case "eval", "setTimeout", "setInterval":
		s.readFixedCode(textIn(first), s.name)
	case "Function":
		s.readFixedCode(textIn(arguments[len(arguments)-1].Value), s.name)
	case "define", "require", "requirejs":
		s.noteModuleCall(name, arguments)
		s.data(s.base).fetchLater(textIn(first))
	case "register":
		if target := s.scriptNamedBy(token); target != nil {
			s.done[s.offsetOf(token)], s.table.needed = true, true
			s.leaveOut(s.nameOf(target), "a page on disk can't have a service worker")
		}
	case "log", "info", "warn", "error", "debug", "alert", "Error", "includes", "startsWith", "endsWith", "push":
	default: // Papa.parse("sales.csv")
		if file, found := s.named(s.base, textIn(first)); found && !isPage(file.target) {
			s.table.forLibraries = append(s.table.forLibraries, file)
		}
	}
}

// mayBeGet tells the method of an XMLHttpRequest from the first argument of any other open.
func (s *script) mayBeGet(method js.IExpr) bool {
	if token := stringIn(method); token != nil {
		return strings.EqualFold(unquoted(token), "GET")
	}
	return s.sendsRequests
}

func (s *script) scriptNamedBy(token []byte) *url.URL {
	if token != nil {
		if target := resolve(s.base, unquoted(token)); s.isLocal(target) && isScript(target.Path) {
			return target
		}
	}
	return nil
}

// noteWorker tells of a worker that loads files in a way that only the page itself is answered for.
func (s *script) noteWorker(argument js.IExpr) {
	target := s.scriptNamedBy(stringIn(argument))
	if made, isURL := argument.(*js.NewExpr); isURL && made.Args != nil && len(made.Args.List) > 0 {
		if token := stringIn(made.Args.List[0].Value); token != nil {
			target = resolve(s.address, unquoted(token))
		}
	}
	if s.isLocal(target) {
		s.table.workers = append(s.table.workers, target)
	} else if texts := (&reading{script: s}).texts(argument); !notLocal().MatchString(texts[0]) {
		s.tellOfUnanswered(s.name, workerLimit)
	}
}

// redirectImports puts a function in the place of each import(). The parser gives no position for those.
func (s *script) redirectImports(function string) {
	input := parse.NewInputBytes(s.code)
	lexer := js.NewLexer(input)
	slices.Sort(s.regexps)
	var places []int
	var last, beforeLast js.TokenType
	lastAt := 0
	for kind, text := lexer.Next(); kind != js.ErrorToken; kind, text = lexer.Next() {
		at := input.Offset() - len(text)
		switch kind {
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		case js.DivToken, js.DivEqToken:
			if _, found := slices.BinarySearch(s.regexps, at); found {
				lexer.RegExp()
			}
		case js.OpenParenToken:
			if last == js.ImportToken && beforeLast != js.DotToken && beforeLast != js.OptChainToken {
				places = append(places, lastAt)
			}
		}
		beforeLast, last, lastAt = last, kind, at
	}
	if len(places) != s.dynamicImports { // One is a method of that name. Plain strings still work.
		s.tellOfUnanswered(s.name, "it has import() and also a method of that name")
		return
	}
	for _, at := range places {
		s.edits.Replace(at, at+len("import"), function)
	}
}
