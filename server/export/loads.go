package export

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

// loadingTags has the attributes by which each element loads a file.
var loadingTags = map[string][]string{
	"img": {"src", "srcset"}, "source": {"src", "srcset"}, "video": {"src", "poster"}, "audio": {"src"}, "track": {"src"},
	"script": {"src"}, "iframe": {"src"}, "embed": {"src"}, "input": {"src"}, "object": {"data"},
	"link": {"href"}, "image": {"href"}, "use": {"href"},
}

// load is a place where a script asks for an address. It is judged once all the script's variables are known.
type load struct {
	address []piece
	bases   []*url.URL
	// call is "fetch" or "import". Without one, an element gets the address in an attribute.
	call      string
	element   js.IExpr
	tag       string
	attribute string
}

func (s *script) noteCall(call string, address js.IExpr, bases ...*url.URL) {
	if stringIn(address) == nil {
		s.loads = append(s.loads, load{address: []piece{{expression: address}}, bases: bases, call: call})
	}
}

// noteAttribute notes that an element, of which the tag may be known, gets a value.
func (s *script) noteAttribute(element js.IExpr, tag, name string, value js.IExpr) {
	name = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "xlink:"), "data-")
	if slices.Contains([]string{"src", "srcset", "poster", "href", "data"}, name) {
		s.loads = append(s.loads, load{address: []piece{{expression: value}}, bases: s.bases, element: element, tag: tag, attribute: name})
	}
}

func (s *script) noteAssignment(n *js.BinaryExpr) {
	switch n.Op {
	case js.AddEqToken:
		if name, isName := n.X.(*js.Var); isName {
			s.variable(name).grows = true
		}
	case js.EqToken, js.OrEqToken, js.AndEqToken, js.NullishEqToken:
		s.assign(n.X, n.Y)
		switch target := n.X.(type) {
		case *js.DotExpr:
			s.noteAttribute(target.X, "", nameOfCallee(target), n.Y)
		case *js.IndexExpr:
			s.noteAttribute(target.X, "", textIn(target.Y), n.Y)
		}
	}
}

var (
	readsAttribute = lazy.Regexp(`^(get|has|remove|log|warn|error|replace|indexOf|includes|startsWith)`)
	setsAttributes = lazy.Regexp(`^(attr|prop)s?$`)
)

// noteArguments finds the attributes that a call sets, as in setAttribute("src", a), h("img", {src: a}) and
// Object.assign(image, {src: a}).
func (s *script) noteArguments(callee js.IExpr, arguments []js.Arg) {
	name := nameOfCallee(callee)
	if len(arguments) == 0 || readsAttribute().MatchString(name) {
		return
	}
	var receiver js.IExpr
	if method, isMethod := callee.(*js.DotExpr); isMethod {
		receiver = method.X
	}
	first := arguments[0].Value
	tag := strings.Trim(strings.ToLower(textIn(first)), "</> ")
	if strings.HasPrefix(name, "createElement") {
		s.makes[tag] = true
	}
	for i, argument := range arguments {
		if i > 0 {
			s.noteAttribute(receiver, "", textIn(arguments[i-1].Value), argument.Value)
		}
		for key, value := range propertiesOf(argument.Value) {
			switch {
			case i == 1 && loadingTags[tag] != nil:
				s.noteAttribute(nil, tag, key, value)
			case i > 0 && name == "assign":
				s.noteAttribute(first, "", key, value)
			case setsAttributes().MatchString(name):
				s.noteAttribute(receiver, "", key, value)
			}
		}
	}
}

// gap marks the place of an expression in a text. Unlike hole, no page has it in its own words.
const gap = "\x00"

var (
	// addressInText has the tag and the attribute, if it is markup, and the address.
	addressInText = lazy.Regexp(`(?i)(?:<([a-z]+)\b[^<>]*?\s(?:\.|data-|xlink:)?(src|srcset|href|poster|data)\s*=\s*|\burl\()["']?((?:\{\{|<%|[^"'\s>)])*)`)
	placeholder   = lazy.Regexp(`(\{\{|<%|\$\{).*`)
)

// addressesIn finds the addresses with gaps in markup or CSS that is put together from pieces.
func addressesIn(pieces []piece) (loads []load) {
	var whole strings.Builder
	var expressions []js.IExpr
	for _, piece := range pieces {
		whole.WriteString(strings.ReplaceAll(piece.text, gap, ""))
		if piece.expression != nil {
			whole.WriteString(gap)
			expressions = append(expressions, piece.expression)
		}
	}
	text, passed := whole.String(), 0
	if !strings.Contains(text, "<") && !strings.Contains(text, "url(") {
		return nil
	}
	for _, at := range addressInText().FindAllStringSubmatchIndex(text, -1) {
		expressions, passed = expressions[strings.Count(text[passed:at[6]], gap):], at[6]
		found := load{tag: "img", attribute: "src"} // as good as any for a url()
		address := placeholder().ReplaceAllString(text[at[6]:at[7]], hole)
		if at[2] >= 0 {
			found.tag, found.attribute = strings.ToLower(text[at[2]:at[3]]), strings.ToLower(text[at[4]:at[5]])
			if at[7] == len(text) { // The rest is added later.
				address += hole
			}
		}
		for i, part := range strings.Split(address, gap) {
			if i > 0 {
				found.address = append(found.address, piece{expression: expressions[i-1]})
			}
			found.address = append(found.address, piece{text: part})
		}
		if len(found.address) > 1 || strings.Contains(address, hole) {
			loads = append(loads, found)
		}
	}
	return loads
}

