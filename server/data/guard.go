package data

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/lazy"
)

// A write changes content only. It never adds code, and never changes how the page loads or saves.

var (
	codeHolders = strings.Fields(`script style template iframe frame object embed noscript noembed noframes xmp plaintext
		meta link base animate set animatemotion animatetransform`)
	markers = strings.Fields(`savetoken htmlclaytoken htmlclayid documentid documentetag autosave viewonly editmode savestatus pageowner
		clay editable contenteditable persist trigger-save freeze no-save no-snapshot no-watch no-dirty no-trigger-autosave
		no-reload no-data no-undo editor-ui save-remove save-ignore save-freeze snapshot-remove mutations-ignore
		cms-template data-rules-name data-rules-version`)
	addressAttributes = strings.Fields("href xlink:href src srcset action formaction poster data cite background ping manifest longdesc")

	computed    = lazy.Regexp(`^(tagName|node(Name|Type|Value)|localName|classList|dataset|child(ElementCount|Nodes)|(base|document)URI|contentType|characterSet|currentSrc|(offset|client|scroll)(Width|Height|Top|Left))$`)
	codeAddress = lazy.Regexp(`(?i)^(javascript|vbscript|data):`)
	// plainValue is a CSS value that ends where it seems to, and loadingValue one that names a file.
	plainValue   = lazy.Regexp(`^([^;{}()\[\]"'\\!]|[()]|"[^"\\\n]*"|'[^'\\\n]*')*$`)
	loadingValue = lazy.Regexp(`(?i)(url|src|image|image-set|expression)\s*\(|/\*`)
	propertyName = lazy.Regexp(`^--[\pL\pN_-]+$`)
)

// refusal says why a property may not be given a value, or is empty.
func refusal(n *html.Node, property string, value *string) string {
	name := attributeOf(property)
	switch {
	case name == "innerhtml" || name == "outerhtml":
		return "@" + property + " is markup, and only text can be written"
	case n.Type != html.ElementNode:
		return "the whole page can only be read; name an element"
	case computed().MatchString(property):
		return "it can only be read"
	case strings.HasPrefix(name, "on") || name == "srcdoc" || name == "style" || name == "is":
		return "the attribute " + name + " holds code"
	case slices.Contains(markers, name) || strings.HasPrefix(name, "editmode:") || strings.HasPrefix(name, "viewmode:"):
		return "the attribute " + name + " says how the page is saved"
	case value != nil && slices.Contains(addressAttributes, name) && namesCode(name, *value):
		return "a javascript:, vbscript: or data: address can run code"
	case value != nil && strings.HasPrefix(name, "--") && (!propertyName().MatchString(property) || !isPlainStyleValue(*value)):
		return "a custom property takes one plain value, with no ;, braces or url()"
	}
	return refusedPlace(n, holdsText(n, property))
}

func namesCode(attribute, value string) bool {
	addresses := []string{value}
	if attribute == "srcset" {
		addresses = strings.Split(value, ",")
	}
	return slices.ContainsFunc(addresses, func(address string) bool {
		// A browser skips these.
		return codeAddress().MatchString(strings.Join(strings.FieldsFunc(address, func(r rune) bool { return r <= ' ' }), ""))
	})
}

func isPlainStyleValue(value string) bool {
	tokens := tokensOf(value + ";")
	isClosed := tokens[len(tokens)-1].depth == 0 && !slices.ContainsFunc(tokens, func(t token) bool { return t.depth < 0 })
	return isClosed && plainValue().MatchString(value) && !loadingValue().MatchString(value)
}

// refusedPlace says why nothing may be written in an element. Of the head, only the text of the title may.
func refusedPlace(n *html.Node, isText bool) string {
	for around := n; around != nil; around = around.Parent {
		if slices.Contains(codeHolders, around.Data) || around.Data == "head" && (!isText || n.Data != "title") {
			return "it is in <" + around.Data + ">, which is not content"
		}
	}
	return ""
}
