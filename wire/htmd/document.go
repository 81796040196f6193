package htmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Limits bounds a [Document]. Reaching a limit is fine, and a zero field means
// its default.
type Limits struct {
	Regions       int // live regions, without the root; 1,000
	Depth         int // of a region, where the root is at 0; 32
	RegionBytes   int // of text in one region; 1,000,000
	DocumentBytes int // of text in all regions; 4,000,000
}

const defaultRegions = 1000

// ErrLimit is wrapped by the error for an event that would pass a limit.
var ErrLimit = errors.New("the document is over a limit")

// Document is the consumer's side: the tree of regions that events build. It
// is not safe for concurrent use.
type Document struct {
	limits   Limits
	regions  map[string]*Region
	bytes    int
	cursor   int64
	id       string
	opened   bool
	closed   bool
	complete bool
}

// NewDocument returns a document that has only its root region.
func NewDocument(limits Limits) *Document {
	return &Document{
		limits: Limits{
			Regions:       cmp.Or(limits.Regions, defaultRegions),
			Depth:         cmp.Or(limits.Depth, 32),
			RegionBytes:   cmp.Or(limits.RegionBytes, 1_000_000),
			DocumentBytes: cmp.Or(limits.DocumentBytes, 4_000_000),
		},
		regions: map[string]*Region{RootID: {ID: RootID, Tag: "div"}},
		cursor:  -1,
	}
}

// ID is the id that doc-open gave, if it came.
func (d *Document) ID() string { return d.id }

// Cursor is the Seq of the last applied event, or -1: the point to resume after.
func (d *Document) Cursor() int64 { return d.cursor }

// Closed reports whether doc-done, a fatal error or a limit has ended the document.
func (d *Document) Closed() bool { return d.closed }

// Complete reports whether doc-done has come. A stream that ends sooner was interrupted.
func (d *Document) Complete() bool { return d.complete }

// Region gives the live region with that id, or nil. [RootID] always exists.
func (d *Document) Region(id string) *Region { return d.regions[id] }

// Text joins the text of all regions in reading order, with a blank line
// between two regions.
func (d *Document) Text() string {
	var out strings.Builder
	d.regions[RootID].walk(func(r *Region) {
		if r.text.Len() == 0 {
			return
		}
		for out.Len() > 0 && !strings.HasSuffix(out.String(), "\n\n") {
			out.WriteByte('\n')
		}
		out.WriteString(r.Text())
	})
	return out.String()
}

// Apply takes the next event. One whose Seq is not past the cursor is a replay:
// it is not applied, and no error. An event that is malformed or out of order
// is refused with an error and changes nothing. One that would pass a limit is
// refused with [ErrLimit] and closes the document.
func (d *Document) Apply(e Event) (applied bool, err error) {
	if err := e.Validate(); err != nil || e.Seq <= d.cursor {
		return false, err
	}
	if d.closed {
		return false, fmt.Errorf("the document is %w: no event may follow its end", ErrClosed)
	}
	if err := d.apply(&e); err != nil {
		d.closed = errors.Is(err, ErrLimit)
		return false, err
	}
	d.cursor, d.closed = e.Seq, e.endsDocument()
	return true, nil
}

func (d *Document) apply(e *Event) error {
	switch e.Type {
	case TypeDocOpen:
		return d.open(e)
	case TypeRegion:
		return d.declare(e)
	case TypeStream:
		return d.stream(e.Target, e.Chunk)
	case TypeRegionDone:
		return d.finish(e.ID)
	case TypeRegionReplace:
		return d.replace(e.ID, e.Body)
	case TypeDocDone:
		if d.opened && e.ID != d.id {
			return fmt.Errorf("doc-done names document %.200q, but %.200q is open", e.ID, d.id)
		}
		d.complete = true
		return d.finish(RootID)
	default:
		return nil
	}
}

func (d *Document) open(e *Event) error {
	if e.SchemaVersion != SchemaVersion {
		return fmt.Errorf("schema version %.80q is not supported: send %q", e.SchemaVersion, SchemaVersion)
	}
	if d.cursor >= 0 {
		return errors.New("doc-open must be the first event")
	}
	d.id, d.opened = e.ID, true
	return nil
}

func (d *Document) declare(e *Event) error {
	if e.Parent != "" && d.isWithin(e.Parent, e.ID) {
		return fmt.Errorf("region %.200q would be its own ancestor", e.ID)
	}
	if d.regions[e.ID] != nil {
		return nil
	}
	region, err := d.create(e.ID, cmp.Or(e.Parent, impliedParent(e.ID)))
	if err == nil {
		region.Tag, region.Attrs = e.Tag, e.Attrs
	}
	return err
}

func (d *Document) stream(id, chunk string) error {
	region := d.regions[id]
	if region != nil && region.Done {
		return errDone(region)
	}
	region, err := d.reserve(id, region.size()+len(chunk), len(chunk))
	if err == nil {
		region.text.WriteString(chunk)
	}
	return err
}

func (d *Document) finish(id string) error {
	region, err := d.reserve(id, 0, 0)
	if err == nil && !region.Done {
		region.walk(func(r *Region) { r.Done = true })
	}
	return err
}

func (d *Document) replace(id, body string) error {
	freed := 0
	if region := d.regions[id]; region != nil {
		if region.parent != nil && region.parent.Done {
			return errDone(region.parent)
		}
		region.walk(func(r *Region) { freed += r.size() })
	}
	region, err := d.reserve(id, len(body), len(body)-freed)
	if err != nil {
		return err
	}
	for _, child := range region.Children {
		child.walk(func(r *Region) { delete(d.regions, r.ID) })
	}
	region.Children, region.Done = nil, false
	region.text.Reset()
	region.text.WriteString(body)
	return nil
}

// reserve finds or creates a region that is about to hold size bytes, which
// grows the document by growth. It changes nothing if it fails.
func (d *Document) reserve(id string, size, growth int) (region *Region, err error) {
	if region = d.regions[id]; region == nil {
		if _, _, err := d.place(id, impliedParent(id)); err != nil {
			return nil, err
		}
	}
	switch {
	case size > d.limits.RegionBytes:
		return nil, fmt.Errorf("%w of %d bytes of text in a region", ErrLimit, d.limits.RegionBytes)
	case d.bytes+growth > d.limits.DocumentBytes:
		return nil, fmt.Errorf("%w of %d bytes of text", ErrLimit, d.limits.DocumentBytes)
	}
	d.bytes += growth
	if region == nil {
		return d.create(id, impliedParent(id))
	}
	return region, nil
}
