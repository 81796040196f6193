package safebolt

import (
	"bytes"

	bolt "go.etcd.io/bbolt"
)

// Bucket is a bucket within a View or an Update. The first failure sticks: from
// then on reads find nothing and writes do nothing, and the View or Update
// returns it. A nil Bucket is empty.
type Bucket struct {
	failure *error
	root    *page        // nil if this Update made the bucket
	live    *bolt.Bucket // nil in a View
}

func (b *Bucket) usable() bool { return b != nil && *b.failure == nil }

func (b *Bucket) fail(err error) {
	if *b.failure == nil {
		*b.failure = err
	}
}

// descend checks the pages down to a leaf, taking the entry that choose picks in each.
func (b *Bucket) descend(choose func(*page) int) (leaf *page) {
	if !b.usable() {
		return nil
	}
	p := b.root
	for p != nil && !p.isLeaf() {
		var err error
		p, err = p.child(choose(p))
		b.fail(err)
	}
	return p
}

// locate checks the pages that lead to a key. The leaf is nil unless the key was there at the last commit.
func (b *Bucket) locate(key []byte) (leaf *page, i int) {
	leaf = b.descend(func(p *page) int { return p.find(key) })
	if leaf == nil || leaf.count() == 0 {
		return nil, 0
	}
	if i = leaf.find(key); !bytes.Equal(leaf.key(i), key) {
		return nil, 0
	}
	return leaf, i
}

// Get returns a value, or nil. It must not be changed, or kept past the transaction.
func (b *Bucket) Get(key []byte) []byte {
	leaf, i := b.locate(key)
	switch {
	case !b.usable():
		return nil
	case b.live != nil:
		return b.live.Get(key)
	case leaf == nil:
		return nil
	}
	value := leaf.value(i)
	if value == nil {
		b.fail(damageAt(leaf.id))
	}
	return value
}

// Bucket returns a bucket in this one, or nil.
func (b *Bucket) Bucket(name []byte) *Bucket {
	leaf, i := b.locate(name)
	if !b.usable() {
		return nil
	}
	inner := &Bucket{failure: b.failure}
	if leaf != nil {
		var err error
		inner.root, err = leaf.child(i)
		b.fail(err)
	}
	if b.usable() && b.live != nil {
		if inner.live = b.live.Bucket(name); inner.live == nil {
			return nil
		}
		inner.live.FillPercent = fillPercent(inner.root)
	}
	if inner.root == nil && inner.live == nil {
		return nil
	}
	return inner
}

// fillPercent packs numbered buckets full, as their keys only ever rise.
func fillPercent(root *page) float64 {
	if root == nil || root.shape.Keys >= Numbered {
		return 1
	}
	return bolt.DefaultFillPercent
}

// First returns the first key as of the last commit, or nil.
func (b *Bucket) First() []byte { return b.edge(func(*page) int { return 0 }) }

// Last returns the last key as of the last commit, or nil.
func (b *Bucket) Last() []byte { return b.edge(func(p *page) int { return p.count() - 1 }) }

func (b *Bucket) edge(choose func(*page) int) []byte {
	leaf := b.descend(choose)
	if leaf == nil || leaf.count() == 0 {
		return nil
	}
	return leaf.key(choose(leaf))
}

// Keys returns all keys as of the last commit.
func (b *Bucket) Keys() (keys [][]byte) {
	for from := b.First(); from != nil; {
		leaf := b.descend(func(p *page) int { return p.find(from) })
		if leaf == nil {
			return nil
		}
		for i := range leaf.count() {
			keys = append(keys, leaf.key(i))
		}
		from = leaf.limit
	}
	return keys
}

// Sequence returns the number that bbolt keeps with each bucket.
func (b *Bucket) Sequence() uint64 {
	switch {
	case !b.usable():
		return 0
	case b.live != nil:
		return b.live.Sequence()
	}
	return b.root.sequence
}

// SetSequence sets that number.
func (b *Bucket) SetSequence(sequence uint64) {
	if b.usable() && b.live.Sequence() != sequence {
		b.fail(b.live.SetSequence(sequence))
	}
}

// Put sets a value, which must not change until the Update has ended.
func (b *Bucket) Put(key, value []byte) {
	if b.locate(key); b.usable() {
		b.fail(b.live.Put(key, value))
	}
}

// Ensure returns a bucket in this one, and makes it if it is not there.
func (b *Bucket) Ensure(name []byte) *Bucket {
	if inner := b.Bucket(name); inner != nil || !b.usable() {
		return inner
	}
	_, err := b.live.CreateBucket(name)
	b.fail(err)
	return b.Bucket(name)
}

// Delete removes a value or a bucket, if it is there.
func (b *Bucket) Delete(key []byte) {
	b.checkNeighbours(key)
	if leaf, i := b.locate(key); leaf != nil && leaf.leadsOn(i) {
		b.fail(leaf.source.walk(leaf.next(i), func(*page) bool { return true }))
	}
	switch {
	case !b.usable():
	case b.live.Bucket(key) != nil:
		b.fail(b.live.DeleteBucket(key))
	default:
		b.fail(b.live.Delete(key))
	}
}

// checkNeighbours checks the pages that bbolt may join with those that lead to a key.
func (b *Bucket) checkNeighbours(key []byte) {
	var path []*page
	leaf := b.descend(func(p *page) int {
		path = append(path, p)
		return p.find(key)
	})
	for _, on := range append(path, leaf) {
		if on == nil || on.depth == 0 {
			continue
		}
		b.locate(on.limit)
		b.descend(func(p *page) int {
			i := p.find(on.first)
			if bytes.Equal(p.key(i), on.first) {
				return max(i-1, 0)
			}
			return i
		})
	}
}
