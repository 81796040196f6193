package markup

// Prose returns what lies between a page's tags, with a space for each. Scripts, styles and the title are left out.
func Prose(page []byte) (prose []byte) {
	at := 0
	for t := range tokens(page) {
		prose, at = append(append(prose, page[at:t.From]...), ' '), t.contentEnd
	}
	return append(prose, page[at:]...)
}
