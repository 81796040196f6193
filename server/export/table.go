package export

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"htmlclay/server/lazy"
)

// table holds the files that scripts may ask for. Which those are can't be known for sure. It gets what their
// strings name, and what the page's tabs have loaded. No folder is ever listed, since a page can't do that either.
type table struct {
	// files has a data: address for each key, which is an address from the page's base.
	files map[string]string
	// needed is set if scripts need the helper even with no files.
	needed bool
	// fetches is set if a script loads data or code from an address that it computes, and hasUnreadCode if one may.
	fetches, hasUnreadCode bool

	waiting []wanted
	// data are the data files and scripts that strings name. They count only if the page fetches.
	data     []wanted
	workers  []*url.URL
	patterns []*pattern
	words    []string
	isWord   map[string]bool
	tries    int
	// missing counts the pictures that data names in vain.
	missing int

	// forLibraries are the files that a call or an attribute may have a library load.
	forLibraries []wanted
	// draws is set if a script writes markup. Then the blocks in pages count, of which it may pick some by selectors.
	draws     bool
	pages     [][]byte
	selectors map[string]bool
	// fixedCode has the texts that were read as code.
	fixedCode map[string]bool

	docsify *docsify
	modules modules
	// tags has the name of each element of the page by its id.
	tags map[string]string
}

type wanted struct {
	key    string
	target *url.URL
}

func newTable() table {
	return table{
		files: map[string]string{}, isWord: map[string]bool{}, modules: newModules(),
		tags: map[string]string{}, selectors: map[string]bool{}, fixedCode: map[string]bool{},
	}
}

func (p *page) keyOf(target *url.URL) string {
	if strings.HasPrefix(target.Path, "/_/") {
		return target.EscapedPath()
	}
	return (&url.URL{Path: relative(p.base, target.Path)}).String()
}

// want has a local file put in the table, and returns its key.
func (p *page) want(target *url.URL) string {
	p.table.add(wanted{p.keyOf(target), target})
	return p.keyOf(target)
}

func (t *table) add(file wanted) {
	if _, known := t.files[file.key]; !known {
		t.files[file.key] = ""
		t.waiting = append(t.waiting, file)
	}
}

var (
	fileName  = lazy.Regexp(`^[^<>{}|*"\x00-\x1f]*[^/.\s\x00-\x1f]\.[A-Za-z]\w{0,7}([?#]\S*)?$`)
	assetName = lazy.Regexp(`(?i)\.(css|m?js|wasm|a?png|jpe?g|gif|webp|avif|svg|ico|bmp|woff2?|[ot]tf|mp[34]|m4a|og[gav]|wav|flac|webm|vtt)([?#]\S*)?$`)
)

const (
	longestAddress = 300
	// mostTries bounds the files that are looked for on the strength of a pattern.
	mostTries = 5000
)

func isAsset(address string) bool {
	return len(address) <= longestAddress && assetName().MatchString(address)
}

func isScript(name string) bool { return extensionOf(name) == ".js" || extensionOf(name) == ".mjs" }

// named returns the local file that a string names, if the page can read it.
func (p *page) named(base *url.URL, text string) (file wanted, found bool) {
	if len(text) > longestAddress || !strings.Contains(text, ".") || !fileName().MatchString(text) {
		return file, false
	}
	if file.target = resolve(base, text); !p.isLocal(file.target) || file.target.Path == p.address.Path {
		return file, false
	}
	if !p.has(file.target) {
		return file, false
	}
	if file.key = p.keyOf(file.target); text[0] == '/' { // From disk, this counts from the disk's root.
		file.key = file.target.EscapedPath()
	}
	return file, true
}

// guess takes a string for an address if it names a file other than a page. It reports whether it names any.
func (p *page) guess(base *url.URL, text string) bool {
	file, found := p.named(base, text)
	if found && isPage(file.target) {
		p.tellOfMention(p.nameOf(file.target))
	} else if found {
		p.table.add(file)
	}
	return found
}

// guessInText looks at a string of a script, which may also be Markdown, markup or CSS.
func (p *page) guessInText(base *url.URL, text string) {
	p.table.noteWord(text)
	if file, waits := p.mention(base, text); waits {
		p.table.data = append(p.table.data, file)
	}
	p.data(base).read(text)
}

// mention takes a text for an address if it names a picture or the like. Data and code are more often private,
// and more often only listed, so they wait for a script that fetches.
func (p *page) mention(base *url.URL, text string) (file wanted, waits bool) {
	file, found := p.named(base, text)
	switch {
	case !found:
	case isAsset(text) && !isScript(file.target.Path):
		p.table.add(file)
	default:
		p.tellOfMention(p.nameOf(file.target))
		return file, !isPage(file.target)
	}
	return file, false
}

// hole stands for what a script computes, in a string.
const hole = "…"

// pattern is an address that a script computes, such as `images/${name}.jpg`. The page's words are tried in it.
type pattern struct {
	before, after string
	bases         []*url.URL
	// script is the one that has it, unless it stands in markup.
	script string
	// loads is set if the address goes straight to fetch or import.
	loads bool
	// tried counts the words that it has had, and fits says that one of them named a file.
	tried int
	fits  bool
}

func (t *table) noteWord(word string) {
	if word != "" && len(word) < 100 && !t.isWord[word] && !strings.ContainsAny(word, "<>{}():;,=\n"+hole) {
		t.isWord[word], t.words = true, append(t.words, word)
	}
}

