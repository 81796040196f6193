// Package export makes one HTML file of a page and the local files that it loads. The result opens from disk.
//
// What markup and styles name becomes a data: address in place. What scripts ask for goes in a table, which a
// small script at the top of the page (assets/runtime/exported) answers them from.
package export

import (
	"fmt"
	"net/url"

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
	// Has reports whether the page may read a file there. It is asked about every text that looks like an address.
	Has func(path string) bool
	// Loaded are the decoded paths that the page's tabs have asked for.
	Loaded []string
	// MayReadOthers reports whether the page may read a file other than itself and those at these decoded paths.
	MayReadOthers func(paths []string) bool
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
	// exists has the answers of Has.
	exists   map[string]bool
	included map[string]bool
	leftOut  []Omission
	// told has the kind and the address of each omission.
	told map[[2]string]bool
	// deadLinks has the names of the files that a link leads to, and can't open.
	deadLinks map[string]bool
	mayLack   bool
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
		contents: map[string]content{}, included: map[string]bool{}, told: map[[2]string]bool{},
		exists: map[string]bool{}, deadLinks: map[string]bool{}, open: map[string]bool{source.Address.Path: true},
	}
	html := e.document(markup.Strip(source.Text), source.Address, source.Loaded)
	if e.room < 0 || len(html) > limit {
		return Result{}, ErrTooLarge
	}
	return Result{html, e.report()}, nil
}
