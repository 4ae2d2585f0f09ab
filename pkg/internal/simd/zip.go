package simd

import (
	"encoding/binary"

	"github.com/gsim/gsim/pkg/internal/fastmath"
)

const (
	// ZippedBytes hold a word of even bits and a word of odd ones.
	ZippedBytes = 16
	// ZipWords is the number of words that the assembly takes at a time.
	ZipWords = 4
)

// Unzip parts bytes into their even and odd bits, as many as fill even.
func Unzip(even, odd []uint64, zipped []byte) {
	whole := len(even) &^ (ZipWords - 1)
	if whole > 0 {
		active.unzip(even[:whole], odd[:whole], zipped[:whole*ZippedBytes])
	}
	unzipGo(even[whole:], odd[whole:], zipped[whole*ZippedBytes:])
}

// Zip undoes Unzip.
func Zip(even, odd []uint64, zipped []byte) {
	whole := len(even) &^ (ZipWords - 1)
	if whole > 0 {
		active.zip(even[:whole], odd[:whole], zipped[:whole*ZippedBytes])
	}
	zipGo(even[whole:], odd[whole:], zipped[whole*ZippedBytes:])
}

// unzipGo rotates the seven bits of each bit's index within two words, which takes six exchanges between them.
func unzipGo(even, odd []uint64, zipped []byte) {
	odd = odd[:len(even)]
	for w := range even {
		piece := (*[ZippedBytes]byte)(zipped[w*ZippedBytes:])
		a, b := binary.LittleEndian.Uint64(piece[:]), binary.LittleEndian.Uint64(piece[8:])
		a, b = fastmath.Exchange(a, b, 32, 0x00000000ffffffff)
		a, b = fastmath.Exchange(a, b, 16, 0x0000ffff0000ffff)
		a, b = fastmath.Exchange(a, b, 8, 0x00ff00ff00ff00ff)
		a, b = fastmath.Exchange(a, b, 4, 0x0f0f0f0f0f0f0f0f)
		a, b = fastmath.Exchange(a, b, 2, 0x3333333333333333)
		even[w], odd[w] = fastmath.Exchange(a, b, 1, 0x5555555555555555)
	}
}

func zipGo(even, odd []uint64, zipped []byte) {
	odd = odd[:len(even)]
	for w := range even {
		a, b := fastmath.Exchange(even[w], odd[w], 1, 0x5555555555555555)
		a, b = fastmath.Exchange(a, b, 2, 0x3333333333333333)
		a, b = fastmath.Exchange(a, b, 4, 0x0f0f0f0f0f0f0f0f)
		a, b = fastmath.Exchange(a, b, 8, 0x00ff00ff00ff00ff)
		a, b = fastmath.Exchange(a, b, 16, 0x0000ffff0000ffff)
		a, b = fastmath.Exchange(a, b, 32, 0x00000000ffffffff)
		piece := (*[ZippedBytes]byte)(zipped[w*ZippedBytes:])
		binary.LittleEndian.PutUint64(piece[:], a)
		binary.LittleEndian.PutUint64(piece[8:], b)
	}
}
