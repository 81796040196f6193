// Package htmd reads and writes .htmd, a protocol that streams a Markdown
// document as numbered events.
//
// A producer makes events with [StreamText] or a [Writer] and sends them with
// [Serve], [Write] or an [Encoder]. A consumer gets them from [Read] or
// [ReadResponse], which check each event's shape, and applies them to a
// [Document], which checks their order and keeps the text.
package htmd

import (
	"errors"
	"fmt"
)

// SchemaVersion is the version that a Writer produces and a Document accepts.
const SchemaVersion = "0.1"

// RootID names the region that every document starts with.
const RootID = "$"

// maxSeq is the largest whole number that JavaScript holds exactly.
const maxSeq = 1<<53 - 1

// Type is the kind of an event.
type Type string

// The seven kinds of event, each with the fields of [Event] that it uses.
const (
	TypeDocOpen       Type = "doc-open"       // ID, SchemaVersion
	TypeRegion        Type = "region"         // ID, Tag; optionally Parent, Attrs
	TypeStream        Type = "stream"         // Target, Chunk
	TypeRegionDone    Type = "region-done"    // ID
	TypeRegionReplace Type = "region-replace" // ID, Body
	TypeDocDone       Type = "doc-done"       // ID
	TypeError         Type = "error"          // Message, Recoverable; optionally Region
)

// Event is one message. Fields that its Type does not use are never encoded.
type Event struct {
	Type Type
	Seq  int64

	ID            string // of the document or of the region
	SchemaVersion string
	Tag           string
	Parent        string
	Attrs         map[string]string
	Target        string
	Chunk         string
	Body          string
	Message       string
	Recoverable   bool
	Region        string
}

// Every error about an event's shape wraps one of these.
var (
	ErrSyntax  = errors.New("not valid JSON")
	ErrInvalid = errors.New("not a valid wire event")
)

// Validate checks the event's shape. Whether it may come next is for a
// [Document] to say.
func (e Event) Validate() error {
	if err := e.check(); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

func (e *Event) check() error {
	if e.Seq < 0 || e.Seq > maxSeq {
		return errBadSeq
	}
	switch e.Type {
	case TypeDocOpen, TypeDocDone:
		return nil
	case TypeRegion:
		if err := checkRegionID(e.ID); err != nil || e.Parent == "" {
			return err
		}
		return checkRegionID(e.Parent)
	case TypeStream:
		return checkRegionID(e.Target)
	case TypeRegionDone, TypeRegionReplace:
		return checkRegionID(e.ID)
	case TypeError:
		if e.Region == "" {
			return nil
		}
		return checkRegionID(e.Region)
	}
	return fmt.Errorf("unknown type %.80q", e.Type)
}

var errBadSeq = errors.New(`"seq" must be a whole number from 0 to 2^53-1`)

func checkRegionID(id string) error {
	if !isRegionID(id) {
		return fmt.Errorf(`invalid region id %.200q: write "$" and then segments of letters, digits, "_" or "-", as in "$.answer.part-1"`, id)
	}
	return nil
}

func isRegionID(id string) bool {
	if id == "" || id[0] != '$' || id[len(id)-1] == '.' {
		return false
	}
	for i := 1; i < len(id); i++ {
		c := id[i]
		inSegment := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-'
		if startsSegment := c == '.' && id[i-1] != '.'; !startsSegment && (!inSegment || i == 1) {
			return false
		}
	}
	return true
}
