package tree

import (
	"strings"

	"htmlclay/server/scan"
)

type namespace uint8

const (
	htmlSpace namespace = iota
	svgSpace
	mathSpace
)

// traits are the groups into which the HTML standard's parser sorts elements.
type traits uint32

const (
	void traits = 1 << iota
	rawText
	escapableText
	special
	formatting
	closesParagraph
	heading
	endImplied
	boundsScope
	marksFormatting
	belongsInHead
	tablePart
	tableFrame // holds only other table parts
	leavesForeign
	dropsNewline
	skeleton
	inline
)

type name struct {
	text   string
	hash   uint64
	traits traits
}

const (
	headings    = "h1 h2 h3 h4 h5 h6 "
	formatters  = "a b big code em font i nobr s small strike strong tt u "
	tableParts  = "caption col colgroup tbody td tfoot th thead tr "
	headContent = "base basefont bgsound link meta noframes script style template title "
	blocks      = headings + "address article aside blockquote center dd details dir div dl dt " +
		"fieldset figcaption figure footer form header hgroup hr li listing main menu nav ol p " +
		"plaintext pre search section summary ul xmp "
)

var knownNames = indexNames(map[traits]string{
	void:          "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr",
	rawText:       "iframe noembed noframes noscript plaintext script style xmp",
	escapableText: "textarea title",
	special: blocks + tableParts + headContent + "applet area body br button embed frame frameset head html " +
		"iframe img input keygen marquee noembed noscript object param select source table textarea track wbr",
	formatting:      formatters,
	closesParagraph: blocks + "dialog",
	heading:         headings,
	endImplied:      "dd dt li optgroup option p rb rp rt rtc",
	boundsScope:     "applet caption html marquee object select table td template th",
	marksFormatting: "applet caption marquee object td template th",
	belongsInHead:   headContent,
	tablePart:       tableParts,
	tableFrame:      "table tbody tfoot thead tr",
	leavesForeign: headings + "b big blockquote body br center code dd div dl dt em embed head hr i img li " +
		"listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var",
	dropsNewline: "listing pre textarea",
	skeleton:     "body head html",
	inline:       formatters + "abbr bdi bdo br cite data del dfn ins kbd mark q samp span sub sup time var wbr",
})

func indexNames(groups map[traits]string) map[string]*name {
	names := map[string]*name{}
	for trait, list := range groups {
		for text := range strings.FieldsSeq(list) {
			if names[text] == nil {
				names[text] = newName(text)
			}
			names[text].traits |= trait
		}
	}
	return names
}

func newName(text string) *name { return &name{text: text, hash: hashBytes([]byte(text))} }

// nameCache spares a map lookup for each tag.
type nameCache [128]*name

func (c *nameCache) lookup(spelled []byte) *name {
	slot := &c[(int(spelled[0])*31+int(spelled[len(spelled)-1])*7+len(spelled))%len(c)]
	if *slot != nil && scan.EqualFold(spelled, (*slot).text) {
		return *slot
	}
	text := string(appendLower(nil, spelled))
	if *slot = knownNames[text]; *slot == nil {
		*slot = newName(text)
	}
	return *slot
}

func appendLower(out, text []byte) []byte {
	for _, c := range text {
		out = append(out, scan.ToLower(c))
	}
	return out
}
