package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

var (
	directiveName = lazy.Regexp(`^(?:(?:data-)?(?:ng|rv)-|[xv]-|[:@]|data-bind$)`)
	// bindingName has the attribute that a directive sets, as in :src.prop and rv-src.
	bindingName = lazy.Regexp(`^(?:(?:[xv]-bind)?:|(?:data-)?(?:rv-|ng-(?:attr-|prop-)?))([\w:-]+)`)
	// textDirective is one of AngularJS's whose value is text with {{ }} in it, and no code.
	textDirective = lazy.Regexp(`^(?:data-)?ng-(?:src|srcset|href|attr-.*)$`)
	interpolation = lazy.Regexp(`(?s)\{\{(?:::)?(.*?)\}\}`)
	loopHead      = lazy.Regexp(`(?s)^.*?\s(?:in|of)\s`)
	quotedText    = lazy.Regexp(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)
	mayLoad       = lazy.Regexp(`\b(?:fetch|import|Worker|Audio|url)\(|XMLHttpRequest|\b(?:src|srcset|poster)['"]?\s*[:=]`)
)

// directive is an attribute that a template library reads.
type directive struct {
	*page
	tag, name string
	// sets is the attribute that gets its value, if there is one.
	sets string
	// includes is set if its value is the address of a template.
	includes bool
}

// directives reads the code in a tag's attributes. It returns the values that must change for their imports to work.
func (p *page) directives(tag string, values map[string]string) map[string]string {
	var changed map[string]string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		d := directive{page: p, tag: tag, name: name, includes: namesTemplate(tag, name, values)}
		isDirective := d.includes || directiveName().MatchString(name)
		if found := bindingName().FindStringSubmatch(name); found != nil {
			d.sets = found[1]
		} else if !isDirective {
			d.sets = name
			p.noteBinding(tag, name)
		}
		switch {
		case strings.TrimSpace(value) == "" || d.sets == "download": // the name of a file to be
		case textDirective().MatchString(name) || !isDirective && isInterpolated(value):
			d.readText(value)
		case isDirective:
			if code := d.readCode(value); code != value {
				if changed == nil {
					changed = map[string]string{}
				}
				changed[name] = code
			}
		}
	}
	return changed
}

// elementDirectives reads those of an element, and keeps addresses with {{ }} from being embedded as they stand.
func (p *page) elementDirectives(el *element) {
	for name, code := range p.directives(el.Name, el.values) {
		el.replaceAttribute(name, attribute(name, code))
	}
	for _, name := range loadingTags[el.Name] {
		if el.Name != "script" && isInterpolated(el.values[name]) {
			delete(el.values, name)
		}
	}
	if style := el.values["style"]; isInterpolated(style) && len(addressesIn([]piece{{text: style}})) > 0 {
		delete(el.values, "style")
	}
}

// templateDirectives reads those of a tag in a string or a template, which stays as it is.
func (p *page) templateDirectives(tag string, values map[string]string) {
	if len(p.directives(tag, values)) > 0 {
		p.tellOfTemplateImports()
	}
}

func (p *page) templateName() string { return "a template in " + p.nameOf(p.address) }

func (p *page) tellOfTemplateImports() {
	p.tellOfUnanswered(p.templateName(), "it imports modules; import them in a script instead")
}

func isInterpolated(value string) bool {
	return strings.Contains(value, "{{") && interpolation().MatchString(value)
}

func namesTemplate(tag, name string, values map[string]string) bool {
	if name != "src" {
		return name == "ng-include" || name == "data-ng-include"
	}
	_, plain := values["ng-include"]
	_, prefixed := values["data-ng-include"]
	return plain || prefixed || tag == "ng-include"
}

// readText reads an address such as img/{{name}}.png as the sum that it stands for. In other text, only the code counts.
func (d directive) readText(value string) {
	isAddress := d.setsAddress() || d.sets == "style"
	inner := directive{page: d.page, tag: d.tag}
	var terms []string
	addText := func(text string) {
		if text != "" {
			terms = append(terms, quoted(text))
		}
	}
	passed := 0
	for _, at := range interpolation().FindAllStringSubmatchIndex(value, -1) {
		code := value[at[2]:at[3]]
		term := "(" + code + "\n)"
		if _, err := d.newScript([]byte(term), d.base, "").parse(); err != nil || !isAddress {
			inner.readCode(code)
			term = "unknown"
		}
		addText(value[passed:at[0]])
		terms, passed = append(terms, term), at[1]
	}
	if addText(value[passed:]); isAddress {
		d.readCode(strings.Join(terms, "+"))
	}
}

func (d directive) setsAddress() bool {
	return slices.Contains(loadingTags[d.tag], strings.TrimPrefix(d.sets, "xlink:"))
}

// readCode reads an expression or statements, and returns them as the export needs them.
func (d directive) readCode(value string) string {
	head := ""
	if strings.HasSuffix(d.name, "-for") || strings.HasSuffix(d.name, "ng-repeat") {
		head = loopHead().FindString(value)
	} else if strings.HasPrefix(value, "::") { // AngularJS binds it once.
		head = "::"
	}
	wrappers := [][2]string{{"(", "\n)"}, {"", ""}}
	if d.name == "data-bind" {
		wrappers[0] = [2]string{"({", "\n})"}
	}
	for _, around := range wrappers {
		code := []byte(around[0] + value[len(head):] + around[1])
		s := d.newScript(code, d.base, d.templateName())
		program, err := s.parse()
		if err != nil {
			continue
		}
		if len(program.List) == 1 {
			if statement, is := program.List[0].(*js.ExprStmt); is {
				d.noteValue(s, statement.Value)
			}
		}
		s.readProgram(program)
		// Some libraries hide globals from this code, so only import("name") can be redirected.
		if slices.ContainsFunc(s.loads, func(l load) bool { return l.call == "import" }) {
			d.tellOfTemplateImports()
		}
		code = s.edits.Apply(code)
		return head + string(code[len(around[0]):len(code)-len(around[1])])
	}
	d.readStrings(value)
	return value
}

// noteValue notes what the library loads with the value of the directive.
func (d directive) noteValue(s *script, value js.IExpr) {
	if group, is := value.(*js.GroupExpr); is {
		value = group.X
	}
	noteEach := func(attributes js.IExpr) {
		for name, one := range propertiesOf(attributes) {
			s.noteAttribute(nil, d.tag, name, one)
		}
	}
	switch {
	case d.includes:
		if name := textIn(value); name == "" || d.table.tags[name] != "script" { // or else the page holds it
			s.loads = append(s.loads, load{address: []piece{{expression: value}}, bases: s.bases, call: "fetch"})
		}
	case d.name == "data-bind":
		for binding, attributes := range propertiesOf(value) {
			if binding == "attr" {
				noteEach(attributes)
			}
		}
	case d.name == "v-bind" || d.name == "x-bind":
		noteEach(value)
	default:
		s.noteAttribute(nil, d.tag, d.sets, value)
	}
}

// readStrings takes what it can from a library's own syntax, such as a filter with arguments.
func (d directive) readStrings(value string) {
	for _, token := range quotedText().FindAllString(value, -1) {
		d.guessInText(d.base, unquoted([]byte(token)))
	}
	if d.includes || d.setsAddress() || mayLoad().MatchString(value) {
		d.tellOfComputed(d.templateName())
	}
}
