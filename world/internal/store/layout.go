package store

// The parts of a snapshot. Without components it is a SQLite file and then the seed. With them it is
// the file, the components in whole pages, the file's size, and the seed.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

const numberBytes = 8

// parts is a snapshot taken apart.
type parts struct {
	file, components *io.SectionReader
	seed             uint64
}

func split(snapshot Source) (parts, error) {
	tailSize := snapshot.Size() % sqlite.PageSize
	size := snapshot.Size() - tailSize
	if size == 0 || tailSize != numberBytes && tailSize != 2*numberBytes {
		return parts{}, fmt.Errorf("%w: it is cut short", ErrDamaged)
	}
	var first page
	tail := make([]byte, tailSize)
	_, firstErr := snapshot.ReadAt(first[:], 0)
	_, lastErr := snapshot.ReadAt(tail, size)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return parts{}, err
	}
	fileSize := size
	if tailSize > numberBytes {
		fileSize = int64(binary.LittleEndian.Uint64(tail))
		if fileSize <= 0 || fileSize >= size || fileSize%sqlite.PageSize != 0 {
			return parts{}, fmt.Errorf("%w: it is cut short", ErrDamaged)
		}
	}
	const header = "SQLite format 3\x00\x10\x00\x01\x01\x00" // 4096-byte pages, no WAL, no reserved bytes
	autoVacuum, encoding := binary.BigEndian.Uint32(first[52:]), binary.BigEndian.Uint32(first[56:])
	if !bytes.HasPrefix(first[:], []byte(header)) || autoVacuum != 0 || encoding != 1 {
		return parts{}, fmt.Errorf("%w: it is not a Tickbase world", ErrDamaged)
	}
	return parts{
		file:       io.NewSectionReader(snapshot, 0, fileSize),
		components: io.NewSectionReader(snapshot, fileSize, size-fileSize),
		seed:       binary.LittleEndian.Uint64(tail[tailSize-numberBytes:]),
	}, nil
}

// writeRest writes all that follows a file of that size, to something that does not fail.
func (s *Store) writeRest(to io.Writer, fileSize int, content columns.Content) {
	var rest []byte
	if content.Tables() > 0 {
		size := content.Write(to)
		rest = binary.LittleEndian.AppendUint64(make([]byte, wholePages(size)-size), uint64(fileSize))
	}
	_, _ = to.Write(binary.LittleEndian.AppendUint64(rest, s.Seed))
}

func wholePages(bytes int64) int64 {
	return (bytes + sqlite.PageSize - 1) / sqlite.PageSize * sqlite.PageSize
}

// readComponents fills those of the schema, which must be loaded.
func (s *Store) readComponents(from parts, maxBytes int64) error {
	if !s.hasComponents() {
		if from.components.Size() > 0 {
			return errors.New("it has rows of components that its schema lacks")
		}
		return nil
	}
	mustStop := func() error { return cmp.Or(checkSize(from.file.Size()+s.componentBytes(), maxBytes), s.Stopped()) }
	if err := s.columns.Read(from.components, s.schema.components, mustStop); err != nil {
		return s.Located(err)
	}
	padding, err := io.ReadAll(io.LimitReader(from.components, sqlite.PageSize))
	if err == nil && (len(padding) == sqlite.PageSize || len(bytes.Trim(padding, "\x00")) > 0) {
		err = errors.New("something follows its components")
	}
	return err
}
