// Package export makes one HTML file of a page and the local files that it loads. The result opens from disk.
//
// What markup and styles name becomes a data: address in place. What scripts ask for goes in a table, which a
// small script at the top of the page (assets/runtime/exported) answers them from.
package export

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"htmlclay/server/markup"
)

// MaxSize is the largest export in bytes. No file in it may be larger than a page, markup.MaxSize.
const MaxSize = 256 << 20

// ErrTooLarge refuses an export over MaxSize.
var ErrTooLarge = fmt.Errorf("with its files inside, the page would be over %d MiB; send its folder instead", MaxSize>>20)

// Source is a page, and the only way to the files around it.
type Source struct {
	// Text is the page as UTF-8.
	Text []byte
	// Charset is the one that the page has on disk. Its styles and scripts have it too, unless they are UTF-8.
	Charset string
	// Address is where the page is served.
	Address *url.URL
	// Read returns what the page gets for the decoded path of an address. Its error tells the person why
	// there is nothing, and is fs.ErrNotExist for a missing file.
	Read func(path string) ([]byte, error)
	// Loaded are the decoded paths that the page's tabs have asked for.
	Loaded []string
}

// Omission is something that the page names and the export lacks.
type Omission struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
}

func (o Omission) String() string { return o.Address + ": " + o.Reason }

// Report says what is in an export. Addresses count from the page.
type Report struct {
	Included []string   `json:"included"`
	LeftOut  []Omission `json:"leftOut"`
}

// Summary names what is inside and what was left out. Data comes first and is named at length, since it may be private.
func (r Report) Summary() string {
	const namedData, named = 20, 3
	data := slices.DeleteFunc(slices.Clone(r.Included), isAsset)
	inside := slices.Concat(data, slices.DeleteFunc(slices.Clone(r.Included), func(name string) bool { return !isAsset(name) }))
	summary := "It has no other file inside."
	if len(inside) > 0 {
		summary = "Inside it: " + firstOf(inside, min(len(data)+named, namedData)) + "."
	}
	var addresses []string
	for _, omission := range r.LeftOut {
		if omission.Reason != onlyLink {
			addresses = append(addresses, omission.Address)
		}
	}
	if len(addresses) > 0 {
		summary += " It leaves out " + firstOf(addresses, named) + "."
	}
	if len(addresses) < len(r.LeftOut) {
		summary += " What the page only links to is not inside."
	}
	return summary
}

func firstOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Result is an export.
type Result struct {
	HTML []byte
	Report
}

// exporter is the state that a page shares with its frames.
type exporter struct {
	Source
	// contents has each file that was read, by its path.
	contents map[string]content
	included map[string]bool
	leftOut  []Omission
	told     map[string]bool
	// open holds the paths of the style sheets, frames and workers that are being embedded, to end cycles.
	open map[string]bool
	// room is what is left of MaxSize.
	room int
}

// Page exports a page.
func Page(source Source) (Result, error) { return within(MaxSize, source) }

func within(limit int, source Source) (Result, error) {
	e := &exporter{
		Source: source, room: limit - len(source.Text),
		contents: map[string]content{}, included: map[string]bool{}, told: map[string]bool{},
		open: map[string]bool{source.Address.Path: true},
	}
	html := e.document(markup.Strip(source.Text), source.Address, source.Loaded)
	if e.room < 0 || len(html) > limit {
		return Result{}, ErrTooLarge
	}
	report := Report{Included: slices.AppendSeq([]string{}, maps.Keys(e.included)), LeftOut: append([]Omission{}, e.leftOut...)}
	slices.Sort(report.Included)
	report.LeftOut = slices.DeleteFunc(report.LeftOut, func(o Omission) bool { return o.Reason == onlyLink && e.included[o.Address] })
	// What the page needs and lacks comes before what it only links to.
	slices.SortStableFunc(report.LeftOut, func(a, b Omission) int { return rank(a) - rank(b) })
	return Result{html, report}, nil
}

const (
	computed = "of these, only what a string names or an open tab has loaded is inside; use the page, and export again"
	onTheWeb = "it is on the web, and loads from there"
	onlyLink = "the page only links to it"
)

func rank(o Omission) int { return slices.Index([]string{computed, onTheWeb, onlyLink}, o.Reason) }

func (e *exporter) leaveOut(address, reason string) {
	if !e.told[address] {
		e.told[address] = true
		e.leftOut = append(e.leftOut, Omission{address, reason})
	}
}
