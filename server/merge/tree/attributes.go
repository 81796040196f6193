package tree

import (
	"slices"

	"htmlclay/server/scan"
)

// Attribute is an attribute of a start tag.
type Attribute struct {
	Name  string // in lower case
	Value string // decoded
	scan.Attribute
}

// hashAttributes hashes the attributes from an offset on, in any order, and
// returns where the last one ends. Of two with one name, the first counts.
func (s *scanner) hashAttributes(at int) (sum uint64, end int) {
	var few [16]uint64
	names := few[:0]
	s.seen = nil
	for {
		a, ok := scan.NextAttribute(s.src, at)
		if !ok {
			return sum, at
		}
		at = a.To
		s.scratch = appendLower(s.scratch[:0], s.src[a.From:a.NameEnd])
		name := hashBytes(s.scratch)
		switch {
		case slices.Contains(names, name) || s.seen[name]:
			continue
		case len(names) < len(few):
			names = append(names, name)
		case s.seen == nil:
			s.seen = map[uint64]bool{name: true}
		default:
			s.seen[name] = true
		}
		value := s.src[a.ValueFrom:a.ValueTo]
		if needsDecoding(value) {
			s.scratch = decode(s.scratch[:0], value, inAttribute, nil)
			value = s.scratch
		}
		sum += mix(name, hashBytes(value))
	}
}

func tagHash(name *name, attributes uint64) uint64 { return mix(name.hash, attributes) }

// Tag returns an element's start tag, made up if the source has none.
func (n *Node) Tag() []byte {
	switch {
	case n.extra != nil:
		return n.extra.tag
	case n.tag == n.tagEnd:
		return []byte("<" + n.name.text + ">")
	}
	return n.doc.src[n.tag:n.tagEnd]
}

// WithTag returns a stand-in for the element's start, with other attributes.
func (n *Node) WithTag(tag []byte) *Node {
	changed := *n
	changed.setTag(tag)
	changed.extra.replaced = true
	return &changed
}

// WithName returns a stand-in for the element's tags that has another name, in lower case.
func (n *Node) WithName(name string) *Node {
	changed := *n
	changed.name = n.doc.reader.names.lookup([]byte(name))
	changed.flags |= renamed
	tag := n.Tag()
	return changed.WithTag(slices.Concat([]byte("<"+name), tag[scan.NameEnd(tag, 1):]))
}

func (n *Node) setTag(tag []byte) {
	s := scanner{src: tag}
	attributes, _ := s.hashAttributes(scan.NameEnd(tag, 1))
	n.extra, n.TagHash = &extra{tag: tag}, tagHash(n.name, attributes)
}

// Attributes returns an element's attributes in the order of Tag, repeated
// names included, and the offset in Tag at which another could be added.
func (n *Node) Attributes() (list []Attribute, end int) {
	tag := n.Tag()
	end = scan.NameEnd(tag, 1)
	for a, ok := scan.NextAttribute(tag, end); ok; a, ok = scan.NextAttribute(tag, end) {
		name := appendLower(nil, tag[a.From:a.NameEnd])
		value := decode(nil, tag[a.ValueFrom:a.ValueTo], inAttribute, nil)
		list, end = append(list, Attribute{string(name), string(value), a}), a.To
	}
	return list, end
}

// AttributesByName returns the attributes that a browser keeps.
func (n *Node) AttributesByName() map[string]Attribute {
	list, _ := n.Attributes()
	byName := make(map[string]Attribute, len(list))
	for _, a := range slices.Backward(list) {
		byName[a.Name] = a
	}
	return byName
}

// ID returns a hash of the element's name and its data-id or else its id, or
// zero if it has neither. The head and the body need none.
func (n *Node) ID() uint64 {
	if n.Kind != Element {
		return 0
	}
	if n.Skeleton() {
		return n.name.hash
	}
	tag := n.Tag()
	for _, name := range [...]string{"data-id", "id"} {
		if value := attributeValue(tag, name); len(value) > 0 {
			return mix(n.name.hash, hashBytes(value))
		}
	}
	return 0
}

func attributeValue(tag []byte, name string) []byte {
	for a, ok := scan.NextAttribute(tag, scan.NameEnd(tag, 1)); ok; a, ok = scan.NextAttribute(tag, a.To) {
		if scan.EqualFold(tag[a.From:a.NameEnd], name) {
			return decode(nil, tag[a.ValueFrom:a.ValueTo], inAttribute, nil)
		}
	}
	return nil
}
