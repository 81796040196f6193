package history

import (
	"fmt"
	"strings"
)

// A loss is something of one file that can't be read.
type loss struct {
	what   string
	path   string
	number int
}

const (
	lostVersion = "version"
	lostLabel   = "version label"
	lostNote    = "saved document state"
)

// findings are the damage that reading has come across.
type findings struct {
	lost map[loss]bool
	// mended is set once a flipped bit has been corrected.
	mended bool
}

func (f *findings) lose(l loss) {
	if f.lost == nil {
		f.lost = map[loss]bool{}
	}
	f.lost[l] = true
}

// add reports whether any of the losses is news.
func (f *findings) add(more findings) bool {
	before := len(f.lost)
	for l := range more.lost {
		f.lose(l)
	}
	return len(f.lost) > before
}

// list names the losses, as in "2 versions and 1 version label", or is "".
func (f *findings) list() string {
	counts := map[string]int{}
	for l := range f.lost {
		counts[l.what]++
	}
	var parts []string
	for _, what := range []string{lostVersion, lostLabel, lostNote} {
		if counts[what] > 0 {
			parts = append(parts, counted(counts[what], what))
		}
	}
	return strings.Join(parts, " and ")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// A toll is all that has happened to a store since it was opened.
type toll struct {
	findings
	// aside is where the damaged file was last moved.
	aside string
	// kept is how many versions the last rebuild saved.
	kept int
	// uncounted is set if a rebuild may have lost versions without a trace.
	uncounted bool
	// failure is why an empty store had to take the place of a rebuilt one, if it did.
	failure error
}

func (t *toll) sentence() string {
	var parts []string
	switch {
	case t.failure != nil:
		parts = append(parts, fmt.Sprintf("The history was damaged and could not be rebuilt (%v), so a new one has begun", t.failure))
	case t.aside != "":
		parts = append(parts, "The history was damaged and has been rebuilt with "+counted(t.kept, lostVersion))
	case len(t.lost) > 0:
		return fmt.Sprintf("The history is damaged: so far %s could not be read, and `htmlclay doctor` checks the rest.", t.list())
	default:
		return ""
	}
	if len(t.lost) > 0 {
		parts = append(parts, t.list()+" could not be read")
	}
	if t.uncounted {
		parts = append(parts, "others may be missing")
	} else if len(parts) == 1 && t.failure == nil {
		parts = append(parts, "none was lost")
	}
	return strings.Join(append(parts, "the damaged file is "+t.aside+"."), "; ")
}
