package export

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"htmlclay/server/markup"
	"htmlclay/server/scan"
)

// sprites are the SVG files that <use> draws from. Browsers refuse a data: address there, so they join the page.
type sprites struct {
	taken map[string]bool
	// ids has, for each file by its path, what its ids are called in the page. The empty id is its root.
	ids    map[string]map[string]string
	markup []byte
}

func (s *sprites) noteID(id string) {
	if s.taken == nil {
		s.taken, s.ids = map[string]bool{}, map[string]map[string]string{}
	}
	s.taken[id] = true
}

// freeID gives an id that the page doesn't have yet.
func (s *sprites) freeID(id string) string {
	for s.taken[id] {
		id += "_"
	}
	s.noteID(id)
	return id
}

// sprite returns the address within the page of a part of an SVG file.
func (p *page) sprite(target *url.URL) string {
	if target.Path == p.address.Path {
		return fragmentOf(target)
	}
	if p.sprites.ids[target.Path] == nil {
		p.addSprite(target)
	}
	return "#" + p.sprites.ids[target.Path][target.Fragment]
}

func (p *page) addSprite(target *url.URL) {
	ids := map[string]string{"": p.sprites.freeID("sprite")}
	p.sprites.ids[target.Path] = ids
	raw, _ := p.take(target)
	text, _ := markup.Decode(raw)
	var elements []*element
	var edits markup.Edits
	for t := range markup.Tags(text) {
		if t.Kind == scan.StartTag {
			el := &element{Tag: t, text: text, values: t.Values(text), edits: &edits}
			if id := el.values["id"]; id != "" && ids[id] == "" {
				ids[id] = p.sprites.freeID(id)
			}
			elements = append(elements, el)
		}
	}
	if len(elements) == 0 {
		return
	}
	renamed := func(address string) string {
		if id, isOwn := strings.CutPrefix(address, "#"); isOwn && ids[id] != "" {
			return "#" + ids[id]
		}
		return address
	}
	inStyle := func(style string) string {
		return string(replaceInStyle([]byte(style), func(address string, _ bool) string { return renamed(address) }))
	}
	edits.Replace(0, elements[0].From, "") // the XML declaration and the doctype
	for _, el := range elements {
		if el.Name == "script" { // It never ran in a <use>.
			el.remove()
			continue
		}
		el.change("id", func(id string) string { return ids[id] })
		el.change("href", renamed)
		el.change("xlink:href", renamed)
		for _, name := range styleAttributes {
			el.change(name, inStyle)
		}
		for name := range el.values {
			if strings.HasPrefix(name, "on") {
				el.drop(name)
			}
		}
	}
	drawing := p.drawing(edits.Apply(text), target)
	p.sprites.markup = slices.Concat(p.sprites.markup, []byte(`<g `+attribute("id", ids[""])+`>`), bytes.TrimSpace(drawing), []byte("</g>"))
}

func (p *page) withSprites(text []byte) []byte {
	if len(p.sprites.markup) == 0 {
		return text
	}
	at := markup.EndTagAt(text, "body", "html")
	if at < 0 {
		at = len(text)
	}
	// With display:none, their gradients and masks would not be drawn.
	const holder = `<svg aria-hidden="true" width="0" height="0" style="position:absolute;width:0;height:0"><defs>`
	return slices.Concat(text[:at], []byte(holder), p.sprites.markup, []byte("</defs></svg>"), text[at:])
}
