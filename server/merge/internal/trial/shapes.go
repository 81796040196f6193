package trial

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/merge/internal/reference"
)

// Shapes are the made-up pages that the merge was tuned on.
var Shapes = map[string]Shape{
	"invoices": repeated(`<table><thead><tr><th>Customer</th><th>State</th></tr></thead><tbody data-items=1>`,
		`<tr><td>{name}</td><td>Invoice sent</td></tr>`, `</tbody></table>`),
	"figures": repeated(`<table><tbody data-items=1>`,
		`<tr><td class=rank>{rank}</td><td>{name}</td><td class=figure>{figure}</td><td class=figure>{figure}</td><td>{state}</td></tr>`, `</tbody></table>`),
	"errands": repeated(`<ul data-items=1>`, `<li>Send a card to {name}</li>`, `</ul>`),
	"tasks":   repeated(`<ol data-items=1>`, `<li><b>{name}</b>: {sentence} <em>{state}</em></li>`, `</ol>`),
	"cards": repeated(`<div class=board data-items=1>`,
		`<div class=item><h3>{name}</h3><p>Waiting for a reply from the office</p><span class=state>{state}</span> <button>Delete</button></div>`, `</div>`),
	"days": repeated(`<main data-items=1>`,
		"<section>\n<h2>{name}</h2>\n<p>Breakfast at eight, then a walk to the station and back again.</p>\n<p>Nothing planned yet</p>\n</section>", `</main>`),
	"essay":      repeated(`<main data-items=1>`, "<section>\n<h2>{name} {word}</h2>\n<p>{sentence} {sentence}</p>\n<p>{sentence}</p>\n</section>", `</main>`),
	"paragraphs": repeated(`<article data-items=1>`, `<p>{sentence} {sentence}</p>`, `</article>`),
	"headings":   repeated(`<main data-items=2>`, "<h2>{name}</h2>\n<p>Nothing has been planned for this one yet</p>", `</main>`),
	"rota":       repeated(`<table><tbody data-items=1>`, `<tr><td>{who}</td><td>{when}</td><td>Front desk</td></tr>`, `</tbody></table>`),
	"twins":      repeated(`<ul data-items=1>`, `<li>Water the plants, {state}</li>`, `</ul>`),
	"glossary":   repeated(`<dl data-items=2>`, "<dt>{name}</dt>\n<dd>See the handbook for the {word}</dd>", `</dl>`),
	"board": repeated(`<section><h2>Doing</h2><ul><li>Ask the bank about it</li></ul></section><section><h2>Later</h2><ul data-items=1>`,
		`<li><strong>Ask {name}</strong> about the {word}</li>`, `</ul></section><section><h2>Done</h2><ul></ul></section>`),
	"gallery": repeated(`<div class=gallery data-items=1>`,
		`<div class=photo><img src="img/{name}.jpg" alt=""><p>The {word} at dusk, by {who}</p></div>`, `</div>`),
	"form": repeated(`<form><div data-items=1>`,
		`<div class=field><label>Seats for {name}</label> <input name=seats value={figure}> <small>At most sixty</small></div>`, `</div></form>`),
	"questions": repeated(`<div data-items=1>`,
		"<article><h3>How does {name} work?</h3>\n<blockquote><p>{sentence}</p></blockquote>\n<p>Was this helpful?</p></article>", `</div>`),
	"outline": repeated(`<ol data-items=1>`, `<li>Chapter on {name}<ul><li>First draft</li><li>Review by {who}</li></ul></li>`, `</ol>`),
	"orders": repeated(`<table><caption>Orders</caption><thead><tr><th>No.</th><th>For</th><th>Due</th><th>Sum</th></tr></thead><tbody data-items=1>`,
		`<tr><td><a href="/orders/{code}">{code}</a></td><td>{who}</td><td>March {figure}</td><td class=figure>{figure}</td></tr>`, `</tbody></table>`),
	"releases": repeated(`<main data-items=3>`, "<h3>Release {name}</h3>\n<p>Fixes and small changes</p>\n<p>{sentence}</p>", `</main>`),
	"chinese":  repeated(`<ul data-items=1>`, `<li>请在周五之前给{hanzi}打电话，确认会议时间。</li>`, `</ul>`),
	"russian":  repeated(`<div data-items=1>`, `<p>Позвонить в <i>{name}</i> и спросить про счёт за прошлый месяц</p>`, `</div>`),
}

