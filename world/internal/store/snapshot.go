package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// A snapshot is a SQLite file followed by the seed.
const seedBytes = 8

// ErrDamaged is wrapped by every error about an unusable snapshot.
var ErrDamaged = errors.New("damaged snapshot")

// Snapshot copies the database.
func (s *Store) Snapshot() []byte { return withSeed(s.Conn.Image(), s.Seed) }

func withSeed(image []byte, seed uint64) []byte {
	return bytes.Join([][]byte{image, binary.LittleEndian.AppendUint64(nil, seed)}, nil)
}

// SplitSnapshot returns the plain SQLite file and the seed.
func SplitSnapshot(snapshot []byte) (image []byte, seed uint64, err error) {
	size := len(snapshot) - seedBytes
	if size < sqlite.PageSize || size%sqlite.PageSize != 0 {
		return nil, 0, fmt.Errorf("%w: it is cut short", ErrDamaged)
	}
	image = snapshot[:size]
	const header = "SQLite format 3\x00\x10\x00\x01\x01\x00" // 4096-byte pages, no WAL, no reserved bytes
	autoVacuum, encoding := binary.BigEndian.Uint32(image[52:]), binary.BigEndian.Uint32(image[56:])
	if !bytes.HasPrefix(image, []byte(header)) || autoVacuum != 0 || encoding != 1 {
		return nil, 0, fmt.Errorf("%w: it is not a Tickbase world", ErrDamaged)
	}
	return image, binary.LittleEndian.Uint64(snapshot[size:]), nil
}

// Restore opens a copy of an image, which may come from a stranger.
func Restore(ctx context.Context, image []byte, maxBytes int64, budget Budget) (*Store, error) {
	if int64(len(image)) > maxBytes {
		return nil, fmt.Errorf("%w: a world of %d bytes, where %d are allowed", ErrFull, len(image), maxBytes)
	}
	s, err := open(image, maxBytes, func(s *Store) error { return s.Bounded(ctx, budget, s.verify) })
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrLimit) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return s, err
}

// SameSchema compares two snapshots' schemas. Unlike Restore it checks no rows,
// since that would run the SQL of their generated columns and indexes.
func SameSchema(a, b []byte) bool {
	var sums [2]uint64
	for i, snapshot := range [][]byte{a, b} {
		image, _, err := SplitSnapshot(snapshot)
		if err != nil {
			return false
		}
		s, err := open(image, int64(len(image)), (*Store).loadSchema)
		if err != nil {
			return false
		}
		sums[i] = s.schema.sum
		s.Close()
	}
	return sums[0] == sums[1]
}
