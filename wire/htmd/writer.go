package htmd

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrClosed is wrapped by the error for an event that comes after the end of
// its document, from a [Writer] or a [Document].
var ErrClosed = errors.New("closed")

// Writer makes the events of one document and numbers them from 0. A call
// fails, using no number, only for a malformed region id or after the end of
// the document. It does not check the order of calls, and is not safe for
// concurrent use.
type Writer struct {
	docID  string
	next   int64
	closed bool
}

// NewWriter starts a document.
func NewWriter(docID string) *Writer {
	return &Writer{docID: docID}
}

// RegionOptions describes a region.
type RegionOptions struct {
	Tag    string // "div" if empty
	Parent string // if empty, the region's id without its last segment
	Attrs  map[string]string
}

// ErrorOptions describes an error event.
type ErrorOptions struct {
	Recoverable bool   // the document goes on
	Region      string // the region concerned, if any
}

// Open announces the document.
func (w *Writer) Open() (Event, error) {
	return w.number(&Event{Type: TypeDocOpen, ID: w.docID, SchemaVersion: SchemaVersion})
}

// Region declares a region, which fixes its place among its siblings.
func (w *Writer) Region(id string, options RegionOptions) (Event, error) {
	return w.number(&Event{
		Type: TypeRegion, ID: id,
		Tag: cmp.Or(options.Tag, "div"), Parent: options.Parent, Attrs: options.Attrs,
	})
}

// Stream appends text to a region.
func (w *Writer) Stream(target, chunk string) (Event, error) {
	return w.number(&Event{Type: TypeStream, Target: target, Chunk: chunk})
}

// Done finishes a region and all inside it.
func (w *Writer) Done(id string) (Event, error) {
	return w.number(&Event{Type: TypeRegionDone, ID: id})
}

// Replace sets a region's text, removes the regions inside it and reopens it.
func (w *Writer) Replace(id, body string) (Event, error) {
	return w.number(&Event{Type: TypeRegionReplace, ID: id, Body: body})
}

// Error reports a failure. Unless it is recoverable, it ends the document.
func (w *Writer) Error(message string, options ErrorOptions) (Event, error) {
	return w.number(&Event{Type: TypeError, Message: message, Recoverable: options.Recoverable, Region: options.Region})
}

// Close ends the document.
func (w *Writer) Close() (Event, error) {
	return w.number(&Event{Type: TypeDocDone, ID: w.docID})
}

func (w *Writer) number(e *Event) (Event, error) {
	if err := e.check(); err != nil {
		return Event{}, err
	}
	if w.closed {
		return Event{}, fmt.Errorf("document %q is %w; start a new Writer for the next one", w.docID, ErrClosed)
	}
	e.Seq = w.next
	w.next++
	w.closed = e.endsDocument()
	return *e, nil
}

func (e *Event) endsDocument() bool {
	return e.Type == TypeDocDone || e.Type == TypeError && !e.Recoverable
}
