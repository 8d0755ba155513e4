package asset

// The decoder trusts a file's setup header: a few bytes there can make it take all memory, or loop for ever,
// and neither can be recovered from. So that header is walked first. Section 4.2.4 of the Vorbis I specification has its fields.

import (
	"errors"
	"math"
	"math/bits"
)

// The limits on all of a file's codebooks together.
const (
	maxVorbisEntries = 1 << 17
	maxVorbisValues  = 1 << 20
)

var errVorbisSetup = errors.New("its setup is impossible, or far too large")

// setupCopier copies each bit that it reads. Past the end it reads zeros.
type setupCopier struct {
	from, to      []byte
	read, written int
	// entries and values count those of all codebooks so far.
	entries, values int
}

// safeVorbisSetup returns the header to give the decoder.
func safeVorbisSetup(header []byte) ([]byte, error) {
	c := setupCopier{from: header}
	c.skip(8 * len(vorbisSetupMark))
	for range c.take(8) + 1 {
		if !c.codebook() {
			return nil, errVorbisSetup
		}
	}
	c.skip(16 * (c.take(6) + 1)) // unused transforms
	for range c.take(6) + 1 {
		c.floor()
	}
	for range c.take(6) + 1 {
		if !c.residue() {
			return nil, errVorbisSetup
		}
	}
	c.skip(8*len(header) - c.read)
	return c.to, nil
}

func (c *setupCopier) take(width int) (value int) {
	for i := range width {
		var bit byte
		if c.read/8 < len(c.from) {
			bit = c.from[c.read/8] >> (c.read % 8) & 1
		}
		c.read++
		c.put(bit)
		value |= int(bit) << i
	}
	return value
}

func (c *setupCopier) skip(width int) { c.take(width) }

func (c *setupCopier) flag() bool { return c.take(1) == 1 }

func (c *setupCopier) put(bit byte) {
	if c.written/8 == len(c.to) {
		c.to = append(c.to, 0)
	}
	c.to[c.written/8] |= bit << (c.written % 8)
	c.written++
}

func (c *setupCopier) codebook() (ok bool) {
	c.skip(24) // a mark
	dimensions, entries := c.take(16), c.take(24)
	c.entries += entries
	c.values += entries * dimensions
	if dimensions == 0 || entries == 0 || c.entries > maxVorbisEntries || c.values > maxVorbisValues {
		return false
	}
	if isOrdered := c.flag(); !isOrdered {
		c.listedLengths(entries)
	} else if !c.orderedLengths(entries) {
		return false
	}
	values := entries * dimensions
	switch lookup := c.take(4); lookup {
	case 0:
		return true
	case 1:
		values = int(math.Pow(float64(entries), 1/float64(dimensions))) // rounded as the decoder does
	}
	c.skip(32 + 32) // the least value, and the step
	width := c.take(4) + 1
	c.skip(1 + values*width)
	return true
}

func (c *setupCopier) orderedLengths(entries int) (ok bool) {
	const longest = 32
	for length := c.take(5) + 1; entries > 0 && length <= longest; length++ {
		entries -= c.take(bits.Len(uint(entries)))
	}
	return entries == 0
}

// listedLengths gives a codebook that has no word one, since the decoder would else search it for ever. Some encoders write those.
func (c *setupCopier) listedLengths(entries int) {
	isSparse, hasWord := c.flag(), false
	for range entries {
		if !isSparse || c.flag() {
			c.skip(5)
			hasWord = true
		}
	}
	if !hasWord {
		c.written-- // the last entry's flag, which becomes 1, and is followed by a length
		for _, bit := range []byte{1, 0, 0, 0, 0, 0} {
			c.put(bit)
		}
	}
}

func (c *setupCopier) floor() {
	if kind := c.take(16); kind == 0 {
		c.skip(8 + 16 + 16 + 6 + 8)
		c.skip(8 * (c.take(4) + 1))
		return
	}
	var partitionsOfClass [16]int
	classes, points := 1, 0
	for range c.take(5) {
		class := c.take(4)
		partitionsOfClass[class]++
		classes = max(classes, class+1)
	}
	for _, partitions := range partitionsOfClass[:classes] {
		points += partitions * (c.take(3) + 1)
		subclassBits := c.take(2)
		if subclassBits > 0 {
			c.skip(8)
		}
		c.skip(8 << subclassBits)
	}
	c.skip(2)
	c.skip(points * c.take(4))
}

func (c *setupCopier) residue() (ok bool) {
	c.skip(16) // its kind
	begin, end := c.take(24), c.take(24)
	c.skip(24)
	classes, books := c.take(6)+1, 0
	c.skip(8)
	for range classes {
		books += bits.OnesCount(uint(c.take(3)))
		if c.flag() {
			books += bits.OnesCount(uint(c.take(5)))
		}
	}
	c.skip(8 * books)
	return begin <= end
}
