package compress

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// maxFrameBytes is well above what any data of a size packs to. It ends a frame that goes on without giving anything.
func maxFrameBytes(size int64) int64 { return size + size/16 + 64<<10 }

// Read unpacks all that a reader has, and lets use read the data as it comes. The size is only what
// is stated: the data has proved sound once it gives [io.EOF]. Its errors are from's own, or an [*Error].
func Read(from io.Reader, maxBytes int64, use func(data io.Reader, size int64) error) error {
	packed := &source{Reader: from}
	buffered := bufio.NewReader(packed)
	size, err := binary.ReadUvarint(buffered)
	if err != nil {
		return packed.damaged("it is cut short")
	}
	if size > uint64(maxBytes) {
		return &Error{TooLarge: true, Detail: fmt.Sprintf("a snapshot of %d bytes, where %d are allowed", size, maxBytes)}
	}
	frame := io.LimitReader(buffered, maxFrameBytes(int64(size)))
	decoder, err := zstd.NewReader(frame, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(windowBytes))
	if err != nil {
		return err
	}
	defer decoder.Close()
	return use(&unpacked{source: packed, decoder: decoder, left: int64(size)}, int64(size))
}

// source keeps a reader's failure, so that a lost link or a bad disk is not taken for damage.
type source struct {
	io.Reader
	err error
}

func (s *source) Read(into []byte) (int, error) {
	n, err := s.Reader.Read(into)
	if err != io.EOF {
		s.err = cmp.Or(s.err, err)
	}
	return n, err
}

func (s *source) damaged(detail string) error { return cmp.Or[error](s.err, &Error{Detail: detail}) }

// unpacked holds a frame to its stated size.
type unpacked struct {
	source  *source
	decoder *zstd.Decoder
	left    int64
}

func (u *unpacked) Read(into []byte) (int, error) {
	n, err := u.decoder.Read(into)
	u.left -= int64(n)
	ended := errors.Is(err, io.EOF)
	switch {
	case u.left < 0, ended && u.left > 0:
		return 0, u.source.damaged("it is not of the size that it states")
	case err != nil && !ended:
		return 0, u.source.damaged(err.Error())
	}
	return n, err
}
