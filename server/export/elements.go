package export

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

// fileAttributes are those that load a file as it is.
var fileAttributes = map[string][]string{
	"img": {"src"}, "input": {"src"}, "source": {"src"}, "track": {"src"}, "audio": {"src"}, "video": {"src", "poster"},
	"image": {"href", "xlink:href", "src"}, "feimage": {"href", "xlink:href"},
	"body": {"background"}, "table": {"background"}, "tr": {"background"}, "td": {"background"}, "th": {"background"},
	"thead": {"background"}, "tbody": {"background"}, "tfoot": {"background"}, "col": {"background"}, "colgroup": {"background"},
	"marquee": {"background"},
}

// styleAttributes hold CSS. All but the first are SVG's.
var styleAttributes = strings.Fields("style fill stroke filter mask clip-path marker-start marker-mid marker-end cursor")

func (p *page) element(el *element) {
	if el.Nested {
		defer p.hide()()
	}
	p.elementDirectives(el)
	for _, name := range fileAttributes[el.Name] {
		el.change(name, p.embedding(p.file))
	}
	for _, name := range styleAttributes {
		el.change(name, func(value string) string { return string(p.style([]byte(value), p.base)) })
	}
	for _, name := range slices.Sorted(maps.Keys(el.values)) {
		if found := scriptAddress().FindStringSubmatch(el.values[name]); found != nil {
			p.runsCode = true
			p.readFixedCode(found[1], "a link in "+p.nameOf(p.address))
		}
		if strings.HasPrefix(name, "on") {
			p.inlineHandler(el, name)
		} else if strings.HasPrefix(name, "data-") && (strings.HasSuffix(name, "iframe") || el.Name == "iframe" && strings.HasSuffix(name, "src")) {
			p.lazyFrame(el, name)
		}
	}
	p.data(p.base).readAttributes(el.Name, el.values)
	if p.selfSaving {
		el.change("contenteditable", func(string) string { return "false" })
	}
	switch el.Name {
	case "img", "source":
		el.change("srcset", func(set string) string { return replaceInSourceSet(set, p.embedding(p.file)) })
	case "style":
		p.replaceContent(el, p.style(el.content(), p.base))
	case "noscript":
		p.replaceContent(el, p.markup(el.content()))
	case "script":
		p.scriptElement(el)
	case "link":
		p.link(el)
	case "use":
		el.change("href", p.embedding(p.sprite))
		el.change("xlink:href", p.embedding(p.sprite))
	case "iframe":
		p.frame(el)
	case "embed", "frame":
		el.change("src", p.embedding(p.nestedDocument))
	case "object":
		el.change("data", p.embedding(p.nestedDocument))
	case "a", "area":
		el.change("href", func(address string) string { return p.hyperlink(el, address) })
		el.change("xlink:href", func(address string) string { return p.hyperlink(el, address) })
	case "form", "button", "input":
		p.data(p.base).link(cmp.Or(el.values["action"], el.values["formaction"]))
	case "set", "animate":
		p.animation(el)
	case "lineargradient", "radialgradient", "pattern", "filter", "textpath", "mpath":
		if target := resolve(p.base, cmp.Or(el.values["href"], el.values["xlink:href"])); p.isLocal(target) {
			p.leaveOut(p.nameOf(target), "an export can't give it to a <"+el.Name+">")
		}
	case "base":
		if p.isLocal(p.base) { // What it was for is inside now, and it would send links to # elsewhere.
			el.drop("href")
		}
	case "meta":
		if el.has("charset") || strings.EqualFold(el.values["http-equiv"], "content-type") {
			el.remove()
		}
		if found := refreshAddress().FindStringSubmatch(el.values["content"]); found != nil && strings.EqualFold(el.values["http-equiv"], "refresh") {
			if target := resolve(p.base, found[1]); p.isLocal(target) {
				p.leaveOut(p.nameOf(target), "the page redirects to it; export that one instead")
			}
		}
	}
}

