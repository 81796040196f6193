package merge

// Replace returns text with each of the passages, which ascend, replaced by its Other.
func Replace(text []byte, passages []Passage) []byte {
	size := len(text)
	for _, p := range passages {
		size += len(p.Other) - (p.To - p.From)
	}
	result, done := make([]byte, 0, size), 0
	for _, p := range passages {
		result = append(append(result, text[done:p.From]...), p.Other...)
		done = p.To
	}
	return append(result, text[done:]...)
}
