package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Kind sorts what an export lacks.
type Kind string

// The kinds, in the order of the report.
const (
	Absent  Kind = "absent"  // the page loads it, and the export can't
	Unsure  Kind = "unsure"  // a script was seen to load what can't be worked out
	Web     Kind = "web"     // it loads from there
	Link    Kind = "link"    // the page links to it
	Mention Kind = "mention" // a script or its data has its name
)

var kinds = []Kind{Absent, Unsure, Web, Link, Mention}

// Omission is something that the page names or may load, and the export lacks.
type Omission struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
	Kind    Kind   `json:"kind"`
	// By is the script that an Unsure one comes from.
	By string `json:"by,omitempty"`
}

func (o Omission) String() string { return o.Address + ": " + o.Reason }

// Report says what is in an export. Addresses count from the page.
type Report struct {
	Included []string   `json:"included"`
	LeftOut  []Omission `json:"leftOut"`
	// MayLack is set if the page has code, and may read another file.
	MayLack bool `json:"mayLack"`
}

func (e *exporter) tell(omission Omission) {
	if key := [2]string{string(omission.Kind), omission.Address}; !e.told[key] {
		e.told[key] = true
		e.leftOut = append(e.leftOut, omission)
	}
}

func (e *exporter) leaveOut(address, reason string) {
	e.tell(Omission{Address: address, Reason: reason, Kind: Absent})
}

func (e *exporter) isToldAs(kind Kind, address string) bool {
	return e.told[[2]string{string(kind), address}]
}

func (e *exporter) tellOfMention(address string) {
	e.tell(Omission{Address: address, Reason: "the page mentions it, and wasn't seen to load it", Kind: Mention})
}

func (e *exporter) report() Report {
	report := Report{Included: slices.AppendSeq([]string{}, maps.Keys(e.included)), LeftOut: []Omission{}, MayLack: e.mayLack}
	slices.Sort(report.Included)
	listed := map[string]bool{}
	for _, kind := range kinds {
		for _, o := range e.leftOut {
			if o.Kind != kind || listed[o.Address] || kind == Mention && e.included[o.Address] || kind == Link && !e.deadLinks[o.Address] {
				continue
			}
			if kind == Link && e.included[o.Address] {
				o.Reason = "it is inside, but the page's link to it leads nowhere"
			}
			listed[o.Address] = true
			report.LeftOut = append(report.LeftOut, o)
		}
	}
	return report
}

func (r Report) addressesOf(wanted ...Kind) (addresses []string) {
	for _, omission := range r.LeftOut {
		if slices.Contains(wanted, omission.Kind) {
			addresses = append(addresses, omission.Address)
		}
	}
	return addresses
}

// scriptsMayAsk is for a page with code in which no such load was seen.
const scriptsMayAsk = "The page has scripts, and a file that they ask for as it runs may not load."

// Summary names what is inside and what was left out. Data comes first and is named at length, since it may be private.
func (r Report) Summary() string {
	const namedData, named = 20, 3
	data := slices.DeleteFunc(slices.Clone(r.Included), isAsset)
	inside := slices.Concat(data, slices.DeleteFunc(slices.Clone(r.Included), func(name string) bool { return !isAsset(name) }))
	summary := "It has no other file inside."
	if len(inside) > 0 {
		summary = "Inside it: " + firstOf(inside, min(len(data)+named, namedData)) + "."
	}
	if addresses := r.addressesOf(Absent, Web); len(addresses) > 0 {
		summary += " It leaves out " + firstOf(addresses, named) + "."
	}
	if len(r.addressesOf(Mention)) > 0 {
		summary += " What the page only links to or mentions is not inside."
	} else if len(r.addressesOf(Link)) > 0 {
		summary += " Links to other local files lead nowhere."
	}
	if len(r.addressesOf(Unsure)) > 0 {
		summary += " Its scripts may load files that it lacks, so try it before you send it."
	} else if r.MayLack {
		summary += " " + scriptsMayAsk
	}
	return summary
}

func firstOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
