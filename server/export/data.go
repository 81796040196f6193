package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/markup"
	"htmlclay/server/scan"
)

// data reads a text that a script may turn into markup: a string, a block in the page or a fetched file.
// What that markup would load goes in the table. What it links to or mentions is only named in the report.
type data struct {
	*page
	// bases are what its addresses may count from.
	bases []*url.URL
	// isDocument is set for Markdown that says what it is. Its images are surely meant, so a missing one is told.
	isDocument bool
	// depth counts the texts that it stands in.
	depth int
}

const deepestData = 8

func (p *page) data(bases ...*url.URL) data { return data{page: p, bases: bases} }

// readFile reads a file that a script fetches. Its addresses count from the page or, for some libraries, from itself.
func (p *page) readFile(target *url.URL, content []byte) {
	format := extensionOf(target.Path)
	if isPage(target) {
		format = "html"
	}
	if isDataFormat().MatchString(format) || format == ".svg" && bytes.Contains(content, []byte("<image")) {
		p.data(p.base, target).readAs(format, string(p.asUTF8(content)))
	}
}

var (
	isDataFormat     = lazy.Regexp(`json|html|^\.(md|markdown|mdown|mkd|txt|text|tm?pl|template|mustache|hbs|handlebars|ejs|vue)$`)
	isMarkdownFormat = lazy.Regexp(`markdown|\b(md|mdown|mkd)$`)
)

// readAs reads a text whose format is a file's extension or a script element's type.
func (d data) readAs(format, text string) {
	text = strings.TrimPrefix(text, "\ufeff")
	switch {
	case strings.Contains(format, "json"):
		d.readJSON(text)
	case isMarkdownFormat().MatchString(format):
		d.isDocument = true
		d.read(text)
	default:
		d.noteTemplate(d.read(text))
	}
}

func (d data) readJSON(source string) {
	decoder := json.NewDecoder(strings.NewReader(source))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if text, isText := token.(string); isText {
			d.table.noteWord(text)
			d.takeAsset(text)
			d.read(text)
		}
	}
}

// styleLine is a declaration on a line of its own, as in a slide's settings.
var styleLine = lazy.Regexp(`(?m)^[ \t]*[\w-]+:[ \t]*url\(.*`)

// read takes a text as Markdown, HTML and CSS. It returns the text without Markdown's code samples.
func (d data) read(text string) string {
	if d.depth++; d.depth > deepestData {
		return ""
	}
	isMarkdown := d.isDocument || strings.Contains(text, "![") || strings.Contains(text, "](") || strings.Contains(text, "`") && strings.Contains(text, "<")
	if isMarkdown {
		found := parseMarkdown(text, d.isDocument)
		for _, address := range found.images {
			d.load(address)
		}
		for _, address := range found.links {
			d.link(address)
		}
		text = found.rest
	}
	if d.isDocument {
		d.readStyle(strings.Join(styleLine().FindAllString(text, -1), "\n"))
	} else {
		d.readStyle(text)
	}
	if strings.Contains(text, "<") {
		d.readMarkup([]byte(text))
	}
	return text
}

func (d data) readStyle(text string) {
	if strings.Contains(text, "url(") || strings.Contains(text, "@import") || strings.Contains(text, "image-set(") {
		replaceInStyle([]byte(text), func(address string, _ bool) string { return d.load(address) })
	}
}

var (
	// attributesInComment is how Markdown gives an element attributes, as in <!-- .slide: data-background="a.png" -->.
	attributesInComment = lazy.Regexp(`<!--\s*\.\w+:?(\s[^>]*?)-->`)
	// answeredTags are those that the helper looks at in markup that a script writes.
	answeredTags = strings.Fields("img source video audio track link script image embed iframe input object")
)

