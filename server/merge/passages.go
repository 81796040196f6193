package merge

import (
	"bytes"
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
)

// Passage is a byte range of one text, and the source that another version has in its place.
type Passage struct {
	From, To int
	Other    []byte
}

// Passages lists the differences of two texts, in ascending order. Replacing
// each by its Other turns text into other. A passage holds whole words and
// whole tags, and whole elements where it can.
func Passages(text, other []byte) []Passage {
	var changes []align.Change
	for _, gap := range align.Gaps(wholeTokens(text, other), len(text), len(other)) {
		changes = append(changes, align.Tokens(text, other, gap, firstToken)...)
	}
	changes = neatened(text, other, changes)
	changes = wholeElements(text, other, wholePhrases(text, changes))
	var passages []Passage
	for _, c := range changes {
		passages = append(passages, Passage{c.Old.From, c.Old.To, other[c.New.From:c.New.To]})
	}
	return passages
}

// firstToken returns the tag, character reference or word that a source starts with.
func firstToken(source []byte) []byte {
	const longestReference = 33
	switch source[0] {
	case '<':
		// A "<" in a script must not be read on to the end, again and again.
		var tag scan.Token
		tag.Read(source[:tagReach(source)], 0)
		if tag.Kind != scan.Text && !tag.Unfinished {
			return source[:tag.To]
		}
	case '&':
		name, _, found := bytes.Cut(source[1:min(len(source), longestReference)], []byte(";"))
		if found && !bytes.ContainsAny(name, " \n<&") {
			return source[:len(name)+2]
		}
	}
	return align.FirstWord(source)
}

// tagReach returns how far the tag that a source starts with is read: up to the next "<".
func tagReach(source []byte) int {
	if next := bytes.IndexByte(source[1:], '<'); next >= 0 {
		return 1 + next
	}
	return len(source)
}

// wholeTokens returns long stretches that two sources share, each of which
// starts and ends at a tag or at white space outside of tags.
func wholeTokens(a, b []byte) []align.Match {
	const breaks = "<> \n"
	var whole []align.Match
	for _, m := range align.Stretches(a, b) {
		same := a[m.A : m.A+m.Len]
		from, to := 0, m.Len
		if m.A+m.B > 0 {
			from = bytes.IndexAny(same, breaks)
			if bracket := bytes.IndexAny(same, "<>"); bracket >= 0 && same[bracket] == '>' {
				from = bracket + 1
			}
		}
		if m.A+m.Len < len(a) || m.B+m.Len < len(b) {
			to = bytes.LastIndexAny(same, breaks) + 1
			if bracket := bytes.LastIndexByte(same, '<'); bracket >= 0 && isCutOff(same[bracket:]) {
				to = bracket
			}
		}
		if 0 <= from && from < to {
			whole = append(whole, align.Match{A: m.A + from, B: m.B + from, Len: to - from})
		}
	}
	return whole
}

func isCutOff(tag []byte) bool {
	var t scan.Token
	t.Read(tag, 0)
	return t.Unfinished || len(tag) <= len("</")
}

// wholePhrases joins the changes that only a space or a small word parts.
func wholePhrases(text []byte, changes []align.Change) []align.Change {
	const smallWord = len(" the ")
	var joined []align.Change
	for _, c := range changes {
		if last := len(joined) - 1; last >= 0 {
			between := text[joined[last].Old.To:c.Old.From]
			if len(between) <= smallWord && !bytes.ContainsAny(between, "<>") {
				joined[last] = joined[last].Through(c)
				continue
			}
		}
		joined = append(joined, c)
	}
	return joined
}

// wholeElements joins a change that leaves elements open to a near one that closes them.
func wholeElements(text, other []byte, changes []align.Change) []align.Change {
	const mostChanges, farthest = 16, 8 << 10
	var joined []align.Change
	for i := 0; i < len(changes); i++ {
		c := changes[i]
		var before, after []string
		for k := i; k < min(len(changes), i+mostChanges) && changes[k].Old.From-c.Old.To < farthest; k++ {
			before = appendUnpaired(before, text[changes[k].Old.From:changes[k].Old.To])
			after = appendUnpaired(after, other[changes[k].New.From:changes[k].New.To])
			if slices.Equal(before, after) {
				c, i = c.Through(changes[k]), k
				break
			}
		}
		joined = append(joined, c)
	}
	return joined
}

// appendUnpaired adds a source's tags to a list of tags that lack their other
// half. An end tag is listed with its slash.
func appendUnpaired(unpaired []string, source []byte) []string {
	for {
		at := bytes.IndexByte(source, '<')
		if at < 0 {
			return unpaired
		}
		tag := firstToken(source[at:])
		source = source[at+len(tag):]
		if len(tag) < len("<b>") || tag[1] == '!' || tag[1] == '?' {
			continue
		}
		name := string(bytes.ToLower(tag[1:scan.NameEnd(tag, 2)]))
		switch last := len(unpaired) - 1; {
		case tree.IsVoid(name):
		case last >= 0 && (name == "/"+unpaired[last] || "/"+name == unpaired[last]):
			unpaired = unpaired[:last]
		default:
			unpaired = append(unpaired, name)
		}
	}
}
