package document

import (
	"fmt"
	"slices"
	"strings"

	"htmlclay/server/document/passage"
)

const (
	mostUndoQuotes = 50
	// A message quotes this many places, each with this many characters.
	quotesInMessage, quoteInMessage = 4, 60
)

// Message says what an undo did, or with preview what it would do, in the same words for every view.
func (u Undone) Message(preview bool) string {
	verb, gone, back, moved, saves := "Took back", "It removed", "It put back", "It moved", "It also saved"
	if preview {
		gone, back, moved, saves = "It would remove", "It would put back", "It would move", "It would also save"
	}
	switch {
	case preview && u.Action.Undone:
		verb = "Redo would put back"
	case preview:
		verb = "Undo would take back"
	case u.Action.Undone:
		verb = "Redid"
	}
	message := verb + " " + u.Action.Name + "."
	if len(u.Left) > 0 {
		message = fmt.Sprintf("%s %s only in part: %s.", verb, u.Action.Name, changedSince(u.Left))
	} else if len(u.FilesLeft) > 0 {
		message = verb + " " + u.Action.Name + " only in part."
	}
	removed, added, moves := u.wordsChanged()
	if list := listed(removed); list != "" {
		message += " " + gone + " " + list + "."
	}
	if list := listed(added); list != "" {
		message += " " + back + " " + list + "."
	}
	if moves {
		message += " " + moved + " text back to its place."
	}
	if u.Saves {
		message += " " + saves + " your unsaved typing."
	}
	return message + u.aboutFiles(preview)
}

// wordsChanged quotes what leaves the page and what comes back. Text that only changes its place is neither.
func (u Undone) wordsChanged() (removed, added []string, moves bool) {
	gains := passage.Gains(u.Before, u.After)
	note := func(list []string, quote string, direction int) []string {
		if passage.OnlyMoved(quote, gains, direction) {
			moves = true
			return list
		}
		return append(list, quote)
	}
	for _, change := range u.Changes {
		if !change.IsSource {
			removed, added = note(removed, change.Current, -1), note(added, change.Other, 1)
		}
	}
	return removed, added, moves
}

func changedSince(left []string) string {
	if list := listed(left); list != "" {
		return list + " has been edited since"
	}
	return "that place has been edited since"
}

func listed(texts []string) string {
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
	var quoted []string
	for _, text := range texts[:min(len(texts), quotesInMessage)] {
		quoted = append(quoted, "“"+passage.Shorten(text, quoteInMessage)+"”")
	}
	if len(texts) > quotesInMessage {
		return strings.Join(quoted, ", ") + " and more"
	}
	return strings.Join(quoted, ", ")
}
