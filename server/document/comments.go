package document

import (
	"encoding/json"
	"fmt"
	"slices"
)

// The limits leave room for the words of waiting requests beside the 50 comments that the panel pins.
const (
	mostComments     = 200
	mostCommentBytes = 2 << 20
)

// ErrTooManyComments refuses a comment beyond the limits.
var ErrTooManyComments = fmt.Errorf("a page can have %d comments, of %d MiB together; send or remove some", mostComments, mostCommentBytes>>20)

// Comment is pinned on the page until a request with it is done. It is kept with history, never in the file.
type Comment struct {
	ID   string `json:"commentId"`
	Said string `json:"said"`
	// Anchor is the tab's description of its place.
	Anchor json.RawMessage `json:"anchor,omitempty"`
	// Taken is set while a tab has it in a request that waits or runs. It is never stored.
	Taken bool `json:"taken,omitempty"`
}

// CommentChange is what one tab has done to the comments. Making it twice does no harm.
type CommentChange struct {
	Add []Comment `json:"add"`
	// Move gives comments a new Anchor, unless they are gone.
	Move   []Comment `json:"move"`
	Remove []string  `json:"remove"`
	// Take are all the comments that the tab now has in requests.
	Take []string `json:"take"`
}

// ChangeComments returns the comments as they then are, once they are in history.
func (t *Tab) ChangeComments(change CommentChange) (comments []Comment, err error) {
	d := t.d
	if len(change.Add) > mostComments || len(change.Take) > 2*mostComments {
		return nil, ErrTooManyComments
	}
	err = t.do(func() error {
		comments = change.applyTo(d.comments)
		size := 0
		for _, comment := range comments {
			size += len(comment.ID) + len(comment.Said) + len(comment.Anchor)
		}
		if len(comments) > mostComments || size > mostCommentBytes {
			return ErrTooManyComments
		}
		d.comments, t.takenComments = comments, change.Take
		comments = d.describeComments()
		d.stored.noteIsStale = d.stored.noteIsStale || len(change.Add)+len(change.Move)+len(change.Remove) > 0
		return nil
	})
	if err == nil && len(change.Add) > 0 {
		err = d.journal.flush()
	}
	return comments, err
}

func (d *Document) describeComments() []Comment {
	comments := slices.Clone(d.comments)
	for i := range comments {
		for tab := range d.audience.tabs {
			comments[i].Taken = comments[i].Taken || slices.Contains(tab.takenComments, comments[i].ID)
		}
	}
	return comments
}

func (c CommentChange) applyTo(before []Comment) []Comment {
	comments := slices.Clone(before)
	indexOf := func(id string) int {
		return slices.IndexFunc(comments, func(other Comment) bool { return other.ID == id })
	}
	for _, added := range c.Add {
		if indexOf(added.ID) < 0 {
			comments = append(comments, Comment{ID: added.ID, Said: added.Said, Anchor: added.Anchor})
		}
	}
	for _, moved := range c.Move {
		if i := indexOf(moved.ID); i >= 0 {
			comments[i].Anchor = moved.Anchor
		}
	}
	return slices.DeleteFunc(comments, func(comment Comment) bool { return slices.Contains(c.Remove, comment.ID) })
}
