package merge

import (
	"bytes"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
)

// dispute is a conflict in the making, which its splices share.
type dispute struct {
	// joined is the dispute that this one became part of.
	joined *dispute
	// moot is set if they changed nothing there, so that there is nothing to decide.
	moot bool
	// mine and theirs are set if the excerpts are not the words of the passages.
	mine, theirs string
}

func (d *dispute) whole() *dispute {
	for d.joined != nil {
		if d.joined.joined != nil {
			d.joined = d.joined.joined // a shorter way for next time
		}
		d = d.joined
	}
	return d
}

// join makes one dispute of two, of which the other may be nil, and returns it.
func (d *dispute) join(other *dispute) *dispute {
	if other != nil && other.whole() != d.whole() {
		other.whole().moot = other.whole().moot && d.whole().moot
		d.whole().joined = other.whole()
	}
	return d.whole()
}

// disputed is a passage of a dispute. Its offsets are set as the result is written.
type disputed struct {
	*dispute
	from, to int
	other    []byte
	inWord   bool
}

// widenToWords gives the passages that are parts of a word the rest of it.
func widenToWords(merged []byte, passages []*disputed) {
	done := 0
	for i, p := range passages {
		if p.inWord {
			next := len(merged)
			if i+1 < len(passages) {
				next = passages[i+1].from
			}
			from := done + len(bytes.TrimRightFunc(merged[done:p.from], align.JoinsWord))
			to := next - len(bytes.TrimLeftFunc(merged[p.to:next], align.JoinsWord))
			p.from, p.to, p.other = from, to, slices.Concat(merged[from:p.from], p.other, merged[p.to:to])
		}
		done = p.to
	}
}

func conflictsOf(merged []byte, passages []*disputed) (conflicts []Conflict) {
	widenToWords(merged, passages)
	indexes := map[*dispute]int{}
	for _, p := range passages {
		if p.whole().moot {
			continue
		}
		i, known := indexes[p.whole()]
		if !known {
			i = len(conflicts)
			indexes[p.whole()], conflicts = i, append(conflicts, Conflict{Mine: p.whole().mine, Theirs: p.whole().theirs})
		}
		c := &conflicts[i]
		if last := len(c.Passages) - 1; last >= 0 && c.Passages[last].To == p.from {
			c.Passages[last].To, c.Passages[last].Other = p.to, append(c.Passages[last].Other, p.other...)
		} else {
			c.Passages = append(c.Passages, Passage{p.from, p.to, p.other})
		}
	}
	for i := range conflicts {
		c := &conflicts[i]
		c.Passages = slices.DeleteFunc(c.Passages, func(p Passage) bool { return bytes.Equal(merged[p.From:p.To], p.Other) })
		if c.Mine+c.Theirs == "" {
			c.Mine = excerpt(c.Passages, func(p Passage) []byte { return merged[p.From:p.To] })
			c.Theirs = excerpt(c.Passages, func(p Passage) []byte { return p.Other })
		}
	}
	if conflicts = slices.DeleteFunc(conflicts, func(c Conflict) bool { return len(c.Passages) == 0 }); len(conflicts) == 0 {
		return nil
	}
	return conflicts
}

const longestExcerpt = 120

// excerpt returns the start of the text of one side of some passages, on one line.
func excerpt(passages []Passage, side func(Passage) []byte) string {
	const mostRead = 16 * longestExcerpt
	var text []byte
	for _, p := range passages {
		source := side(p)
		for t := (scan.Token{}); t.To < len(source) && len(text) < mostRead; {
			from := t.To
			t.Read(source, from)
			switch {
			case t.Kind == scan.Text:
				text = append(text, source[from:min(t.To, from+mostRead)]...)
			case t.Kind == scan.Comment:
				text = append(text, bytes.Trim(source[from:t.To], "<!->")...)
			case !tree.IsInline(string(bytes.ToLower(source[t.NameFrom:t.NameTo]))):
				text = append(text, ' ')
			}
		}
		text = append(text, ' ')
	}
	return shorten(html.UnescapeString(string(text)))
}

func shorten(text string) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
	if utf8.RuneCountInString(text) <= longestExcerpt {
		return text
	}
	return string([]rune(text)[:longestExcerpt-1]) + "…"
}
