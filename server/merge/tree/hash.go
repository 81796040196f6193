package tree

import (
	"hash/maphash"
	"math/bits"
)

// Siblings are hashed as a polynomial modulo a prime, so the result does not
// depend on how they are folded into runs.
const (
	prime = 1<<61 - 1
	radix = 0x0d6e8feb86659fd9
)

var seed = maphash.MakeSeed()

func hashBytes(b []byte) uint64 { return maphash.Bytes(seed, b) }

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

func reduce(x uint64) uint64 {
	x = x&prime + x>>61
	if x >= prime {
		x -= prime
	}
	return x
}

func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return reduce(high<<3 | low>>61 + low&prime)
}

// extend appends count siblings with the given hash to a sum.
func extend(sum, hash uint64, count int32) uint64 {
	for power := uint64(radix); ; power = multiply(power, power) {
		if count&1 != 0 {
			sum = multiply(sum, power)
		}
		if count >>= 1; count == 0 {
			return reduce(sum + reduce(hash))
		}
	}
}

// Digest predicts the Hash of an element that is being put together.
type Digest struct {
	sum  uint64
	text *maphash.Hash
}

// AddText appends text, joining it to any text just before it.
func (d *Digest) AddText(text []byte) {
	if len(text) == 0 {
		return
	}
	if d.text == nil {
		d.text = new(maphash.Hash)
		d.text.SetSeed(seed)
	}
	_, _ = d.text.Write(text) // never fails
}

// Add appends an element or a comment, or a run of count siblings.
func (d *Digest) Add(hash uint64, count int) {
	d.endText()
	d.sum = extend(d.sum, hash, int32(count))
}

// Sum returns the hash of the siblings so far.
func (d *Digest) Sum() uint64 {
	d.endText()
	return d.sum
}

// Element returns the hash of an element with this tag and the content so far.
func (d *Digest) Element(tag *Node) uint64 { return mix(tag.TagHash, d.Sum()) }

func (d *Digest) endText() {
	if d.text != nil {
		d.sum = extend(d.sum, d.text.Sum64(), 1)
		d.text = nil
	}
}

// summarize returns the hash, size, count and inherited flags of siblings.
func summarize(nodes []Node) (sum uint64, size, count int32, inherited flags) {
	for i := range nodes {
		n := &nodes[i]
		if n.Kind == Text && n.extra != nil {
			n.measureText()
		}
		sum = extend(sum, n.Hash, n.count)
		size += n.size
		count += n.count
		inherited |= n.flags & (irregular | omitsTags)
	}
	return sum, size, count, inherited
}
