package htmd

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient has JSON read as JavaScript reads it: the last of two like keys wins, and bad text becomes U+FFFD.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var writing = json.JoinOptions(lenient, json.Deterministic(true))

// encoded has the keys in the protocol's order. A pointer is for a key that is written even when it is empty.
type encoded struct {
	Type          Type              `json:"type"`
	Seq           int64             `json:"seq"`
	ID            *string           `json:"id,omitzero"`
	SchemaVersion *string           `json:"schemaVersion,omitzero"`
	Tag           *string           `json:"tag,omitzero"`
	Parent        string            `json:"parent,omitzero"`
	Attrs         map[string]string `json:"attrs,omitzero"`
	Target        *string           `json:"target,omitzero"`
	Chunk         *string           `json:"chunk,omitzero"`
	Body          *string           `json:"body,omitzero"`
	Message       *string           `json:"message,omitzero"`
	Recoverable   *bool             `json:"recoverable,omitzero"`
	Region        string            `json:"region,omitzero"`
}

// MarshalJSON is [Event.AppendJSON] for an event that passes [Event.Validate].
func (e Event) MarshalJSON() ([]byte, error) {
	if err := e.Validate(); err != nil {
		return nil, err
	}
	return e.AppendJSON(nil), nil
}

// AppendJSON appends the event as one line of JSON, without a line end and
// without validating it. Keys are in the protocol's order, and only what JSON
// demands is escaped. Invalid UTF-8 becomes U+FFFD.
func (e Event) AppendJSON(b []byte) []byte {
	out := encoded{Type: e.Type, Seq: e.Seq}
	switch e.Type {
	case TypeDocOpen:
		out.ID, out.SchemaVersion = &e.ID, &e.SchemaVersion
	case TypeRegion:
		out.ID, out.Tag, out.Parent, out.Attrs = &e.ID, &e.Tag, e.Parent, e.Attrs
	case TypeStream:
		out.Target, out.Chunk = &e.Target, &e.Chunk
	case TypeRegionDone, TypeDocDone:
		out.ID = &e.ID
	case TypeRegionReplace:
		out.ID, out.Body = &e.ID, &e.Body
	case TypeError:
		out.Message, out.Recoverable, out.Region = &e.Message, &e.Recoverable, e.Region
	}
	buffer := bytes.NewBuffer(b)
	_ = json.MarshalWrite(buffer, &out, writing) // every value of these types has an encoding
	return buffer.Bytes()
}
