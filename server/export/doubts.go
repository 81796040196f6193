package export

import (
	"maps"
	"net/url"
	"slices"
)

// Reading a script can't prove what it loads. So a page with any code may lack any file that it may read, even one that
// is inside. What the export notices in the code only makes the words stronger.

// doubt is a load that was seen, and whose files can't be told.
type doubt struct {
	Omission
	// unanswered is set if the helper doesn't answer it, so that even a file inside may be missing there.
	unanswered bool
}

const useThePage = "use the page in a tab and export again"

func (p *page) doubt(address, script, reason string, unanswered bool) {
	if d := (doubt{Omission{Address: address, Reason: reason, Kind: Unsure, By: script}, unanswered}); !slices.Contains(p.doubts, d) {
		p.doubts = append(p.doubts, d)
	}
}

func (p *page) tellOfComputed(script string) {
	p.doubt("files that "+script+" may load", script, "it may compute addresses; "+useThePage, false)
}

func (p *page) tellOfPattern(address, script string) {
	p.doubt(address, script, "some of these may be missing; "+useThePage, false)
}

func (p *page) tellOfUnanswered(script, reason string) {
	p.doubt("files that "+script+" may load", script, reason, true)
}

// tellOfDoubts has the report say so if the page's code may ask for a file in vain.
func (p *page) tellOfDoubts() {
	if !p.runsCode || !p.MayReadOthers(nil) {
		return
	}
	// A script can fetch a page that is inside, but not go to it.
	supplied := slices.DeleteFunc(slices.Collect(maps.Keys(p.supplied)), func(path string) bool { return isPage(&url.URL{Path: path}) })
	if len(p.doubts) > 0 && !p.MayReadOthers(supplied) {
		p.doubts = slices.DeleteFunc(p.doubts, func(d doubt) bool { return !d.unanswered })
	}
	p.mayLack = true
	for _, d := range p.doubts {
		p.tell(d.Omission)
	}
}
