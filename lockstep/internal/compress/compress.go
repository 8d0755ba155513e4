// Package compress packs snapshots, and unpacks a stranger's with care.
package compress

import (
	"bytes"
	"encoding/binary"
	"fmt"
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

// Pack joins the parts and returns their size as a varint, then one zstd frame.
func Pack(parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	packed := bytes.NewBuffer(binary.AppendUvarint(nil, uint64(size)))
	// Neither these options nor writing to memory can fail.
	w, _ := zstd.NewWriter(packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(windowBytes), zstd.WithLowerEncoderMem(true))
	for _, part := range parts {
		_, _ = w.Write(part)
	}
	_ = w.Close()
	return packed.Bytes()
}

// Unpack undoes Pack.
func Unpack(packed []byte, maxBytes int64) ([]byte, error) {
	size, used := binary.Uvarint(packed)
	if used <= 0 {
		return nil, &Error{Detail: "it is cut short"}
	}
	if size > uint64(maxBytes) {
		return nil, &Error{TooLarge: true, Detail: fmt.Sprintf("a snapshot of %d bytes, where %d are allowed", size, maxBytes)}
	}
	if size > unprovenBytes {
		if err := expand(io.Discard, packed[used:], int64(size)); err != nil {
			return nil, err
		}
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	err := expand(data, packed[used:], int64(size))
	return data.Bytes(), err
}

func expand(to io.Writer, frame []byte, size int64) error {
	r, err := zstd.NewReader(bytes.NewReader(frame), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(windowBytes))
	if err != nil {
		return err
	}
	defer r.Close()
	n, err := io.Copy(to, io.LimitReader(r, size+1))
	if err != nil {
		return &Error{Detail: err.Error()}
	}
	if n != size {
		return &Error{Detail: "it is not of the size that it states"}
	}
	return nil
}
