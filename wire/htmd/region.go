package htmd

import (
	"fmt"
	"slices"
	"strings"
)

// Region is a part of a [Document], which alone may change it.
type Region struct {
	ID       string
	Tag      string // as the producer gave it: a renderer must vet it, and Attrs
	Attrs    map[string]string
	Done     bool      // if set, it is also set on all descendants
	Children []*Region // in order of creation; they follow the region's own text

	text   strings.Builder
	parent *Region
	depth  int
}

// Text is the region's own Markdown.
func (r *Region) Text() string { return r.text.String() }

func (r *Region) size() int {
	if r == nil {
		return 0
	}
	return r.text.Len()
}

func (r *Region) walk(visit func(*Region)) {
	visit(r)
	for _, child := range r.Children {
		child.walk(visit)
	}
}

func errDone(r *Region) error {
	return fmt.Errorf("region %.200q is done: only region-replace reopens it", r.ID)
}

// impliedParent gives id without its last segment, and "" for the root.
func impliedParent(id string) string {
	return id[:max(0, strings.LastIndexByte(id, '.'))]
}

// isWithin reports whether id is ancestor or lies in it, now or once created.
func (d *Document) isWithin(id, ancestor string) bool {
	for id != "" && id != ancestor {
		if region := d.regions[id]; region != nil && region.parent != nil {
			id = region.parent.ID
		} else {
			id = impliedParent(id)
		}
	}
	return id != ""
}

// place checks that a new region may be created. It gives the nearest ancestor
// that exists, and the ids to create below that, innermost first.
func (d *Document) place(id, parentID string) (anchor *Region, missing []string, err error) {
	missing = []string{id}
	for ; d.regions[parentID] == nil; parentID = impliedParent(parentID) {
		if missing = append(missing, parentID); len(missing) > d.limits.Depth {
			return nil, nil, d.errTooDeep()
		}
	}
	switch anchor = d.regions[parentID]; {
	case anchor.Done:
		return nil, nil, errDone(anchor)
	case anchor.depth+len(missing) > d.limits.Depth:
		return nil, nil, d.errTooDeep()
	case len(d.regions)-1+len(missing) > d.limits.Regions:
		return nil, nil, fmt.Errorf("%w of %d regions", ErrLimit, d.limits.Regions)
	}
	return anchor, missing, nil
}

func (d *Document) errTooDeep() error {
	return fmt.Errorf("%w of %d levels of regions", ErrLimit, d.limits.Depth)
}

// create adds a region and its missing ancestors.
func (d *Document) create(id, parentID string) (*Region, error) {
	region, missing, err := d.place(id, parentID)
	for _, id := range slices.Backward(missing) {
		child := &Region{ID: id, Tag: "div", parent: region, depth: region.depth + 1}
		region.Children = append(region.Children, child)
		d.regions[id], region = child, child
	}
	return region, err
}
