package export

import (
	"encoding/json"
	"html"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"

	"htmlclay/assets"
	"htmlclay/server/markup"
	"htmlclay/server/scan"
)

// page is one document of the export: the page itself, or a frame in it.
type page struct {
	*exporter
	// address is the document's own, and base what its addresses count from.
	address, base *url.URL
	selfSaving    bool
	imports       importMap
	table         table
	sprites       sprites
	// rehashed pairs the hashes of the inline scripts and styles that changed with their new ones.
	rehashed []string
	// A page on our runtime with scripts of its own may draw again what it has saved.
	namesRuntime bool
	scripts      int
	// runsCode is set if it has any code of its own.
	runsCode bool
	doubts   []doubt
	// supplied has the paths of the files that its scripts can get by their addresses.
	supplied map[string]bool
	// inlined has the keys of those that stand in its markup and styles, unless they are outOfSight.
	inlined    map[string]bool
	outOfSight bool
	// links has the paths of the files that it links to.
	links map[string]bool
}

// opening comes before the scripts of every export.
const opening = `<meta charset="utf-8"><!-- Exported by htmlclay -->`

// document returns a page with its files inside, as UTF-8.
func (e *exporter) document(text []byte, address *url.URL, loaded []string) []byte {
	runtime := markup.RuntimeOf(text)
	if runtime == markup.OurRuntime {
		text = markup.NumberFields(withoutEnteredWords(text))
	}
	p := &page{
		exporter: e, address: address, base: address, table: newTable(), selfSaving: runtime != markup.NoRuntime,
		supplied: map[string]bool{}, inlined: map[string]bool{}, links: map[string]bool{},
	}
	p.survey(text)
	p.table.pages = [][]byte{text}
	text = p.withSprites(p.markup(text))
	p.fillTable(loaded)
	p.settleLinks()
	p.tellOfDoubts()
	return markup.WithFirstScript(p.withPolicy(text), opening+p.helper())
}

// withoutEnteredWords drops what the runtime has set aside of a script's memory. The sender can't see it in the page.
func withoutEnteredWords(text []byte) []byte {
	var edits markup.Edits
	from := -1
	for t := range markup.Tags(text) {
		if t.Name != "template" {
			continue
		}
		if t.Kind == scan.EndTag && from >= 0 {
			edits.Replace(from, t.To, "")
		}
		from = -1
		values := t.Values(text)
		_, isEntered := values["clay-entered"]
		if _, isUnseen := values["clay-unseen"]; isEntered || isUnseen {
			from = t.From
		}
	}
	return edits.Apply(text)
}

// survey finds what the rest depends on.
func (p *page) survey(text []byte) {
	hasBase := false
	for t := range markup.Tags(text) {
		if t.Kind != scan.StartTag {
			continue
		}
		values := t.Values(text)
		p.sprites.noteID(values["id"])
		p.table.tags[values["id"]] = t.Name
		p.noteModulesInTag(t.Name, values)
		for name, value := range values {
			if strings.HasPrefix(name, "data-") || name == "value" || name == "href" || name == "id" {
				p.table.noteWord(value)
			}
		}
		switch {
		case t.Nested:
		case t.Name == "base" && !hasBase && resolve(p.address, values["href"]) != nil:
			p.base, hasBase = resolve(p.address, values["href"]), true
		case t.Name == "script" && typeOfScript(values) == "importmap":
			p.imports.add(text[t.To:t.ContentEnd], p.base)
		}
	}
}

// markup embeds what the tags in a stretch of HTML or SVG name.
func (p *page) markup(text []byte) []byte {
	var edits markup.Edits
	for t := range markup.Tags(text) {
		if t.Kind == scan.StartTag {
			p.element(&element{Tag: t, text: text, values: t.Values(text), edits: &edits})
		}
	}
	return edits.Apply(text)
}

// tellOfLink notes a link to a local file.
func (p *page) tellOfLink(target *url.URL) {
	p.links[target.Path] = true
	p.tell(Omission{Address: p.nameOf(target), Reason: "the page links to it", Kind: Link})
}

// settleLinks has the helper open those whose files it can get.
func (p *page) settleLinks() {
	for path := range p.links {
		if target := p.address.ResolveReference(&url.URL{Path: path}); p.supplied[path] && !isPage(target) {
			p.table.needed = true
		} else {
			p.deadLinks[p.nameOf(target)] = true
		}
	}
}

// helper is the script that answers the page's scripts from the table, if they need one.
func (p *page) helper() string {
	if len(p.table.files) == 0 && !p.table.needed && p.imports.isEmpty() && (!p.runsCode || len(p.inlined) == 0) {
		return ""
	}
	code, _ := fs.ReadFile(assets.Dist, "exported.js") // the build has made it
	settings, _ := json.Marshal(map[string]any{
		"files": p.table.files, "inlined": slices.Sorted(maps.Keys(p.inlined)), "importMap": p.browserImports(),
	})
	script := "<script>self.htmlclayExport=" + string(settings) + ";" + strings.TrimSpace(string(code)) + "</script>"
	if p.namesRuntime && p.scripts > 1 {
		showOnce, _ := fs.ReadFile(assets.Dist, "early-exported.js")
		script += "<script>" + string(showOnce) + "</script>"
	}
	return script
}

// element is a start tag that is being rewritten.
type element struct {
	markup.Tag
	text   []byte
	values map[string]string
	edits  *markup.Edits
}

func (el *element) has(name string) bool {
	_, found := el.values[name]
	return found
}

func (el *element) content() []byte { return el.text[el.To:el.ContentEnd] }

// replaceAttribute puts markup in the place of an attribute.
func (el *element) replaceAttribute(name, markup string) {
	for a := range el.Attributes(el.text) {
		if scan.EqualFold(el.text[a.From:a.NameEnd], name) {
			el.edits.Replace(a.From, a.To, markup)
			markup = ""
		}
	}
}

func (el *element) drop(name string) { el.replaceAttribute(name, "") }

// change passes an attribute's value, if it has one, through a function.
func (el *element) change(name string, how func(string) string) {
	if value, found := el.values[name]; found {
		if changed := how(value); changed != value {
			el.replaceAttribute(name, attribute(name, changed))
		}
	}
}

func attribute(name, value string) string { return name + `="` + html.EscapeString(value) + `"` }

// remove takes out the element, which is void or holds only text.
func (el *element) remove() {
	end := el.ContentEnd
	if el.Name == "script" && end < len(el.text) && (!el.Nested || !el.SelfClosing) {
		var closer scan.Token
		closer.Read(el.text, end)
		end = closer.To
	}
	el.edits.Replace(el.From, end, "")
}
