package handler

import (
	"fmt"
	"strings"

	"htmlclay/wire"
	"htmlclay/wire/answer"
	"htmlclay/wire/htmd"
)

const (
	// fullFrame is the size at which a frame of events is posted and the next begun.
	fullFrame = 128 << 10
	// maxEvent leaves room in a frame for the envelope.
	maxEvent = wire.MaxFrame - 16<<10
	// maxReply is the size limit of an encoded reply, which keeps it whole in a status line.
	maxReply = 3500
)

// Say streams Markdown into the page, as the next part of the answer. Use either Say or Emit in one request.
func (r *Request) Say(text string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for text = strings.ToValidUTF8(text, "\uFFFD"); text != ""; {
		chunk := wire.Cut(text, htmd.MaxChunk)
		if err := r.emit(r.composer.Append(chunk)); err != nil {
			return err
		}
		text = text[len(chunk):]
	}
	return nil
}

// Emit streams .htmd events into the page, for an answer with regions. Pages that don't know events get its text as replies.
func (r *Request) Emit(events ...htmd.Event) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.emit(events)
}

// emit sends the events up to the first that is bad.
func (r *Request) emit(events []htmd.Event) (err error) {
	if r.transcript == nil {
		r.transcript = answer.NewTranscript()
	}
	var list, encoded []byte
	var text strings.Builder
	for _, event := range events {
		var added string
		if encoded = event.AppendJSON(encoded[:0]); len(encoded) > maxEvent {
			err = fmt.Errorf("the event with seq %d is too large for a frame of 1 MiB: send its text in smaller chunks", event.Seq)
		} else if err = event.Validate(); err == nil {
			added, err = r.transcript.Apply(event)
		}
		if err != nil {
			break
		}
		if len(list)+len(encoded) > fullFrame {
			if err := r.postEvents(list); err != nil {
				return err
			}
			list = nil
		}
		list = append(append(list, ','), encoded...)
		text.WriteString(added)
	}
	if err := r.postEvents(list); err != nil {
		return err
	}
	if err := r.postReplies(text.String()); err != nil {
		return err
	}
	return err
}

// postEvents takes encoded events, each with a comma before it.
func (r *Request) postEvents(list []byte) error {
	if len(list) == 0 {
		return nil
	}
	list[0] = '['
	return r.post(wire.Frame{Type: wire.TypeHTMD, Payload: append(list, ']')})
}

// postReplies sends a copy of the events' text.
func (r *Request) postReplies(text string) error {
	reply := wire.Reply{Redpen: 1, Text: text, Append: r.replied, HTMD: true}
	r.replied = r.replied || text != ""
	return r.postInParts(reply)
}

// postInParts sends a reply in as many status lines as it takes.
func (r *Request) postInParts(reply wire.Reply) error {
	for text := reply.Text; text != ""; text, reply.Append = text[len(reply.Text):], true {
		reply.Text = wire.Cut(text, maxReply)
		line := wire.JSON(reply)
		for len(line) > maxReply {
			reply.Text = wire.Cut(reply.Text, len(reply.Text)*maxReply/len(line)*9/10)
			line = wire.JSON(reply)
		}
		if err := r.post(wire.Frame{Type: wire.TypeStatus, Text: string(line)}); err != nil {
			return err
		}
	}
	return nil
}

// endAnswer closes the document that Say began, and sends the replies that had to wait for the final text.
func (r *Request) endAnswer(failure error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.transcript == nil {
		return nil
	}
	if r.composer.Started() {
		events := r.composer.Close
		if failure != nil {
			events = func() []htmd.Event { return r.composer.Fail(wire.Cut(failure.Error(), wire.MaxText)) }
		}
		if err := r.emit(events()); err != nil {
			return err
		}
	}
	rest, replaces := r.transcript.Rest()
	r.replied = r.replied && !replaces
	return r.postReplies(rest)
}
