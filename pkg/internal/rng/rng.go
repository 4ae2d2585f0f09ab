// Package rng derives independent random streams from one seed.
//
// A stream is named by a path: seed, stage, purpose, and the individuals or
// chromosome concerned. It therefore depends neither on the order in which work
// is done nor on what other stages draw from the same seed.
package rng

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strconv"
)

// Key names a random stream.
type Key [sha256.Size]byte

// New returns the key of a seed and the first steps of a path.
func New(seed uint64, path ...string) Key {
	var root Key
	binary.LittleEndian.PutUint64(root[:], seed)
	return root.With(path...)
}

// With extends the key's path.
func (k Key) With(path ...string) Key {
	for _, step := range path {
		k = sha256.Sum256(append(k[:], step...))
	}
	return k
}

// At extends the key's path by an index.
func (k Key) At(index int) Key { return k.With(strconv.Itoa(index)) }

// Uint64 is one uniform draw. Sorting items by the draws of their own keys
// shuffles them in a way that ignores their order and their neighbours.
func (k Key) Uint64() uint64 { return binary.LittleEndian.Uint64(k[16:]) }

// Tag is a short name for the key, fit for table metadata.
func (k Key) Tag() string { return hex.EncodeToString(k[24:]) }

// Source returns the start of the key's stream. Hot loops call it directly.
func (k Key) Source() *rand.PCG {
	return rand.NewPCG(binary.LittleEndian.Uint64(k[:]), binary.LittleEndian.Uint64(k[8:]))
}

// Rand returns the start of the key's stream, with the usual distributions.
func (k Key) Rand() *rand.Rand { return rand.New(k.Source()) }
