package compat

import (
	"bytes"
	"errors"
	"slices"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

const maxSaveID = 128

// The reasons for refusing a save.
var (
	ErrEmpty        = errors.New("empty body")
	ErrNotADocument = errors.New("body is not an HTML document")
	ErrCutOff       = errors.New("body is cut off: it lacks the ending that the file has; send the whole document")
	errStale        = errors.New("has changed since this tab last saw it, so nothing was saved")
)

// Post is a save over HTTP.
type Post struct {
	Body   []byte
	Ticket site.Ticket
	// IfMatch holds that header's values, and is nil without one.
	IfMatch []string
	SaveID  string
}

// Answer is what a save is answered with.
type Answer struct {
	control.Outcome
	ChangedBy string `json:"changedBy,omitempty"`
	// Stale means that If-Match failed, and nothing was written.
	Stale bool `json:"-"`
}

// Save stores the body byte for byte, unless that would erase a change that the tab never saw.
func (c *Clients) Save(post Post) (Answer, error) {
	if len(bytes.TrimSpace(post.Body)) == 0 {
		return Answer{}, ErrEmpty
	}
	save := document.Save{Text: markup.Strip(bytes.TrimPrefix(post.Body, []byte("\uFEFF"))), Tab: post.Ticket.Tab, AsIs: post.IfMatch != nil}
	save.Check = func(file document.State) error { return refusal(post, save.Text, file) }
	c.mu.Lock()
	defer c.mu.Unlock()
	if !save.AsIs {
		save.Base, save.OrLater = c.baseOf(post)
	}
	saved, err := c.document.Save(save)
	switch {
	case errors.Is(err, errStale):
		return c.stale(saved.Etag), nil
	case errors.Is(err, document.ErrUnknownBase):
		c.held[save.Tab] = saved.Sent // its text is on offer, and what it changes next can be merged
		return Answer{}, err
	case err != nil:
		return Answer{}, err
	}
	if len(post.SaveID) > maxSaveID {
		post.SaveID = ""
	}
	c.held[save.Tab], c.lastSent = saved.Sent, saved.Sent
	c.etag, c.saveID = saved.Etag, post.SaveID
	return c.answer(saved), nil
}

func refusal(post Post, text []byte, file document.State) error {
	switch {
	case post.IfMatch != nil && !file.Matches(post.IfMatch):
		return errStale
	case !markup.IsDocument(text):
		return ErrNotADocument
	case markup.CutOff(file.Text, text):
		return ErrCutOff
	}
	return nil
}

// baseOf returns the etag of the state that the tab last had, and whether it may have caught up since.
func (c *Clients) baseOf(post Post) (etag string, orLater bool) {
	ticket := post.Ticket
	etag, exact := c.document.HeldBy(ticket.Tab, markup.EtagOnRoot(post.Body), c.held[ticket.Tab], ticket.Served)
	editors, relayedAt := c.feed.audience()
	if exact || editors == 0 {
		return etag, false
	}
	if editors > 1 && !relayedAt.IsZero() && c.lastSent != "" {
		etag = c.lastSent // the tabs pass their edits to each other
	}
	// Some clients apply what they are sent and some only show a toast, so the text has to tell.
	return etag, true
}

func (c *Clients) answer(saved document.Saved) Answer {
	answer := Answer{Outcome: control.Success("Saved")}
	answer.Etag, answer.SaveID = saved.Etag, c.saveID
	isUnmerged := func(choice document.Choice) bool { return choice.Kind == document.Unmerged }
	switch {
	case saved.Conflicts > 0:
		answer.MsgType = "warning"
		answer.Msg = "Saved. The same words were changed outside this tab: yours were kept, and htmlclay's home page offers the other version."
	case slices.ContainsFunc(c.document.Info().Choices, isUnmerged):
		answer.MsgType = "warning"
		answer.Msg = "Your latest changes were saved. Earlier ones could not be merged, and wait for your choice on htmlclay's home page."
	}
	return answer
}

func (c *Clients) stale(etag string) Answer {
	answer := Answer{Outcome: control.Failed(c.name + " " + errStale.Error()), Stale: true}
	answer.Code, answer.Etag = "conflict", etag
	if etag == c.etag {
		answer.SaveID, answer.ChangedBy = c.saveID, "another-tab"
	}
	return answer
}

// Receipt returns the Save-ID of the save that gave the file this etag, or "".
func (c *Clients) Receipt(etag string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if etag != c.etag {
		return ""
	}
	return c.saveID
}
