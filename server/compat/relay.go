package compat

import (
	"cmp"
	"encoding/json"
	"errors"

	"htmlclay/server/markup"
)

const maxSender = 128

// The reasons for refusing a relay.
var (
	ErrBadRelay      = errors.New("invalid relay body")
	ErrRelayNeedsOne = errors.New("send exactly one of snapshot and document")
	ErrRelayNoPage   = errors.New("body is not an HTML document")
)

// Relay passes a tab's page on to the other tabs. The older route also takes a part of a page.
func (c *Clients) Relay(body []byte, wholePage bool) error {
	var relay struct {
		Snapshot, HTML, Document string
		Sender, Etag             string
		IdentityMap              map[string]json.RawMessage
	}
	if json.Unmarshal(body, &relay) != nil || len(relay.Sender) > maxSender {
		return ErrBadRelay
	}
	page := cmp.Or(relay.Snapshot, relay.HTML)
	if (page == "") == (relay.Document == "") {
		return ErrRelayNeedsOne
	}
	html := markup.Strip([]byte(page + relay.Document))
	if wholePage && !markup.IsDocument(html) {
		return ErrRelayNoPage
	}
	lane, sent := Viewing, snapshot{HTML: string(html), Sender: relay.Sender}
	if page != "" {
		lane, sent.Etag = Editing, relay.Etag
		if relay.IdentityMap != nil {
			sent.IdentityMap, _ = json.Marshal(relay.IdentityMap)
		}
	}
	c.feed.relay(lane, sent)
	return nil
}
