package passage

import (
	"bytes"

	"htmlclay/server/merge"
)

// WithoutAdded returns later without the phrases that led from before to after. It fails unless that
// change only added phrases, and later has each of them whole and once, whatever now stands beside it.
func WithoutAdded(before, after, later []byte) (_ []byte, ok bool) {
	const shortestPhrase, mostPhrases = 3, 50
	passages := merge.Passages(after, before)
	if len(passages) > mostPhrases {
		return nil, false
	}
	for _, p := range passages {
		phrase := after[p.From:p.To]
		isPhrase := len(p.Other) == 0 && len(words(phrase)) >= shortestPhrase && !bytes.ContainsAny(phrase, "<>")
		if !isPhrase || bytes.Count(after, phrase) != 1 || bytes.Count(later, phrase) != 1 {
			return nil, false
		}
		later = bytes.Replace(later, phrase, nil, 1)
	}
	return later, true
}
