// Package answer converts between the forms that a handler's answer takes: frames, .htmd events and plain text.
package answer

import (
	"encoding/json"

	"htmlclay/wire"
	"htmlclay/wire/htmd"
)

// The names in a document that is made from plain text.
const (
	docID  = "htmd"
	region = "$.body"
)

// Composer makes a one-region document from text. The zero value is ready.
type Composer struct{ next int64 }

// Started reports whether the document has any events.
func (c *Composer) Started() bool { return c.next > 0 }

// Append gives the events that add text.
func (c *Composer) Append(text string) []htmd.Event {
	return c.number(htmd.Event{Type: htmd.TypeStream, Target: region, Chunk: text})
}

// Close gives the events that complete the document.
func (c *Composer) Close() []htmd.Event {
	return c.number(htmd.Event{Type: htmd.TypeRegionDone, ID: region}, htmd.Event{Type: htmd.TypeDocDone, ID: docID})
}

// Fail gives the events that end the document with a fatal error.
func (c *Composer) Fail(message string) []htmd.Event {
	return c.number(htmd.Event{Type: htmd.TypeError, Message: message})
}

func (c *Composer) number(events ...htmd.Event) []htmd.Event {
	if !c.Started() {
		events = append([]htmd.Event{
			{Type: htmd.TypeDocOpen, ID: docID, SchemaVersion: htmd.SchemaVersion},
			{Type: htmd.TypeRegion, ID: region, Tag: "div"},
		}, events...)
	}
	for i := range events {
		events[i].Seq = c.next
		c.next++
	}
	return events
}

// Reader gives the answer in one request's frames as events, whether
// the handler sent events or replies. The zero value is ready.
type Reader struct {
	composer Composer
	// native is set once the handler has sent events, and closed once they have ended the document.
	native, closed bool
}

// Events gives what the next frame adds. A failed request's document ends with a fatal error event.
func (r *Reader) Events(frame wire.Frame) []htmd.Event {
	reply, isReply := frame.Reply()
	switch {
	case frame.Type == wire.TypeHTMD:
		return r.unpack(frame.Payload)
	case frame.Type == wire.TypeError && !r.closed:
		return r.composer.Fail(frame.Text)
	case r.native || reply.HTMD:
		return nil
	case frame.Type == wire.TypeDone:
		return append(r.closingWords(frame.Text), r.composer.Close()...)
	case isReply && (reply.Append || !r.composer.Started()):
		return r.composer.Append(reply.Text)
	case isReply:
		return r.composer.number(htmd.Event{Type: htmd.TypeRegionReplace, ID: region, Body: reply.Text})
	}
	return nil
}

// closingWords makes the text of a done frame the answer's last paragraph.
func (r *Reader) closingWords(text string) []htmd.Event {
	switch {
	case text == "":
		return nil
	case r.composer.Started():
		text = "\n\n" + text
	}
	return r.composer.Append(text)
}

func (r *Reader) unpack(payload []byte) []htmd.Event {
	var events []htmd.Event
	if err := json.Unmarshal(payload, &events); err != nil {
		r.native, r.closed = true, true
		return r.composer.Fail("the handler sent a bad event: " + err.Error())
	}
	for _, e := range events {
		r.native = true
		r.composer.next = max(r.composer.next, e.Seq+1)
		r.closed = r.closed || e.Type == htmd.TypeDocDone || e.Type == htmd.TypeError && !e.Recoverable
	}
	return events
}
