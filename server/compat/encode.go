package compat

import (
	"fmt"
	"iter"
	"sync"
	"unicode/utf8"

	"htmlclay/wire"
)

const pieceSize = 64 << 10

// encoder gives the JSON of the frame with that number.
type encoder func(seq int64) iter.Seq[[]byte]

// whole encodes a message once, for all the streams that send it.
func whole(message func(seq int64) any) encoder {
	return func(seq int64) iter.Seq[[]byte] {
		encoded := sync.OnceValue(func() []byte { return wire.JSON(message(seq)) })
		return func(yield func([]byte) bool) { yield(encoded()) }
	}
}

// savedPage encodes a snapshot a piece at a time, since viewing tabs are sent a page of any size.
func savedPage(html []byte, seq int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		more := yield([]byte(`{"html":"`))
		for rest := html; more && len(rest) > 0; {
			end := min(len(rest), pieceSize)
			for end < len(rest) && !utf8.RuneStart(rest[end]) {
				end++
			}
			quoted := wire.JSON(string(rest[:end]))
			more, rest = yield(quoted[1:len(quoted)-1]), rest[end:]
		}
		if more {
			yield(fmt.Appendf(nil, `","sender":%q,"seq":%d}`, fileSystem, seq))
		}
	}
}