// animation embeds the pictures that SVG's <set> and <animate> give an element.
func (p *page) animation(el *element) {
	if !strings.HasSuffix(el.values["attributename"], "href") {
		return
	}
	el.change("from", p.embedding(p.file))
	el.change("to", p.embedding(p.file))
	for address := range strings.SplitSeq(el.values["values"], ";") { // A data: address has that sign too.
		if target := resolve(p.base, address); p.isLocal(target) {
			p.leaveOut(p.nameOf(target), "an export can't put it in the values of an <animate>")
		}
	}
}

var scriptAddress = lazy.Regexp(`(?is)^\s*javascript:(.*)`)

var refreshAddress = lazy.Regexp(`(?i)^[\s\d.]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)`)

func (p *page) embedding(inline func(*url.URL) string) func(string) string {
	return func(address string) string { return p.embed(p.base, address, inline) }
}

func (p *page) replaceContent(el *element, content []byte) {
	if !bytes.Equal(content, el.content()) {
		p.rehash(el.content(), content)
		el.edits.Replace(el.To, el.ContentEnd, string(content))
	}
}

// sourceCandidate is one entry of a srcset: its address, which may hold commas but not end in one, and its descriptor.
var sourceCandidate = lazy.Regexp(`([^\s,]\S*[^\s,]|[^\s,])(?:,+|[^,]*)`)

func replaceInSourceSet(set string, replace func(string) string) string {
	var edits markup.Edits
	for _, at := range sourceCandidate().FindAllStringSubmatchIndex(set, -1) {
		// "data:," would lose its comma here.
		address := replace(set[at[2]:at[3]])
		if address == "data:," {
			address += "0"
		}
		edits.Replace(at[2], at[3], address)
	}
	return string(edits.Apply([]byte(set)))
}

