package history

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"

	"htmlclay/server/history/safebolt"
)

// maxMendable bounds the odds that worse damage passes for one flipped bit, to 1 in 500.
const maxMendable = 1 << 20

// mend returns data if it has that CRC-32, or a corrected copy if one bit is
// flipped, or else nil. Many versions may build on one record or blob, and a
// CRC's error tells which bit it is.
func (f *findings) mend(data []byte, checksum uint32) []byte {
	wrong := crc32.ChecksumIEEE(data) ^ checksum
	if wrong == 0 {
		return data
	}
	if bits.OnesCount32(wrong) == 1 { // The bit is in the checksum.
		f.mended = true
		return data
	}
	if len(data) > maxMendable {
		return nil
	}
	// effect is what flipping this bit does to the CRC.
	effect := uint32(1)
	for bit := 8*len(data) - 1; bit >= 0; bit-- {
		effect = effect>>1 ^ crc32.IEEE*(effect&1)
		if effect == wrong {
			f.mended, data = true, bytes.Clone(data)
			data[bit/8] ^= 1 << (bit % 8)
			return data
		}
	}
	return nil
}

// unseal is mend for a value whose safebolt.Seal is kept beside it. Older releases
// write no seals and leave old ones in place, so one for another length doesn't count.
func (f *findings) unseal(data []byte, seal uint64) []byte {
	if uint64(len(data)) != seal>>32 {
		return data
	}
	return f.mend(data, uint32(seal))
}

// sealed puts its Seal before data.
func sealed(data []byte) []byte {
	return append(binary.BigEndian.AppendUint64(nil, safebolt.Seal(data)), data...)
}

// unsealed gives nil for damaged data.
func unsealed(stored []byte) []byte {
	if len(stored) < 8 || binary.BigEndian.Uint64(stored) != safebolt.Seal(stored[8:]) {
		return nil
	}
	return bytes.Clone(stored[8:])
}
