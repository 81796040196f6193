package passage

import (
	"bytes"

	"htmlclay/server/merge"
	"htmlclay/server/scan"
)

// farthest is how far a passage is widened on each side.
const farthest = 8 << 10

// wholeElements widens each passage that runs from one element into the next, so that it holds both.
// A diff makes such passages of paragraphs that have small words in common.
func wholeElements(text []byte, passages []merge.Passage) (whole []merge.Passage) {
	reach := 0
	for i, p := range passages {
		from, to := p.From, p.To
		for _, source := range [...][]byte{text[p.From:p.To], p.Other} {
			if name := leftElement(source); name != nil {
				from, to = min(from, startOf(text, name, p.From)), max(to, endOf(text, name, p.To))
			}
		}
		if p.From < reach {
			from = min(from, whole[len(whole)-1].From)
		}
		for len(whole) > 0 && from < whole[len(whole)-1].To {
			last := whole[len(whole)-1]
			p = merge.Passage{From: last.From, To: p.To, Other: join(last.Other, text[last.To:p.From], p.Other)}
			whole = whole[:len(whole)-1]
		}
		from, reach = min(from, p.From), max(reach, to)
		if to = reach; i+1 < len(passages) {
			to = min(reach, passages[i+1].From)
		}
		whole = append(whole, merge.Passage{From: from, To: to, Other: join(text[from:p.From], p.Other, text[p.To:to])})
	}
	return whole
}

func join(before, source, after []byte) []byte {
	if len(before)+len(after) == 0 {
		return source
	}
	return bytes.Join([][]byte{before, source, after}, nil)
}

// leftElement returns the name of the outermost element that a source ends without having started it.
func leftElement(source []byte) (name []byte) {
	open := map[string]int{}
	var token scan.Token
	for at := scan.NextMarkup(source, 0); at < len(source); at = scan.NextMarkup(source, token.To) {
		switch token.Read(source, at); token.Kind {
		case scan.StartTag:
			open[string(source[at+1:scan.NameEnd(source, at+1)])]++
		case scan.EndTag:
			if ended := source[at+2 : scan.NameEnd(source, at+2)]; open[string(ended)] > 0 {
				open[string(ended)]--
			} else {
				name = ended
			}
		}
	}
	return name
}

// startOf returns where the nearest start tag with that name lies before a position, or the position.
func startOf(text, name []byte, at int) int {
	tag, limit := append([]byte("<"), name...), max(0, at-farthest)
	for end := at; ; {
		i := bytes.LastIndex(text[limit:end], tag)
		if i < 0 {
			return at
		}
		if end = limit + i; scan.NameEnd(text, end+1) == end+len(tag) {
			return end
		}
	}
}

// endOf returns where the nearest end tag with that name ends after a position, or the position.
func endOf(text, name []byte, at int) int {
	tag := join([]byte("</"), name, []byte(">"))
	if i := bytes.Index(text[at:min(len(text), at+farthest)], tag); i >= 0 {
		return at + i + len(tag)
	}
	return at
}
