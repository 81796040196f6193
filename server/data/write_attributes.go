package data

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/lazy"
	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
)

// tagChange gathers the new attributes of one start tag. A nil value removes one.
type tagChange struct {
	names  []string
	values map[string]*string
	path   string
}

const impliedTag = "the file has no <%s> tag there; the browser implies it"

var attributeName = lazy.Regexp(`^[\pL_:][\pL\pN_:.-]*$`)

func (w *writer) setAttribute(n *html.Node, property string, value *string, path string) {
	if !attributeName().MatchString(property) {
		w.reject(path, "%q is no attribute's name", property)
		return
	}
	if w.tags[n] == nil {
		w.tags[n] = &tagChange{values: map[string]*string{}, path: path}
	}
	change, name := w.tags[n], attributeOf(property)
	if _, isKnown := change.values[name]; !isKnown {
		change.names = append(change.names, name)
	}
	change.values[name] = value
}

var valueEscapers = map[byte]*strings.Replacer{
	'"':  strings.NewReplacer("&", "&amp;", `"`, "&quot;", "\r", "&#13;"),
	'\'': strings.NewReplacer("&", "&amp;", "'", "&#39;", "\r", "&#13;"),
}

func (w *writer) editTag(n *html.Node, change *tagChange) {
	source := w.source(n)
	start, end, written := source.TagSpan()
	if !written {
		w.reject(change.path, impliedTag, n.Data)
		return
	}
	w.doubtful = w.doubtful || source.Irregular()
	tag := w.text[start:end]
	attributes, addAt := source.Attributes()
	if len(attributes) > 0 && attributes[len(attributes)-1].To > len(tag) { // <html> or <body> is written twice
		w.reject(change.path, "the file has two <%s> tags; make them one", n.Data)
		return
	}
	replace := func(from, to int, text string) {
		w.edits = append(w.edits, edit{start + from, start + to, w.withLineEnds(text), change.path})
	}
	var added strings.Builder
	for _, name := range change.names {
		value := change.values[name]
		spelled := func(quote byte) string { return string(quote) + valueEscapers[quote].Replace(*value) + string(quote) }
		switch i := slices.IndexFunc(attributes, func(a tree.Attribute) bool { return a.Name == name }); {
		case value == nil:
			for _, a := range attributes {
				if a.Name == name && scan.EndsName(tag[a.To]) {
					replace(len(tree.TrimSpaceRight(tag[:a.From])), a.To, "")
				} else if a.Name == name {
					replace(a.From, a.To, "")
				}
			}
		case i < 0 && *value == "":
			added.WriteString(" " + name)
		case i < 0:
			added.WriteString(" " + name + "=" + spelled('"'))
		case attributes[i].To == attributes[i].NameEnd:
			replace(attributes[i].To, attributes[i].To, "="+spelled('"'))
		case attributes[i].To > attributes[i].ValueTo:
			replace(attributes[i].ValueFrom-1, attributes[i].To, spelled(tag[attributes[i].ValueTo]))
		default:
			replace(attributes[i].ValueFrom, attributes[i].To, spelled('"'))
		}
	}
	if added.Len() > 0 {
		if last := len(attributes) - 1; last >= 0 && attributes[last].ValueFrom == addAt && attributes[last].NameEnd < addAt {
			addAt = attributes[0].From - 1 // after "a=" they would be its value
		}
		replace(addAt, addAt, added.String())
	}
}

// choose selects the option of a <select> that has this value, or none.
func (w *writer) choose(n *html.Node, wanted *string, path string) {
	found := wanted == nil
	for _, option := range optionsOf(n) {
		if value, _ := valueOf(option); !found && value == *wanted {
			found = true
			if !has(option, "selected") {
				w.setAttribute(option, "selected", new(""), path)
			}
		} else if has(option, "selected") {
			w.setAttribute(option, "selected", nil, path)
		}
	}
	if !found {
		w.reject(path, "the <select> has no option %q", *wanted)
	}
}

func (w *writer) writeCustomProperty(n *html.Node, name string, wanted *string, path string) {
	style, _ := attribute(n, "style")
	if change := w.tags[n]; change != nil {
		if earlier, isChanged := change.values["style"]; isChanged {
			if style = ""; earlier != nil {
				style = *earlier
			}
		}
	}
	switch d := declarationOf(style, name); {
	case wanted == nil:
		for ; d.to > 0; d = declarationOf(style, name) {
			style = strings.TrimSpace(style[:d.from] + strings.TrimLeft(style[d.to:], " "))
		}
	case d.to > 0:
		style = style[:d.valueFrom] + *wanted + style[d.valueTo:]
	case strings.TrimSpace(style) == "":
		style = name + ": " + *wanted
	default:
		style = strings.TrimRight(style, "; \t\n") + "; " + name + ": " + *wanted
	}
	if style == "" {
		w.setAttribute(n, "style", nil, path)
	} else {
		w.setAttribute(n, "style", &style, path)
	}
}