// partsOf returns the fixed text around the holes of a template or a sum.
func partsOf(expression js.IExpr) []string {
	if token := stringIn(expression); token != nil {
		return []string{unquoted(token)}
	}
	switch n := expression.(type) {
	case *js.TemplateExpr:
		var parts []string
		for _, part := range n.List {
			parts = append(parts, unquoted(part.Value[:len(part.Value)-len("{")]))
		}
		return append(parts, unquoted(n.Tail))
	case *js.BinaryExpr:
		// A longer sum is no address, and looking into each would take its length squared.
		if inner, isSum := n.X.(*js.BinaryExpr); n.Op == js.AddToken && (!isSum || !isBinary(inner.X)) {
			left, right := partsOf(n.X), partsOf(n.Y)
			return slices.Concat(left[:len(left)-1], []string{left[len(left)-1] + right[0]}, right[1:])
		}
	}
	return []string{"", ""}
}

func isBinary(expression js.IExpr) bool {
	_, is := expression.(*js.BinaryExpr)
	return is
}

func (s *script) notePattern(expression js.IExpr) {
	if parts := partsOf(expression); len(parts) > 1 {
		if s.isModule && parts[0] == "" && isScript(parts[len(parts)-1]) {
			return // A loader's plugin adds .js to the names of modules, and not to any word.
		}
		s.addPattern(&pattern{before: parts[0], after: strings.Join(parts[1:], hole), bases: s.bases, script: s.name})
	}
}

func hasFolder(address string) bool {
	return strings.Contains(strings.TrimLeft(address, "./"), "/") && !strings.HasPrefix(address, "//")
}

var patternShape = lazy.Regexp(`^[\w./@~-]*…[\w./@~…-]*$`)

// addPattern reports whether it has the shape of an address.
func (p *page) addPattern(added *pattern) bool {
	whole := added.before + hole + added.after
	isAddress := hasFolder(added.before) || added.loads && fileName().MatchString(whole) || isAsset(whole) && !strings.Contains(added.after, hole)
	isKnown := slices.ContainsFunc(p.table.patterns, func(known *pattern) bool {
		return known.before == added.before && known.after == added.after && (known.loads || !added.loads)
	})
	if !isAddress || !patternShape().MatchString(whole) {
		return false
	}
	if !isKnown {
		p.table.patterns = append(p.table.patterns, added)
	}
	return true
}

// isForPages reports whether the fixed text says where pages are. Without that, any page that a menu names would fit.
func (p *pattern) isForPages() bool {
	return hasFolder(p.before) || isPage(&url.URL{Path: hole + p.after})
}

// try puts the words that are new to a pattern in its hole.
func (p *page) try(pattern *pattern) {
	for ; pattern.tried < len(p.table.words) && p.table.tries < mostTries; pattern.tried++ {
		address := pattern.before + p.table.words[pattern.tried] + pattern.after
		if strings.Contains(pattern.after, hole) || !isAsset(address) && (!pattern.loads || !fileName().MatchString(address)) {
			continue
		}
		for _, base := range pattern.bases {
			p.table.tries++
			if file, found := p.named(base, address); found && (!isPage(file.target) || pattern.isForPages()) {
				pattern.fits = true
				p.table.add(file)
			}
		}
	}
}

// fillTable inlines the files that scripts want, and those that these want in turn.
func (p *page) fillTable(loaded []string) {
	t := &p.table
	p.drain()
	for _, path := range loaded {
		if target := p.address.ResolveReference(&url.URL{Path: path}); !p.included[p.nameOf(target)] && !p.isToldAs(Absent, p.nameOf(target)) && (!isPage(target) || !p.isToldAs(Link, p.nameOf(target))) {
			p.want(target)
		}
	}
	for more := true; more; more = len(t.waiting) > 0 {
		p.drain()
		p.findModules()
		p.findDocsifyPages()
		if t.hasUnreadCode || t.fetches {
			for _, file := range t.forLibraries {
				t.add(file)
			}
		}
		for (t.draws || t.hasUnreadCode) && len(t.pages) > 0 && len(t.waiting) == 0 { // What waits may hold selectors.
			text := t.pages[0]
			t.pages = t.pages[1:]
			p.readBlocks(text)
		}
		for _, pattern := range t.patterns {
			p.try(pattern)
		}
		for _, file := range t.data {
			if t.fetches {
				t.add(file)
			}
		}
	}
	for _, pattern := range t.patterns {
		whole := pattern.before + hole + pattern.after
		if pattern.before != "" && isAsset(whole) && !pattern.fits {
			p.tellOfPattern(whole, cmp.Or(pattern.script, p.templateName()))
		}
	}
	for _, worker := range t.workers {
		if code, _ := p.read(worker); loadsInWorker().Match(code) {
			p.tellOfUnanswered(p.nameOf(worker), workerLimit)
		}
	}
}

const workerLimit = "a worker gets only the files that importScripts names"

var loadsInWorker = lazy.Regexp(`\bimport\b|\bfetch\(|XMLHttpRequest|importScripts\(\s*\w`)

func (p *page) drain() {
	for t := &p.table; len(t.waiting) > 0; {
		file := t.waiting[0]
		t.waiting = t.waiting[1:]
		target := *file.target
		target.Fragment = ""
		content, found := p.take(&target)
		if found {
			p.supplied[target.Path] = true
		}
		switch extension := extensionOf(target.Path); {
		case isScript(target.Path):
			t.files[file.key] = p.scriptFile(&target)
		case !found:
			delete(t.files, file.key)
		case extension == ".css":
			t.files[file.key] = p.styleSheet(&target)
		default:
			if p.readFile(&target, content); isPage(&target) {
				t.pages = append(t.pages, content)
			}
			t.files[file.key] = p.dataAddress(typeOf(target.Path, content), content)
		}
	}
}
