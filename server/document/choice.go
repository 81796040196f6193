package document

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"htmlclay/server/document/guess"
	"htmlclay/server/document/passage"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

const (
	// One merge's conflicts beyond this many make a single choice.
	mostChoicesAtOnce = 50
	// Beyond this many open choices the oldest end, and their other version is only in history.
	mostChoices = 500
	// A choice quotes this many of its places.
	mostQuotes = 5
)

// ErrDecided means that a choice is no longer open.
var ErrDecided = errors.New("that choice has been made already; both versions are in the history")

// Kind says how a choice came about.
type Kind string

// The kinds of choice.
const (
	Conflict Kind = "conflict" // two writers changed the same words
	Kept     Kind = "kept"     // a raw write lacked recent changes, which were merged back
	Dropped  Kind = "dropped"  // a raw write lacked recent changes, and stands
	Unmerged Kind = "unmerged" // a tab's text could not be merged, because its base is lost
)

// choice is a decision that waits for the person. Its passages lie in the draft, and follow its changes.
type choice struct {
	ID       string          `json:"id"`
	Kind     Kind            `json:"kind"`
	Passages []merge.Passage `json:"passages"`
	// Both, if there are any, give the other version beside the current one.
	Both []merge.Passage `json:"both,omitempty"`
	// Request is the one whose raw write caused it, and Write that write's etag.
	Request string `json:"request,omitempty"`
	Write   string `json:"write,omitempty"`
	// quotes are kept until the draft changes.
	quotes []passage.Quote
}

// Choice is an open choice as views show it.
type Choice struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Places quotes the first of Count places.
	Places []passage.Quote `json:"places"`
	Count  int             `json:"count"`
	// HasBoth is set if Both is an answer to it.
	HasBoth bool `json:"hasBoth,omitempty"`
}

func (d *Document) describeChoices() (described []Choice) {
	for i := range d.choices {
		c := &d.choices[i]
		if c.quotes == nil {
			c.quotes = passage.Quotes(d.draft.text, c.Passages, mostQuotes)
		}
		described = append(described, Choice{ID: c.ID, Kind: c.Kind, Count: passage.Count(d.draft.text, c.Passages), Places: c.quotes, HasBoth: len(c.Both) > 0})
	}
	return described
}

// otherVersions returns all that the open choices could bring back.
func (d *Document) otherVersions() (others [][]byte) {
	for _, c := range d.choices {
		for _, p := range c.Passages {
			others = append(others, p.Other)
		}
	}
	return others
}

// offer opens a choice, unless it would change nothing or is open already.
func (d *Document) offer(kind Kind, passages []merge.Passage, request string) bool {
	if passage.Moot(d.draft.text, passages) {
		return false
	}
	if slices.ContainsFunc(d.choices, func(c choice) bool { return passage.Equal(c.Passages, passages) }) {
		return true
	}
	c := choice{ID: strings.ToLower(rand.Text()[:8]), Kind: kind, Passages: passage.Clone(passages), Request: request}
	if request != "" {
		c.Write = d.file.Etag
	}
	d.choices = append(d.choices[max(0, len(d.choices)+1-mostChoices):], c)
	d.stored.stale, d.stored.hasNewChoice = true, true
	return true
}

func (d *Document) offerConflicts(conflicts []merge.Conflict, request string) {
	var groups [][]merge.Passage
	for _, c := range conflicts {
		groups = append(groups, c.Passages)
	}
	d.offerEach(Conflict, groups, request)
}

func (d *Document) offerEach(kind Kind, groups [][]merge.Passage, request string) (offered bool) {
	if len(groups) > mostChoicesAtOnce {
		rest := slices.Concat(groups[mostChoicesAtOnce-1:]...)
		slices.SortStableFunc(rest, func(a, b merge.Passage) int { return a.From - b.From })
		groups = append(groups[:mostChoicesAtOnce-1], rest)
	}
	for _, passages := range groups {
		offered = d.offer(kind, passages, request) || offered
	}
	return offered
}

// offerBack offers other, and both unless it is nil, in place of the file's text.
// onlyTyping says that nothing else sets the draft apart from the file.
func (d *Document) offerBack(other, both []byte, onlyTyping bool, request string) {
	inDraft := func(text []byte) []merge.Passage {
		if !onlyTyping {
			return passage.Rebase(d.file.Text, text, d.draft.text)
		}
		typing := passage.NewEdit(d.file.Text, d.draft.text)
		typing.Fresh = true
		return typing.Follow(passage.Between(d.file.Text, text), passage.Stays)
	}
	passages := inDraft(other)
	if !d.offer(Dropped, passages, request) || both == nil {
		return
	}
	i := slices.IndexFunc(d.choices, func(c choice) bool { return passage.Equal(c.Passages, passages) })
	d.choices[i].Both = passage.Clone(onlyAdding(d.draft.text, inDraft(both)))
}