func (d data) readMarkup(source []byte) {
	source = attributesInComment().ReplaceAll(source, []byte("<span$1>"))
	for t := range markup.Tags(source) {
		if t.Kind != scan.StartTag {
			continue
		}
		values := t.Values(source)
		d.templateDirectives(t.Name, values)
		d.readAttributes(t.Name, values)
		d.readStyle(values["style"])
		if t.Name == "a" || t.Name == "area" {
			d.link(values["href"])
			continue
		}
		d.noteModulesInTag(t.Name, values)
		for _, name := range []string{"src", "href", "xlink:href", "poster", "data", "background"} {
			if slices.Contains(answeredTags, t.Name) || !slices.Contains(loadingTags[t.Name], name) && !slices.Contains(fileAttributes[t.Name], name) {
				d.load(values[name])
			} else if file, found := d.named(d.bases[0], values[name]); found {
				d.leaveOut(d.nameOf(file.target), "an export can't give it to a <"+t.Name+"> that a script writes")
			}
		}
		replaceInSourceSet(values["srcset"], d.load)
		switch t.Name {
		case "style":
			d.readStyle(string(source[t.To:max(t.To, t.ContentEnd)]))
		case "script":
			d.readScript(values, string(source[t.To:max(t.To, t.ContentEnd)]))
		}
	}
}

func (d data) readScript(values map[string]string, content string) {
	switch kind, target := typeOfScript(values), resolve(d.base, values["src"]); {
	case !codeType().MatchString(kind):
		d.readAs(kind, content)
	case target != nil && !d.isLocal(target):
		d.table.hasUnreadCode = true
	default:
		d.readCode(content)
	}
}

// readCode reads a script in the markup.
func (d data) readCode(code string) {
	if strings.TrimSpace(code) != "" {
		d.readFixedCode(code, d.templateName())
	}
}

// load puts in the file that an element would load. It returns the address as it is.
func (d data) load(address string) string {
	if before, after, isPattern := strings.Cut(address, hole); isPattern {
		d.addPattern(&pattern{before: before, after: after, bases: d.bases})
		return address
	}
	found := false
	for _, base := range d.bases {
		found = d.guess(base, address) || found
	}
	if target := resolve(d.bases[len(d.bases)-1], address); !found && d.isLocal(target) && isAsset(address) {
		d.tellOfMissing(target)
	}
	return address
}

// tellOfMissing says why a picture is left out. That there is no such file is told only for a document.
func (d data) tellOfMissing(target *url.URL) {
	const mostAsked = 2000
	if d.table.missing++; d.table.missing > mostAsked { // The page doesn't get these either.
		return
	}
	if _, err := d.page.read(target); d.isDocument || !errors.Is(err, fs.ErrNotExist) {
		d.take(target)
	}
}

// link names the file that a link leads to, if there is one.
func (d data) link(address string) {
	for _, base := range d.bases {
		if file, found := d.named(base, address); found {
			d.tellOfLink(file.target)
		}
	}
}

// takeAsset takes a value for an address if it names a picture or the like. Data that names data only mentions it.
func (d data) takeAsset(value string) {
	for _, base := range d.bases {
		if file, waits := d.mention(base, value); waits && isScript(file.target.Path) {
			d.table.data = append(d.table.data, file)
		}
	}
}

// fetchingAttribute is one whose name says that a library loads its value, such as data-src or hx-get.
var fetchingAttribute = lazy.Regexp(`(^|-)(src|include|import|markdown|template|get|fetch|load)(-html|-url)?$`)

// readAttributes reads those that mean nothing to a browser, and so are there for a script.
func (d data) readAttributes(tag string, values map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := strings.TrimSpace(values[name])
		isForScripts := strings.Contains(name, "-") && !strings.HasPrefix(name, "aria-") ||
			strings.Contains(tag, "-") && !slices.Contains([]string{"id", "class", "title", "alt", "href", "label"}, name)
		switch {
		case strings.HasPrefix(name, "on") && !strings.Contains(name, "-"):
			d.readCode(value)
		case !isForScripts || !strings.Contains(value, ".") || directiveName().MatchString(name):
		case value[0] == '{' || value[0] == '[' && json.Valid([]byte(value)):
			d.readJSON(value)
		default:
			if fetchingAttribute().MatchString(name) && tag != "a" && tag != "iframe" {
				d.fetchLater(value)
			}
			d.takeAsset(value)
			if strings.Contains(name, "srcset") || strings.Contains(value, ",") {
				replaceInSourceSet(strings.ReplaceAll(value, ",", ", "), func(one string) string { d.takeAsset(one); return one })
			}
			d.read(value)
		}
	}
}

// fetchLater has a file put in if the page turns out to have a script that may read the attribute.
func (d data) fetchLater(address string) {
	if file, found := d.named(d.bases[0], address); found {
		d.table.forLibraries = append(d.table.forLibraries, file)
	}
}
