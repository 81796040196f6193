package markup

import (
	"bytes"

	"htmlclay/server/merge/align"
)

// Rewrite is Encode for an edit of a file that held raw, which reads as before. Some East Asian
// encodings have two spellings of a character, and those that the edit left alone keep theirs.
func (e Encoding) Rewrite(raw, before, text []byte) []byte {
	edited := e.Encode(text)
	if e.name == "" {
		return edited
	}
	usual := e.Encode(before)
	if len(usual) != len(raw) || bytes.Equal(usual, raw) {
		return edited
	}
	kept, from, to := bytes.Clone(edited), 0, 0
	for _, gap := range align.Gaps(align.Stretches(usual, edited), len(usual), len(edited)) {
		for _, c := range align.Tokens(usual, edited, gap, throughDelimiter) {
			copy(kept[to:c.New.From], raw[from:c.Old.From])
			from, to = c.Old.To, c.New.To
		}
	}
	copy(kept[to:], raw[from:])
	want, _ := Decode(edited)
	if got, _ := Decode(kept); !bytes.Equal(got, want) {
		return edited // a stretch ended inside a character
	}
	return kept
}

// throughDelimiter cuts after a byte that is never part of a longer character.
func throughDelimiter(raw []byte) []byte {
	if at := bytes.IndexAny(raw, "<> \n"); at >= 0 {
		return raw[:at+1]
	}
	return raw
}
