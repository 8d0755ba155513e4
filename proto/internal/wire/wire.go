// Package wire encodes and decodes with one description of each type, so that
// the two directions cannot disagree. Every length that it reads has a bound.
// Stored formats are built on it too, so the bytes of each function are fixed for good.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// ErrMalformed is wrapped by every error.
var ErrMalformed = errors.New("malformed data")

// Coder moves values to bytes or from them. After an error, it reads zeros.
type Coder struct {
	data    []byte
	reading bool
	err     error
}

// Writer appends to a buffer.
func Writer(buffer []byte) *Coder { return &Coder{data: buffer} }

// Reader reads from data.
func Reader(data []byte) *Coder { return &Coder{data: data, reading: true} }

// Reading reports the direction.
func (c *Coder) Reading() bool { return c.reading }

// Data is what was written, or what is left to read.
func (c *Coder) Data() []byte { return c.data }

// Err is the first error.
func (c *Coder) Err() error { return c.err }

// End is Err, or an error if bytes are left to read.
func (c *Coder) End() error {
	c.Require(len(c.data) == 0, "bytes after the end")
	return c.err
}

// Require fails a read unless ok.
func (c *Coder) Require(ok bool, what string) {
	if !ok && c.reading && c.err == nil {
		c.err, c.data = fmt.Errorf("%w: %s", ErrMalformed, what), nil
	}
}

type integer interface {
	~int | ~int64 | ~uint8 | ~uint16 | ~uint64
}

// Number codes a number from 0 to limit as a varint.
func Number[T integer](c *Coder, n *T, limit T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(min(max(*n, 0), limit)))
		return
	}
	value, size := binary.Uvarint(c.data)
	c.Require(size > 0, "a number is cut short")
	c.Require(value <= uint64(limit), "a number is over its limit")
	*n = 0
	if c.err == nil {
		*n, c.data = T(value), c.data[size:]
	}
}

// Fixed codes bytes whose number both sides know.
func (c *Coder) Fixed(b []byte) {
	if !c.reading {
		c.data = append(c.data, b...)
		return
	}
	c.Require(len(c.data) >= len(b), "a field is cut short")
	c.data = c.data[copy(b, c.data):]
}

// Word codes eight bytes.
func (c *Coder) Word(n *uint64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], *n)
	c.Fixed(b[:])
	if c.reading {
		*n = binary.LittleEndian.Uint64(b[:])
	}
}

// FitsShort reports whether four bytes hold a float exactly.
func FitsShort(x float64) bool { return math.Abs(x) <= math.MaxFloat32 && float64(float32(x)) == x }

// Float codes a finite float in eight bytes, or in four if short.
func (c *Coder) Float(x *float64, short bool) {
	value := *x
	if short {
		var b [4]byte
		binary.LittleEndian.PutUint32(b[:], math.Float32bits(float32(value)))
		c.Fixed(b[:])
		value = float64(math.Float32frombits(binary.LittleEndian.Uint32(b[:])))
	} else {
		bits := math.Float64bits(value)
		c.Word(&bits)
		value = math.Float64frombits(bits)
	}
	c.Require(!math.IsNaN(value-value), "a number is not finite")
	if c.reading {
		*x = value
	}
}

// Flags codes up to seven booleans in a byte.
func (c *Coder) Flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	Number(c, &bits, 1<<len(flags)-1)
	if c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

// Bytes codes a length and content. What it reads points into the reader's data.
// Content over the limit is written cut short, so that the reader accepts it.
func Bytes[T ~string | ~[]byte](c *Coder, content *T, limit int) {
	size := min(len(*content), limit)
	Number(c, &size, limit)
	if !c.reading {
		c.data = append(c.data, (*content)[:size]...)
		return
	}
	c.Require(size <= len(c.data), "a text is cut short")
	if c.err == nil && size > 0 {
		*content, c.data = T(c.data[:size:size]), c.data[size:]
	}
}

// List codes a count and items. It allocates only as items really arrive.
// To write a list over the limit is an error, and leaves bytes that no reader accepts.
func List[T any](c *Coder, items *[]T, limit int, code func(*T, *Coder)) {
	count := len(*items)
	if count > limit && c.err == nil {
		c.data = binary.AppendUvarint(c.data, uint64(count))
		c.err = fmt.Errorf("%w: a list of %d items, where %d are allowed", ErrMalformed, count, limit)
		return
	}
	Number(c, &count, limit)
	for i := 0; i < count && c.err == nil; i++ {
		if c.reading {
			var item T
			*items = append(*items, item)
		}
		code(&(*items)[i], c)
	}
}
