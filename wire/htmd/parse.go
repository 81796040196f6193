package htmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// Parse reads one event from its JSON and checks its shape. It is stricter
// than encoding/json: keys are case-sensitive, and none that the event's type
// uses may be null. Unknown keys are dropped. Invalid UTF-8 and lone
// surrogates become U+FFFD.
func Parse(data []byte) (Event, error) {
	var p parser
	var event Event
	if err := p.parse(data, &event); err != nil {
		return Event{}, err
	}
	return event, nil
}

// UnmarshalJSON is [Parse].
func (e *Event) UnmarshalJSON(data []byte) (err error) {
	*e, err = Parse(data)
	return err
}

// parser turns members into an event. The first wrong member sticks in err.
type parser struct {
	members members
	err     error

	// Consecutive events nearly always repeat these, so they are not copied again.
	lastType, lastTarget string
}

func (p *parser) parse(data []byte, e *Event) error {
	if err := p.members.split(data); err != nil {
		return err
	}
	p.err = nil
	p.fill(e)
	if p.err == nil {
		p.err = e.check()
	}
	if p.err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, p.err)
	}
	return nil
}

func (p *parser) fill(e *Event) {
	*e = Event{Type: Type(p.repeatedText(keyType, &p.lastType)), Seq: p.seq()}
	switch e.Type {
	case TypeDocOpen:
		e.ID, e.SchemaVersion = p.text(keyID), p.text(keySchemaVersion)
	case TypeRegion:
		e.ID, e.Tag, e.Parent, e.Attrs = p.text(keyID), p.text(keyTag), p.optionalRegion(keyParent), p.attrs()
	case TypeStream:
		e.Target, e.Chunk = p.repeatedText(keyTarget, &p.lastTarget), p.text(keyChunk)
	case TypeRegionDone, TypeDocDone:
		e.ID = p.text(keyID)
	case TypeRegionReplace:
		e.ID, e.Body = p.text(keyID), p.text(keyBody)
	case TypeError:
		e.Message, e.Recoverable, e.Region = p.text(keyMessage), p.flag(keyRecoverable), p.optionalRegion(keyRegion)
	}
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) mismatch(k key, want string) {
	if p.members[k] == nil {
		p.fail(fmt.Errorf("%q is missing", keyNames[k]))
	} else {
		p.fail(fmt.Errorf("%q must be %s", keyNames[k], want))
	}
}

func (p *parser) text(k key) string {
	text, ok := unquote(p.members[k])
	if !ok {
		p.mismatch(k, "a string")
	}
	return text
}

func (p *parser) repeatedText(k key, last *string) string {
	raw := p.members[k]
	if len(raw) > 2 && raw[0] == '"' && string(raw[1:len(raw)-1]) == *last {
		return *last
	}
	text := p.text(k)
	if len(text) == len(raw)-2 && string(raw[1:len(raw)-1]) == text {
		*last = text
	}
	return text
}

func (p *parser) optionalRegion(k key) string {
	if p.members[k] == nil {
		return ""
	}
	id := p.text(k)
	p.fail(checkRegionID(id))
	return id
}

func (p *parser) flag(k key) bool {
	raw := string(p.members[k])
	if raw != "true" && raw != "false" {
		p.mismatch(k, "true or false")
	}
	return raw == "true"
}

// seq goes by the number's value as a double, so 2.0, 1e3 and -0 pass.
func (p *parser) seq() int64 {
	raw := p.members[keySeq]
	if seq, err := strconv.Atoi(string(raw)); err == nil {
		return int64(seq)
	}
	seq, err := strconv.ParseFloat(string(raw), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		p.mismatch(keySeq, "a number")
	case seq != math.Trunc(seq) || math.Abs(seq) > maxSeq:
		p.fail(errBadSeq)
	}
	return int64(seq)
}

func (p *parser) attrs() map[string]string {
	raw := p.members[keyAttrs]
	if raw == nil {
		return nil
	}
	var values map[string]json.RawMessage
	ok := bytes.HasPrefix(raw, []byte("{")) && json.Unmarshal(raw, &values) == nil
	delete(values, "__proto__")
	attrs := make(map[string]string, len(values))
	for name, value := range values {
		if attrs[name], ok = unquote(value); !ok {
			break
		}
	}
	if !ok {
		p.mismatch(keyAttrs, "an object of strings")
	}
	return attrs
}