// onlyAdding returns the passages, or none if they would remove a word: keeping both must cost nothing.
func onlyAdding(text []byte, passages []merge.Passage) []merge.Passage {
	if len(passages) > 0 && guess.Compare(text, merge.Replace(text, passages), nil).RemovesWords() {
		return nil
	}
	return passages
}

// offerAsWritten offers the file without what was merged back into it. Typing that it never had stays,
// unless that builds on what was merged back.
func (d *Document) offerAsWritten(previous, draft []byte, request string) {
	d.endChoices(func(c choice) bool { return c.Kind == Kept })
	other, conflicts, err := mergedBy(merge.Fresh, previous, draft, d.file.Text)
	if err != nil || len(conflicts) > 0 || passage.SaysTwice(other, draft, d.file.Text) {
		other = d.file.Text
	}
	d.offer(Kept, merge.Passages(d.draft.text, other), request)
}

// offerUnmerged offers each difference of a text whose base is lost. It reports whether there are any.
func (d *Document) offerUnmerged(text []byte) bool {
	return d.offerEach(Unmerged, slices.Collect(slices.Chunk(passage.Rebase(d.draft.text, text, nil), 1)), "")
}

// followChoices moves the choices along with a change of the draft, and ends those that it decides.
func (d *Document) followChoices(before, after []byte, from origin) {
	if len(d.choices) == 0 {
		return
	}
	edit, typed := passage.NewEdit(before, after), from != notTyped
	edit.Fresh = from == freshlyTyped
	for i, c := range d.choices {
		typing := passage.NotTyped
		if typed && c.Kind == Dropped {
			typing = passage.Stays // words that are offered back replace nothing new
		} else if typed {
			typing = passage.Grows
		}
		d.choices[i].Passages = edit.Follow(c.Passages, typing)
		d.choices[i].Both = onlyAdding(after, edit.Follow(c.Both, typing))
		d.choices[i].quotes = nil
	}
	d.endChoices(func(c choice) bool { return passage.Moot(after, c.Passages) })
	d.stored.stale = d.stored.stale || !typed
}

func (d *Document) endChoices(ends func(choice) bool) {
	before := len(d.choices)
	d.choices = slices.DeleteFunc(d.choices, ends)
	d.stored.stale = d.stored.stale || len(d.choices) < before
}

// recallChoices reopens the choices of the last owner, and its draft too if this owner goes on from there.
func (d *Document) recallChoices(n note, withDraft bool) {
	if len(n.Choices) == 0 {
		return
	}
	stored, found := d.find(n.Draft)
	if !found {
		return
	}
	d.choices = slices.DeleteFunc(n.Choices, func(c choice) bool { return !passage.Fit(stored.Text, c.Passages) || !passage.Fit(stored.Text, c.Both) })
	if !withDraft {
		d.followChoices(stored.Text, d.draft.text, notTyped)
	} else if !bytes.Equal(stored.Text, d.draft.text) {
		d.draft.text, d.draft.intent = stored.Text, n.Intent
	}
}

// Answer decides a choice.
type Answer string

// The answers.
const (
	Current Answer = "current"
	Other   Answer = "other"
	Both    Answer = "both"
)

// Choose ends a choice. Any answer but Current changes the page, and saves it.
func (d *Document) Choose(id string, answer Answer) error {
	return d.do(func() error {
		d.look()
		isIt := func(c choice) bool { return c.ID == id }
		i := slices.IndexFunc(d.choices, isIt)
		if i < 0 {
			return ErrDecided
		}
		passages := map[Answer][]merge.Passage{Other: d.choices[i].Passages, Both: d.choices[i].Both}[answer]
		switch {
		case answer == Current:
			d.endChoices(isIt)
			return nil
		case len(passages) == 0:
			return fmt.Errorf("%q is no answer to that choice; say current or other", answer)
		}
		text := d.file.withText(merge.Replace(d.draft.text, passages))
		_, err := d.apply(change{base: d.draft.text, text: text, by: history.Version{Who: whoMerge}, ends: isIt})
		return err
	})
}
