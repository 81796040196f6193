package export

import "slices"

// doubt is a place where the export can't tell what is loaded. The report has it unless no file can be lacking there.
type doubt struct {
	Omission
	needs supply
}

// supply is how far the export provides a file.
type supply int

const (
	// inside is anywhere in the export.
	inside supply = iota
	// inTable is where a script gets it by its address.
	inTable
	// beyondTable is what no file has. It is for code that the table doesn't answer.
	beyondTable
)

const useThePage = "use the page in a tab and export again"

func (p *page) doubt(address, script, reason string, needs supply) {
	p.table.mayReadData = true
	if d := (doubt{Omission{Address: address, Reason: reason, Kind: Unsure, By: script}, needs}); !p.doubted[d] {
		p.doubted[d] = true
		p.doubts = append(p.doubts, d)
	}
}

func (p *page) doubtScript(script, reason string, needs supply) {
	p.doubt("files that "+script+" may load", script, reason, needs)
}

// tellOfUnseen is for a script that does something of which the export can't see the result.
func (p *page) tellOfUnseen(script, does string) {
	p.doubtScript(script, "it "+does+"; "+useThePage, inside)
}

func (p *page) tellOfWebScript() {
	p.tellOfUnseen("a script on the web", "has not been read")
}

func (p *page) tellOfComputed(script string) {
	p.doubtScript(script, "it may compute addresses; "+useThePage, inTable)
}

func (p *page) tellOfPattern(address, script string) {
	p.doubt(address, script, "some of these may be missing; "+useThePage, inTable)
}

// tellOfDoubts puts in the report those for which the page may read a file that the export doesn't supply.
func (e *exporter) tellOfDoubts() {
	for _, level := range []supply{inside, inTable, beyondTable} {
		if !slices.ContainsFunc(e.doubts, func(d doubt) bool { return d.needs >= level }) {
			return
		}
		var supplied []string
		for path, has := range e.supplied {
			if has >= level {
				supplied = append(supplied, path)
			}
		}
		if !e.MayReadOthers(supplied) {
			continue
		}
		for _, d := range e.doubts {
			if d.needs >= level {
				e.tell(d.Omission)
			}
		}
		return
	}
}
