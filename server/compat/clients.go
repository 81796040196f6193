// Package compat is all that exists only for ClayJS, hyperclayjs and hand-written pages: saves of
// whole documents, and HTML Clay's live sync over server-sent events. Our runtime has a socket instead.
package compat

import (
	"sync"
	"time"

	"htmlclay/server/document"
)

// Clients are the tabs of one document that don't run our runtime.
type Clients struct {
	name     string
	document *document.Document
	feed     *feed
	landing  landing

	// mu orders saves, and guards what is remembered of them.
	mu sync.Mutex
	// held is the etag of what each tab last sent, and lastSent that of the latest save.
	held     map[string]string
	lastSent string
	// etag is the file's after the last save, and saveID that save's receipt.
	etag, saveID string
}

// New returns the clients of the document with that file name. Its owner must pass on Written.
func New(name string, owner *document.Document) *Clients {
	return &Clients{name: name, document: owner, feed: newFeed(), held: map[string]string{}}
}

// Written shows the tabs the file's new state. The tab that sent exactly this passes it on by itself.
func (c *Clients) Written(state document.State, asSent bool) {
	if !asSent {
		c.feed.changedOnDisk(c.name, state.Text, state.Etag)
	}
	c.feed.saved(state.Text)
}

// Close ends every stream. These tabs can't be asked to save, but one that has just relayed an edit
// is about to, and gets that long for it.
func (c *Clients) Close(patience time.Duration) {
	if editors, relayedAt := c.feed.audience(); editors > 0 {
		time.Sleep(time.Until(relayedAt.Add(patience)))
	}
	c.feed.close()
}
