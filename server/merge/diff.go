package merge

import "htmlclay/server/merge/align"

// Span is a stretch of a diff.
type Span struct {
	Kind string `json:"kind"` // "same", "removed" or "added"
	Text string `json:"text"`
}

// Diff compares two sources word by word, for people to read. The spans that
// are not "added" make up before, and those that are not "removed", after.
func Diff(before, after []byte) []Span {
	spans := []Span{}
	add := func(kind string, text []byte) {
		if len(text) > 0 {
			spans = append(spans, Span{kind, string(text)})
		}
	}
	done := 0
	changes := align.Words(align.Text{Bytes: before}, align.Text{Bytes: after})
	for i := 0; i < len(changes); i++ {
		c := changes[i]
		// A phrase reads better as one change than as one for each word.
		for i+1 < len(changes) && changes[i+1].Old.From-c.Old.To <= 1 && isSpacing(before[c.Old.To:changes[i+1].Old.From]) {
			i++
			c.Old.To, c.New.To = changes[i].Old.To, changes[i].New.To
		}
		add("same", before[done:c.Old.From])
		add("removed", before[c.Old.From:c.Old.To])
		add("added", after[c.New.From:c.New.To])
		done = c.Old.To
	}
	add("same", before[done:])
	return spans
}
