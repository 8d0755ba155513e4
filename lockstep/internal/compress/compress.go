// Package compress packs snapshots, and unpacks a stranger's with care.
// Packed data is its size as a varint, then one zstd frame.
package compress

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zstd"
)

// Error is packed data that is damaged, or larger than allowed.
type Error struct {
	TooLarge bool
	Detail   string
}

func (e *Error) Error() string {
	if e.TooLarge {
		return "limit exceeded: " + e.Detail
	}
	return "damaged snapshot: " + e.Detail
}

const (
	windowBytes = 1 << 20
	// Data that claims to be larger than this must prove it before memory is set aside.
	unprovenBytes = 4 << 20
)

// Write packs all that a reader has, which is size bytes, as it reads.
func Write(to io.Writer, from io.Reader, size int) error {
	if _, err := to.Write(binary.AppendUvarint(nil, uint64(size))); err != nil {
		return err
	}
	w, err := zstd.NewWriter(to, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(windowBytes), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, from); err != nil {
		return err
	}
	return w.Close()
}

// Pack joins the parts and packs them.
func Pack(parts ...[]byte) []byte {
	size, readers := 0, make([]io.Reader, len(parts))
	for i, part := range parts {
		size += len(part)
		readers[i] = bytes.NewReader(part)
	}
	var packed bytes.Buffer
	_ = Write(&packed, io.MultiReader(readers...), size) // memory does not fail
	return packed.Bytes()
}

// Unpack undoes Pack.
func Unpack(packed []byte, maxBytes int64) ([]byte, error) {
	var data bytes.Buffer
	err := Read(bytes.NewReader(packed), maxBytes, func(r io.Reader, size int64) error {
		if size > unprovenBytes {
			if err := Read(bytes.NewReader(packed), maxBytes, discard); err != nil {
				return err
			}
		}
		data.Grow(int(size) + bytes.MinRead)
		_, err := data.ReadFrom(r)
		return err
	})
	return data.Bytes(), err
}

func discard(r io.Reader, _ int64) error {
	_, err := io.Copy(io.Discard, r)
	return err
}
