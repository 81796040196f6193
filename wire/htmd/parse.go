package htmd

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads one event from its JSON and checks its shape. It is stricter
// than encoding/json: keys are case-sensitive, and none that the event's type
// uses may be null. Unknown keys are dropped. Invalid UTF-8 and lone
// surrogates become U+FFFD.
func Parse(data []byte) (Event, error) { return new(parser).parse(data) }

// UnmarshalJSON is [Parse].
func (e *Event) UnmarshalJSON(data []byte) (err error) {
	*e, err = Parse(data)
	return err
}

// members are the known keys of one object. They stay raw, since a key that the event's type doesn't use may hold anything.
type members struct {
	Type          jsontext.Value `json:"type"`
	Seq           jsontext.Value `json:"seq"`
	ID            jsontext.Value `json:"id"`
	SchemaVersion jsontext.Value `json:"schemaVersion"`
	Tag           jsontext.Value `json:"tag"`
	Parent        jsontext.Value `json:"parent"`
	Attrs         jsontext.Value `json:"attrs"`
	Target        jsontext.Value `json:"target"`
	Chunk         jsontext.Value `json:"chunk"`
	Body          jsontext.Value `json:"body"`
	Message       jsontext.Value `json:"message"`
	Recoverable   jsontext.Value `json:"recoverable"`
	Region        jsontext.Value `json:"region"`
}

// parser turns members into an event. The first wrong member sticks in err.
type parser struct {
	members members
	err     error
	scratch []byte
}

func (p *parser) parse(data []byte) (Event, error) {
	// Nearly every event has these four, so their buffers are used again.
	last := &p.members
	p.members = members{Type: last.Type[:0], Seq: last.Seq[:0], Target: last.Target[:0], Chunk: last.Chunk[:0]}
	p.err = nil
	if err := p.split(data); err != nil {
		return Event{}, err
	}
	event := p.event()
	p.fail(event.check())
	if p.err != nil {
		return Event{}, fmt.Errorf("%w: %w", ErrInvalid, p.err)
	}
	return event, nil
}

func (p *parser) split(data []byte) error {
	isObject := jsontext.Value(data).Kind() == '{'
	var into any = &p.members
	if !isObject {
		into = new(jsontext.Value) // only to tell bad JSON from a bad event
	}
	if err := json.Unmarshal(data, into, lenient); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = syntax.Err
		}
		return fmt.Errorf("%w: %w", ErrSyntax, err)
	}
	if !isObject {
		return fmt.Errorf("%w: expected an object", ErrInvalid)
	}
	return nil
}

func (p *parser) event() Event {
	m := &p.members
	e := Event{Type: Type(p.text("type", m.Type)), Seq: p.seq(m.Seq)}
	switch e.Type {
	case TypeDocOpen:
		e.ID = p.text("id", m.ID)
		e.SchemaVersion = p.text("schemaVersion", m.SchemaVersion)
	case TypeRegion:
		e.ID = p.text("id", m.ID)
		e.Tag = p.text("tag", m.Tag)
		e.Parent = p.optionalRegion("parent", m.Parent)
		e.Attrs = p.attrs(m.Attrs)
	case TypeStream:
		e.Target = p.text("target", m.Target)
		e.Chunk = p.text("chunk", m.Chunk)
	case TypeRegionDone, TypeDocDone:
		e.ID = p.text("id", m.ID)
	case TypeRegionReplace:
		e.ID = p.text("id", m.ID)
		e.Body = p.text("body", m.Body)
	case TypeError:
		e.Message = p.text("message", m.Message)
		e.Recoverable = p.flag("recoverable", m.Recoverable)
		e.Region = p.optionalRegion("region", m.Region)
	}
	return e
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) mismatch(key string, raw jsontext.Value, want string) {
	if len(raw) == 0 {
		p.fail(fmt.Errorf("%q is missing", key))
	} else {
		p.fail(fmt.Errorf("%q must be %s", key, want))
	}
}

func (p *parser) text(key string, raw jsontext.Value) string {
	if raw.Kind() != '"' {
		p.mismatch(key, raw, "a string")
		return ""
	}
	return p.unquote(raw)
}

func (p *parser) unquote(raw jsontext.Value) string {
	p.scratch, _ = jsontext.AppendUnquote(p.scratch[:0], raw) // it reports bad text, which it has also replaced
	return string(p.scratch)
}

func (p *parser) optionalRegion(key string, raw jsontext.Value) string {
	if len(raw) == 0 {
		return ""
	}
	id := p.text(key, raw)
	p.fail(checkRegionID(id))
	return id
}

func (p *parser) flag(key string, raw jsontext.Value) bool {
	if kind := raw.Kind(); kind != 't' && kind != 'f' {
		p.mismatch(key, raw, "true or false")
	}
	return raw.Kind() == 't'
}

// seq goes by the number's value as a double, so 2.0, 1e3 and -0 pass.
func (p *parser) seq(raw jsontext.Value) int64 {
	seq, err := strconv.ParseFloat(string(raw), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		p.mismatch("seq", raw, "a number")
	case seq != math.Trunc(seq) || math.Abs(seq) > maxSeq:
		p.fail(errBadSeq)
	}
	return int64(seq)
}

func (p *parser) attrs(raw jsontext.Value) map[string]string {
	if len(raw) == 0 {
		return nil
	}
	var values map[string]jsontext.Value
	ok := raw.Kind() == '{' && json.Unmarshal(raw, &values, lenient) == nil
	delete(values, "__proto__")
	attrs := make(map[string]string, len(values))
	for name, value := range values {
		ok = ok && value.Kind() == '"'
		attrs[name] = p.unquote(value)
	}
	if !ok {
		p.mismatch("attrs", raw, "an object of strings")
	}
	return attrs
}
