package document

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"htmlclay/server/history"
	"htmlclay/server/markup"
)

var (
	// ErrNotADocument refuses a post that would replace the page with something else.
	ErrNotADocument = errors.New("body is not an HTML document")
	// ErrCutOff refuses a post that ends early.
	ErrCutOff = errors.New("body is cut off: it lacks the ending that the file has; send the whole document")
)

// Post is a whole document, saved over HTTP by a client other than our runtime.
type Post struct {
	Text []byte
	// Tab and Served come from the token.
	Tab, Served string
	// IfMatch is the header's value, or nil without one.
	IfMatch *string
	SaveID  string
	// Streamed is set when tabs are being sent the file's changes, Relayed when they pass their edits to each other too.
	Streamed, Relayed bool
}

// Posted reports a post.
type Posted struct {
	Etag   string
	SaveID string
	// Stale means that If-Match failed, and nothing was written. ByTab adds that a tab wrote what is there.
	Stale, ByTab bool
	// Conflicts counts the places where the tab's words replaced words that it had not seen.
	Conflicts int
}

// posts is what the owner remembers of posting tabs.
type posts struct {
	// held is the etag of what each tab last posted. last is that of the latest post.
	held map[string]string
	last string
	// recent are the etags of the file's latest states, oldest first.
	recent []string
	// The file's etag after the last post, and that post's Save-ID.
	etag, saveID string
}

func (p *posts) saw(etag string) {
	p.recent = append(p.recent[max(0, len(p.recent)-maxSeen):], etag)
}

func (p *posts) receiptFor(etag string) string {
	if etag != p.etag {
		return ""
	}
	return p.saveID
}

// Post stores the text byte for byte, unless that would erase a change that the tab never saw: then it merges.
func (d *Document) Post(post Post) (result Posted, err error) {
	err = d.do(func() error {
		var base, sent State
		var before []byte
		var conflicts int
		next, changed, err := d.write(func() (*State, error) {
			if post.IfMatch != nil && !matches(*post.IfMatch, d.file.State) {
				result.Stale = true
				return nil, nil
			}
			if err := d.vet(post.Text); err != nil {
				return nil, err
			}
			before, base, sent = d.file.Text, d.baseOfPost(post), d.file.withText(post.Text)
			if base.Etag == d.file.Etag {
				return &sent, nil
			}
			text, found, err := merged(base.Text, post.Text, d.file.Text)
			conflicts = len(found)
			return new(d.file.withText(text)), err
		})
		if err != nil {
			return err
		}
		if result.Stale {
			result.Etag, result.SaveID, result.ByTab = next.Etag, d.posts.receiptFor(next.Etag), d.writtenByTab()
			return nil
		}
		result = Posted{Etag: next.Etag, SaveID: post.SaveID, Conflicts: conflicts}
		d.acceptPost(post, sent, next, before, changed)
		return nil
	})
	return result, err
}

func (d *Document) vet(text []byte) error {
	switch {
	case !markup.IsDocument(text):
		return ErrNotADocument
	case markup.CutOff(d.file.Text, text):
		return ErrCutOff
	}
	return nil
}

func (d *Document) acceptPost(post Post, sent, next State, before []byte, changed bool) {
	exact := next.Etag == sent.Etag
	version := history.Version{Who: whoPage, Tab: post.Tab}
	if !exact {
		d.record(sent, history.Version{Who: whoSent, Hidden: true, Tab: post.Tab})
		version.Tab = ""
	}
	if changed {
		text, _, err := merged(before, d.draft.text, next.Text)
		if err != nil {
			text = next.Text
		}
		d.wrote(next, text, version, exact)
	}
	if d.posts.held == nil {
		d.posts.held = map[string]string{}
	}
	d.posts.held[post.Tab] = sent.Etag
	d.posts.etag, d.posts.saveID, d.posts.last = next.Etag, post.SaveID, sent.Etag
}

// baseOfPost returns the state that the tab's text was edited from.
func (d *Document) baseOfPost(post Post) State {
	if post.IfMatch != nil {
		return d.file.State
	}
	for tab := range d.tabs {
		if tab.id == post.Tab {
			return d.stateAt(tab.shown.etag)
		}
	}
	held, known := d.posts.held[post.Tab]
	if !known {
		held = post.Served
		// The tab may have posted to an earlier run of the app, though not before it was served.
		last, err := d.journal.find(func(v history.Version) bool { return v.Tab == post.Tab || v.Etag == post.Served })
		if err == nil {
			held = last.Etag
		}
	}
	if !post.Streamed {
		return d.stateAt(held)
	}
	if post.Relayed && d.posts.last != "" {
		held = d.posts.last
	}
	// Some clients apply what they are sent and some only show a toast, so the text has to tell.
	since := d.posts.recent[slices.Index(d.posts.recent, held)+1:]
	return d.nearest(append([]string{held}, since...), post.Text)
}

func (d *Document) writtenByTab() bool {
	last, _, err := d.journal.latest()
	return err == nil && last.Who == whoPage && last.Etag == d.file.Etag && slices.Contains(d.posts.recent, last.Etag)
}

// matches evaluates an If-Match header, whose tags may be bare, quoted or weak.
func matches(ifMatch string, state State) bool {
	for tag := range strings.SplitSeq(ifMatch, ",") {
		tag = strings.TrimSpace(tag)
		if tag == "*" && len(bytes.TrimSpace(state.Raw)) > 0 || strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) == state.Etag {
			return true
		}
	}
	return false
}
