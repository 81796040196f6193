package markup

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/scan"
)

const fieldNumber = layerPrefix + "field"

// placing matches the directives by which a library shows a part only at times, once for each item, or for the one that is picked.
var placing = lazy.Regexp(`(?i)^((data-)?(v|x|ng|rv)-|:)(if|else|switch|for|repeat|each|model|key)\b|^data-bind$`)

// NumberFields gives a number to each editor and saved control of a page that has a library's template. The library
// drops its directives as it draws, so nothing else says which of two fields that look alike is shown.
func NumberFields(text []byte) []byte {
	if !mayHaveTemplate(text) {
		return text
	}
	var edits []edit
	hasTemplate := bytes.Contains(text, []byte("{{#")) || bytes.Contains(text, []byte("/ko -->"))
	for t := range tokens(text) {
		if t.Kind != scan.StartTag {
			continue
		}
		isField := false
		for a := range attributes(text, t) {
			name := text[a.From:a.NameEnd]
			isField = isField || scan.EqualFold(name, "persist") || scan.EqualFold(name, "editable") || scan.EqualFold(name, "contenteditable")
			hasTemplate = hasTemplate || bytes.ContainsAny(name, "-:") && placing().Match(name)
		}
		if isField {
			edits = append(edits, edit{t.NameTo, t.NameTo, fmt.Sprintf(` %s="%d"`, fieldNumber, len(edits)+1)})
		}
	}
	if !hasTemplate {
		return text
	}
	return bytes.Join(apply(text, edits), nil)
}

// mayHaveTemplate spares most pages a walk through their tags.
func mayHaveTemplate(text []byte) bool {
	return slices.ContainsFunc(strings.Fields("-if -else -switch -for -repeat -each -bind -model :key :if :for {{# /ko"), func(sign string) bool {
		return bytes.Contains(text, []byte(sign)) || bytes.Contains(text, []byte(strings.ToUpper(sign)))
	})
}

// HasVue reports whether the page seems to use Vue 3 or petite-vue.
func HasVue(text []byte) bool {
	return slices.ContainsFunc(strings.Fields("createApp petite-vue v-scope"), func(sign string) bool {
		return bytes.Contains(text, []byte(sign))
	})
}

func removeFieldNumbers(text []byte) (edits []edit) {
	if !bytes.Contains(text, []byte(fieldNumber)) {
		return nil
	}
	for t := range tokens(text) {
		if t.Kind == scan.StartTag {
			edits = append(edits, removeAttributes(text, t, fieldNumber)...)
		}
	}
	return edits
}