func (p *page) link(el *element) {
	relations, target := strings.Fields(strings.ToLower(el.values["rel"])), resolve(p.base, el.values["href"])
	is := func(names ...string) bool {
		return slices.ContainsFunc(relations, func(relation string) bool { return slices.Contains(names, relation) })
	}
	switch {
	case is("stylesheet") || is("preload") && el.values["as"] == "style" && el.has("onload"):
		el.change("href", p.embedding(p.styleSheet))
	case is("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "mask-icon"):
		el.change("href", p.embedding(p.file))
	case is("manifest") && p.isLocal(target):
		p.leaveOut(p.nameOf(target), "a page on disk can't be installed as an app")
		el.remove()
		return
	case is("preload", "modulepreload", "prefetch") && (p.isLocal(target) || el.has("imagesrcset")):
		el.remove()
		return
	default:
		p.data(p.base).link(el.values["href"])
	}
	if p.isLocal(target) {
		el.drop("integrity")
	}
}

func typeOfScript(values map[string]string) string {
	return strings.ToLower(strings.TrimSpace(values["type"]))
}

var codeType = lazy.Regexp(`^(|module|(text|application)/(x-)?(java|ecma)script)$`)

func (p *page) scriptElement(el *element) {
	name := "src"
	if el.Nested && !el.has(name) { // SVG's
		name = map[bool]string{true: "href", false: "xlink:href"}[el.has("href")]
	}
	kind, target := typeOfScript(el.values), resolve(p.base, el.values[name])
	p.scripts++
	switch {
	case kind == "importmap":
		el.remove()
	case p.isLocal(target) && target.Path == "/_/clay.js": // It reads no file.
		p.table.needed, p.namesRuntime = true, true
		el.change(name, func(string) string { return "data:text/javascript,htmlclayExport.standInForClay()" })
		el.drop("integrity")
	case el.has(name):
		inline := p.otherScriptFile
		if codeType().MatchString(kind) {
			inline = p.scriptFile
		}
		if el.change(name, p.embedding(inline)); p.isLocal(target) {
			el.drop("integrity")
		} else {
			p.table.hasUnreadCode = true
		}
		p.runsCode = p.runsCode || codeType().MatchString(kind)
	case codeType().MatchString(kind):
		p.runsCode = true
		p.replaceContent(el, p.script(el.content(), p.base, "a script in "+p.nameOf(p.address)))
	default:
		p.data(p.base).readAs(kind, string(el.content()))
	}
}

// lazyFrame embeds the page that a script will put in a frame.
func (p *page) lazyFrame(el *element, name string) {
	if _, found := p.named(p.base, el.values[name]); found {
		el.change(name, p.embedding(p.nestedDocument))
		delete(el.values, name)
	}
}

func (p *page) inlineHandler(el *element, name string) {
	p.runsCode = true
	el.change(name, func(code string) string {
		return string(p.script([]byte(code), p.base, "an "+name+" attribute in "+p.nameOf(p.address)))
	})
	delete(el.values, name) // It has been read.
}

// frame puts a local page in srcdoc, where scripts around it can still reach it.
func (p *page) frame(el *element) {
	target := resolve(p.base, el.values["src"])
	switch {
	case el.has("srcdoc"):
		el.change("srcdoc", func(text string) string { return string(p.document([]byte(text), p.base, nil)) })
		el.drop("src")
	case p.isLocal(target) && isPage(target) && !p.open[target.Path] && p.room >= 0:
		raw, _ := p.take(target)
		p.open[target.Path] = true
		el.replaceAttribute("src", attribute("srcdoc", string(p.framed(raw, target))))
		delete(p.open, target.Path)
	default:
		el.change("src", p.embedding(p.nestedDocument))
	}
}

func isPage(target *url.URL) bool {
	return site.IsDocument(target.Path) || strings.HasSuffix(target.Path, "/")
}

func (e *exporter) framed(raw []byte, address *url.URL) []byte {
	if e.room -= len(raw); e.room < 0 {
		return nil
	}
	text, _ := markup.Decode(raw)
	return e.document(markup.Strip(text), address, nil)
}

var (
	isXML          = lazy.Regexp(`(?i)\.(xml|xht(ml)?)$`)
	namesFileInXML = lazy.Regexp(`\b(src|srcset|href|data)\s*=|url\(|@import|<script`)
)

// nestedDocument inlines a file that is shown as a document, and so may load others.
func (p *page) nestedDocument(target *url.URL) string {
	if raw, _ := p.read(target); isXML().MatchString(target.Path) && namesFileInXML().Match(raw) || bytes.Contains(raw, []byte("<?xml-stylesheet")) {
		name := p.nameOf(target)
		p.tell(Omission{Address: "files that " + name + " may load", Reason: "it is XML that the export can't follow", Kind: Unsure, By: name})
	}
	switch {
	case isPage(target):
		return p.rewritten(target, "text/html;charset=utf-8", func(raw []byte) []byte { return p.framed(raw, target) }) + fragmentOf(target)
	case extensionOf(target.Path) == ".svg":
		return p.rewritten(target, "image/svg+xml", func(raw []byte) []byte { return p.drawing(raw, target) }) + fragmentOf(target)
	}
	return p.file(target)
}

// drawing embeds what an SVG file names.
func (p *page) drawing(raw []byte, address *url.URL) []byte {
	defer p.hide()()
	base := p.base
	p.base = address
	defer func() { p.base = base }()
	return p.markup(raw)
}

// hyperlink keeps a link to the page itself working, and embeds a download.
func (p *page) hyperlink(el *element, address string) string {
	target := resolve(p.base, address)
	switch {
	case !p.isLocal(target):
		if strings.HasPrefix(address, "//") {
			return "https:" + address
		}
		return address
	case strings.TrimSuffix(target.Path, "index.html") == strings.TrimSuffix(p.address.Path, "index.html"):
		if target.RawQuery != "" {
			return "?" + target.RawQuery + fragmentOf(target)
		}
		return cmp.Or(fragmentOf(target), "#")
	case el.has("download") && !isPage(target):
		el.change("download", func(name string) string { return cmp.Or(name, target.Path[strings.LastIndex(target.Path, "/")+1:]) })
		return p.file(target)
	}
	p.tellOfLink(target)
	return address
}
