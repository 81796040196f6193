package export

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// docsify is a site that this library draws from Markdown files. Its settings imply the first ones, and it loads
// those that they link to in place.
type docsify struct {
	root string
	// parts are drawn around each page. Every folder may have its own.
	parts []string
	// waiting are the addresses that are still to be looked for, and seen has the paths of those that were.
	waiting []string
	seen    map[string]bool
}

// docsifyParts has the file that a setting means when it is true.
var docsifyParts = map[string]string{"loadSidebar": "_sidebar.md", "loadNavbar": "_navbar.md", "coverpage": "_coverpage.md", "notFoundPage": "_404.md"}

// noteDocsify reads window.$docsify = {…}.
func (s *script) noteDocsify(assignment *js.BinaryExpr) {
	if _, isSpelled := assignment.Y.(*js.ObjectExpr); !isSpelled || assignment.Op != js.EqToken || nameOfCallee(assignment.X) != "$docsify" {
		return
	}
	d, home := &docsify{root: ".", seen: map[string]bool{}}, ""
	for key, value := range propertiesOf(assignment.Y) {
		switch text := textIn(value); {
		case key == "basePath":
			d.root = cmp.Or(text, ".")
		case key == "homepage":
			home = text
		case docsifyParts[key] != "" && nameOfCallee(value) != "false":
			d.parts = append(d.parts, cmp.Or(text, docsifyParts[key]))
		}
	}
	if !notLocal().MatchString(d.root) {
		d.waiting, s.table.docsify = []string{cmp.Or(home, "README.md")}, d
	}
}

// findDocsifyPages puts in the table the Markdown that a reader can get to.
func (p *page) findDocsifyPages() {
	for d := p.table.docsify; d != nil && len(d.waiting) > 0; {
		address := d.waiting[0]
		d.waiting = d.waiting[1:]
		file, found := p.named(p.base, path.Join(d.root, address))
		if !found || d.seen[file.target.Path] {
			continue
		}
		d.seen[file.target.Path] = true
		p.table.add(file)
		for _, part := range d.parts {
			d.waiting = append(d.waiting, part, path.Join(path.Dir(address), part))
		}
		content, _ := p.read(file.target) // the report says why if it fails
		for _, link := range parseMarkdown(string(content), true).links {
			if target, err := url.Parse(link); err == nil && target.Path != "" && !notLocal().MatchString(link) {
				d.follow(address, target.EscapedPath())
			}
		}
	}
}

// follow takes a link in the file at from. It counts from the site's root or, with some settings, from that file.
func (d *docsify) follow(from, link string) {
	if strings.HasSuffix(link, "/") {
		link += "README.md"
	} else if path.Ext(link) == "" {
		link += ".md"
	}
	if extensionOf(link) != ".md" {
		return
	}
	d.waiting = append(d.waiting, path.Join("/", link))
	if strings.HasPrefix(link, ".") {
		d.waiting = append(d.waiting, path.Join(path.Dir(from), link))
	}
}
