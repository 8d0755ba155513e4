package sqlite

import "math"

// Stream is the state of keyed randomness. It mixes as tick.c does, with the
// SplitMix64 finaliser; recordings depend on every bit.
type Stream uint64

// NewStream starts the randomness of one system on one tick.
func NewStream(seed uint64, tick int64, system string) Stream {
	return Stream(0).mix(seed).mix(uint64(tick)).Bytes(Text, system)
}

func (s Stream) mix(word uint64) Stream {
	z := (uint64(s) ^ word) + 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Stream(z ^ z>>31)
}

// Null adds a NULL key.
func (s Stream) Null() Stream { return s.mix(uint64(Null)) }

// Int adds an integer key.
func (s Stream) Int(n int64) Stream { return s.mix(uint64(Integer)).mix(uint64(n)) }

// Float adds a float key. A whole one equals its integer, and NaN equals NULL.
func (s Stream) Float(x float64) Stream {
	switch {
	case math.IsNaN(x):
		return s.Null()
	case x >= -0x1p63 && x < 0x1p63 && x == math.Trunc(x):
		return s.Int(int64(x))
	}
	return s.mix(uint64(Float)).mix(math.Float64bits(x))
}

// Bytes adds a Text or Blob key.
func (s Stream) Bytes(kind Kind, content string) Stream {
	s = s.mix(uint64(kind)).mix(uint64(len(content)))
	for i := range len(content) {
		s = s.mix(uint64(content[i]))
	}
	return s
}

// Unit is the stream's value, in [0, 1).
func (s Stream) Unit() float64 { return float64(float64(s>>11) * 0x1p-53) }