// OtherShapes were written after the tuning, to measure by.
var OtherShapes = map[string]Shape{
	"recipes": repeated(`<main data-items=1>`,
		`<article><header><h2>{name} soup</h2></header><ol><li>Chop the {word}</li><li>Boil for {figure} minutes</li></ol></article>`, `</main>`),
	"chat":  repeated(`<div class=log data-items=1>`, `<div class=message><b>{who}</b> <time>9:{figure}</time><p>{sentence}</p></div>`, `</div>`),
	"links": repeated(`<nav><ul data-items=1>`, `<li><a href="/{code}">{name}</a>, last read in March</li>`, `</ul></nav>`),
	"stock": repeated(`<table><thead><tr><th>Part</th><th>Shelf</th><th>Left</th><th>Note</th></tr></thead><tbody data-items=1>`,
		`<tr><th>{name}</th><td>{when}</td><td class=figure>{figure}</td><td>{sentence}</td></tr>`, `</tbody></table>`),
	"addresses": repeated(`<section data-items=1>`, `<p>{name} Ltd<br>{figure} Station Road<br>Ask for {who}</p>`, `</section>`),
	"checklist": repeated(`<ul data-items=1>`, `<li><input type=checkbox> <span>Return the {word} to {name}</span></li>`, `</ul>`),
	"minutes":   repeated(`<main data-items=2>`, "<h3>Point on {name}</h3>\n<blockquote><p>{sentence}</p><p>Agreed by all</p></blockquote>", `</main>`),
	"greek":     repeated(`<div data-items=1>`, `<div>Στείλε το δέμα στον <em>{name}</em> πριν από την Παρασκευή</div>`, `</div>`),
}

var (
	names = strings.Fields(`Acme Borg Cyan Dune Echo Fjord Gale Hive Iris Jade Kite Lynx Moss Nova Opal Pike Quay Reef Sage Tusk
		Umber Vale Wren Yarrow Zinc Alder Birch Cedar Delta Ember`)
	states      = strings.Fields("open done late")
	smallWords  = strings.Fields("the a of to and in is it for with that on as we")
	commonWords = strings.Fields(`garden window letter morning river market paper kitchen bridge winter summer engine ticket doctor
		station island forest bottle candle ladder pocket valley meadow harbour carpet mirror pencil basket button cellar
		carries follows opens paints repairs gathers measures borrows finishes watches quiet narrow bright heavy early gentle
		broken yellow distant careful slowly often never again nearly together budget meeting report answer question reason`)
	placeholder = regexp.MustCompile(`\{\w+\}`)
)

// repeated is a page of one unit again and again, with its placeholders filled in.
func repeated(opening, unit, closing string) Shape {
	return func(random *rand.Rand) string {
		count := 3 + random.IntN(8)
		if random.IntN(8) == 0 {
			count = 16 + random.IntN(len(names)-16)
		}
		order := random.Perm(count)
		offset := random.IntN(len(names))
		lines := []string{"<!doctype html>\n<title>Trial</title>\n<h1>Notes</h1>\n<p>Kept by the two of us.</p>", opening}
		for i := range count {
			lines = append(lines, placeholder.ReplaceAllStringFunc(unit, func(name string) string {
				return fill(random, name, i, order[i]+offset)
			}))
		}
		return strings.Join(append(lines, closing, "<footer>The end</footer>\n"), "\n")
	}
}

// fill returns the words for a placeholder in an item, whose serial no other item has.
func fill(random *rand.Rand, placeholder string, index, serial int) string {
	const people = 3
	switch placeholder {
	case "{name}":
		return names[serial%len(names)]
	case "{code}":
		return fmt.Sprint(40000 + 37*serial)
	case "{hanzi}":
		surnames := []rune("赵钱孙李吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施张孔曹严华金魏陶")
		return string(surnames[serial%len(surnames)]) + "先生"
	case "{rank}":
		return fmt.Sprint(index + 1)
	case "{figure}":
		return fmt.Sprint(random.IntN(60))
	case "{state}":
		return pick(random, states)
	case "{word}":
		return pick(random, commonWords)
	case "{who}":
		return names[serial%people]
	case "{when}":
		return names[people+serial/people]
	}
	var words []string
	for range 5 + random.IntN(9) {
		words = append(words, pick(random, pick(random, [][]string{smallWords, commonWords})))
	}
	return strings.ToUpper(words[0][:1]) + strings.Join(words, " ")[1:] + "."
}

// Real returns the shape of a real page, or nil if it has no like items. Each
// seed takes one element with three or more children, all of one name and with words.
func Real(source string) Shape {
	// One trip through a parser can change a page with faulty markup.
	source = reference.Serialize(parse(reference.Serialize(parse(source))))
	if len(find(parse(source), holdsItems)) == 0 || strings.ContainsAny(source, startMark+endMark) {
		return nil
	}
	return func(random *rand.Rand) string {
		root := parse(source)
		setAttribute(pick(random, find(root, holdsItems)), itemsAttribute, "1")
		return reference.Serialize(root)
	}
}

func holdsItems(n *html.Node) bool {
	items := elementsIn(n)
	if len(items) < 3 || !is(n, "ul ol tbody div main section article") || slices.ContainsFunc(slices.Collect(n.ChildNodes()), isProse) {
		return false
	}
	for ancestor := range n.Ancestors() {
		if is(ancestor, "p pre template "+inlineNames) {
			return false
		}
	}
	return is(items[0], "li tr p div section article") && !slices.ContainsFunc(items, func(item *html.Node) bool {
		return item.Data != items[0].Data || len(find(item, isProse)) == 0
	})
}
