package guess

import (
	"bytes"
	"hash/maphash"
	"unicode/utf8"

	"htmlclay/server/merge/align"
)

// A feature is the hash of a word, of a tag, or of a link. A link is two words in a row with the
// tags between them, so links show what has moved. Its lowest bit is set.
type feature uint64

func (f feature) isLink() bool { return f&1 == 1 }

// Difference counts the features that a change of a text added, and as negatives those that it
// removed. It ignores white space, so reformatting is no difference.
type Difference map[feature]int32

const (
	// reach is how much unchanged text is read on each side of a change, for the links across its ends.
	reach = 160
	// A change of more bytes than this is sampled, if its difference is large too.
	largeChange = 64 << 10
	buckets     = 1 << 16
	keptBuckets = 512
)

var seed = maphash.MakeSeed()

// Compare returns the difference from before to after. Of a very large one it gives a sample,
// which has every feature that the steps have.
func Compare(before, after []byte, steps []Step) Difference {
	changes, size := changedRegions(before, after)
	each := func(visit func(feature, int32)) {
		for _, c := range changes {
			eachFeature(before[c.Old.From:c.Old.To], -1, visit)
			eachFeature(after[c.New.From:c.New.To], 1, visit)
		}
	}
	var kept *[buckets]bool
	if size > largeChange {
		kept = sample(each, steps)
	}
	counts := Difference{}
	each(func(f feature, count int32) {
		if kept == nil || kept[bucketOf(f)] {
			counts[f] += count
		}
	})
	difference := Difference{}
	for f, count := range counts {
		if count != 0 {
			difference[f] = count
		}
	}
	return difference
}

// RemovesWords reports whether some word or tag is rarer after the change.
func (d Difference) RemovesWords() bool {
	for f, count := range d {
		if count < 0 && !f.isLink() {
			return true
		}
	}
	return false
}

// Size counts the features that were added or removed.
func (d Difference) Size() (size int) {
	for _, count := range d {
		size += int(max(count, -count))
	}
	return size
}

func changedRegions(before, after []byte) (regions []align.Change, size int) {
	for _, c := range align.Gaps(align.Stretches(before, after), len(before), len(after)) {
		last := len(regions) - 1
		if last >= 0 && c.Old.From-regions[last].Old.To < 2*reach {
			regions[last] = regions[last].Through(c)
		} else {
			regions = append(regions, c)
		}
	}
	for i, c := range regions {
		head, tail := min(reach, c.Old.From), min(reach, len(before)-c.Old.To)
		// Starting at a tag, where there is one, keeps attributes from being read as words.
		if tag := bytes.IndexByte(before[c.Old.From-head:c.Old.From], '<'); tag >= 0 && tag < head/2 {
			head -= tag
		}
		regions[i].Old = align.Span{From: c.Old.From - head, To: c.Old.To + tail}
		regions[i].New = align.Span{From: c.New.From - head, To: c.New.To + tail}
		size += c.Old.Len() + c.New.Len()
	}
	return regions, size
}

func bucketOf(f feature) uint16 { return uint16(f >> 48) }

// sample picks buckets in which the features don't cancel out. So one new word in a large page
// that was reformatted is always found.
func sample(each func(func(feature, int32)), steps []Step) *[buckets]bool {
	sums, kept := new([buckets]feature), new([buckets]bool)
	each(func(f feature, count int32) { sums[bucketOf(f)] += f * feature(count) })
	for i, left := 0, keptBuckets; i < buckets && left > 0; i++ {
		if sums[i] != 0 {
			kept[i] = true
			left--
		}
	}
	for _, step := range steps {
		for f := range step.Difference {
			kept[bucketOf(f)] = sums[bucketOf(f)] != 0
		}
	}
	return kept
}

func eachFeature(text []byte, count int32, visit func(feature, int32)) {
	const mix = 0x9e3779b97f4a7c15
	var link feature
	eachWord(text, func(word []byte, inTag bool) {
		f := feature(maphash.Bytes(seed, word)) &^ 1
		visit(f, count)
		link = link*mix + f
		if !inTag {
			visit(link*mix|1, count)
			link = f
		}
	})
	visit(link*mix|1, count)
}

// eachWord visits the words and punctuation of a source. A tag's brackets and quotes are left out.
func eachWord(text []byte, visit func(word []byte, inTag bool)) {
	inTag := false
	for len(text) > 0 {
		size := 1
		switch c := text[0]; {
		case c <= ' ', inTag && (c == '"' || c == '\'' || c == '='):
		case c == '<' && bytes.HasPrefix(text, []byte("<br></")):
			size = len("<br>") // it only holds an empty line open
		case c == '<' || c == '>':
			inTag = c == '<'
		case c == '&' && bytes.HasPrefix(text, []byte("&nbsp;")):
			size = len("&nbsp;")
		case c >= utf8.RuneSelf && bytes.HasPrefix(text, []byte(align.NoBreakSpace)):
			size = len(align.NoBreakSpace)
		default:
			size = len(align.FirstWord(text))
			visit(text[:size], inTag)
		}
		text = text[size:]
	}
}