// noteText looks at a string, a template or a sum, unless it is part of a larger one.
func (s *script) noteText(expression js.IExpr) {
	if s.inSum[expression] {
		return
	}
	for _, found := range addressesIn(s.piecesOf(expression, nil)) {
		found.bases = s.bases
		s.loads = append(s.loads, found)
	}
}

// noteTemplate tells of a template in the page whose addresses a script fills in.
func (p *page) noteTemplate(text string) {
	for _, found := range addressesIn([]piece{{text: text}}) {
		if slices.Contains(loadingTags[found.tag], found.attribute) && !notLocal().MatchString(found.address[0].text) {
			p.tellOfComputed(p.templateName())
		}
	}
}

// boundAttribute is one that a framework computes with code that we don't read, such as [src].
var boundAttribute = lazy.Regexp(`^(?:[\w-]+:|\[)(\w+)\]?$`)

func (p *page) noteBinding(tag, attribute string) {
	if found := boundAttribute().FindStringSubmatch(attribute); found != nil && attribute != "xlink:href" && slices.Contains(loadingTags[tag], found[1]) {
		p.tellOfComputed(p.templateName())
	}
}

var notLocal = lazy.Regexp(`^(//|#|[a-zA-Z]+:)`)

// judge puts in what a load may ask for, and has the report tell of an address that can't be worked out.
func (s *script) judge(l load) {
	if l.call == "" && l.tag == "" {
		l.tag = (&reading{script: s}).tagOf(l.element)
	}
	for _, address := range (&reading{script: s}).joined(l.address) {
		if l.attribute == "href" && (l.tag == "use" || l.tag == "" && strings.Contains(address, ".svg#")) && address != "" && address[0] != '#' {
			s.tellOfUnanswered(s.name, "an export can't give a file to a <use> that a script sets")
		}
		if end := strings.IndexAny(address, "?#"); end >= 0 {
			address = address[:end]
		}
		if s.isScriptLoad(l) && notLocal().MatchString(address) {
			s.table.hasUnreadCode = true
		}
		switch {
		case address == "" || notLocal().MatchString(address) && strings.Contains(address, hole) || !s.isLoad(l, address):
		case strings.Contains(address, hole):
			s.judgeComputed(l, address)
		case l.attribute == "srcset":
			replaceInSourceSet(address, func(one string) string { s.judgeKnown(l, one); return one })
		default:
			s.judgeKnown(l, address)
		}
	}
}

func (s *script) isScriptLoad(l load) bool {
	return l.call == "import" || l.tag == "script" || l.tag == "" && l.attribute == "src" && s.makes["script"]
}

// isLoad tells a load from a link or a plain property, which may have the same name.
func (s *script) isLoad(l load, address string) bool {
	switch {
	case l.call != "":
		return true
	case l.tag != "" && nameOfCallee(l.element) != "dataset":
		return slices.Contains(loadingTags[l.tag], l.attribute)
	case l.attribute == "href":
		return nameOfCallee(l.element) != "location" && (s.makes["link"] || extensionOf(address) == ".css")
	}
	return l.attribute != "data"
}

func (s *script) judgeKnown(l load, address string) {
	if l.call == "import" && !isRelative(address) {
		s.specifierFor(address, s.address)
		return
	}
	for _, base := range l.bases {
		if file, found := s.named(base, address); found && (l.call != "" || isAsset(address)) {
			s.table.add(file)
			return
		}
	}
	switch target := resolve(l.bases[0], address); {
	case l.call != "":
		s.embed(l.bases[0], address, s.want)
	case !s.isLocal(target):
	case isAsset(address):
		s.want(target) // which says why it is missing
	case fileName().MatchString(address) && (l.tag != "" || isPage(target)):
		s.leaveOut(s.nameOf(target), "a script puts it in an element; name it in the markup, or use the page and export again")
	}
}

func (s *script) judgeComputed(l load, address string) {
	if s.isJQuery() {
		s.table.fetches = true
		return
	}
	if l.call == "" && s.isScriptLoad(l) {
		s.isLoader = true
	}
	before, after, _ := strings.Cut(address, hole)
	// Data is looked for only by a pattern that is spelled out in the call.
	if l.call != "" {
		spelled := l.address[0].expression
		if made, isWrapped := spelled.(*js.NewExpr); isWrapped && made.Args != nil && len(made.Args.List) > 0 {
			spelled = made.Args.List[0].Value // new URL(…), new Request(…)
		}
		if parts := partsOf(spelled); len(parts) > 1 && s.addPattern(&pattern{before: parts[0], after: strings.Join(parts[1:], hole), bases: l.bases, loads: true}) {
			s.tellOfPattern(strings.Join(parts, hole), s.name)
			return
		}
	}
	s.table.fetches = s.table.fetches || l.call != "" || s.isScriptLoad(l)
	if hasFolder(before) && s.addPattern(&pattern{before: before, after: after, bases: l.bases}) {
		s.tellOfPattern(address, s.name)
		return
	}
	s.tellOfComputed(s.name)
}
