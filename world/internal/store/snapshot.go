package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// A snapshot is a SQLite file followed by the seed.
const seedBytes = 8

// fewCachedPages is enough for reading a world through once.
const fewCachedPages = 512

// ErrDamaged is wrapped by every error about an unusable snapshot.
var ErrDamaged = errors.New("damaged snapshot")

// Snapshot copies the database.
func (s *Store) Snapshot() []byte { return withSeed(s.Conn.Image(), s.Seed) }

func withSeed(image []byte, seed uint64) []byte {
	return bytes.Join([][]byte{image, binary.LittleEndian.AppendUint64(nil, seed)}, nil)
}

// Source is a snapshot to read: a [*Frozen], or a [*bytes.Reader].
type Source interface {
	io.ReaderAt
	Size() int64
}

// split returns the plain SQLite file and the seed.
func split(snapshot Source) (image *io.SectionReader, seed uint64, err error) {
	size := snapshot.Size() - seedBytes
	if size < sqlite.PageSize || size%sqlite.PageSize != 0 {
		return nil, 0, fmt.Errorf("%w: it is cut short", ErrDamaged)
	}
	var first page
	var last [seedBytes]byte
	_, firstErr := snapshot.ReadAt(first[:], 0)
	_, lastErr := snapshot.ReadAt(last[:], size)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return nil, 0, err
	}
	const header = "SQLite format 3\x00\x10\x00\x01\x01\x00" // 4096-byte pages, no WAL, no reserved bytes
	autoVacuum, encoding := binary.BigEndian.Uint32(first[52:]), binary.BigEndian.Uint32(first[56:])
	if !bytes.HasPrefix(first[:], []byte(header)) || autoVacuum != 0 || encoding != 1 {
		return nil, 0, fmt.Errorf("%w: it is not a Tickbase world", ErrDamaged)
	}
	return io.NewSectionReader(snapshot, 0, size), binary.LittleEndian.Uint64(last[:]), nil
}

// Restore opens a copy of a snapshot, which may come from a stranger.
func Restore(ctx context.Context, snapshot Source, maxBytes int64, budget Budget) (*Store, error) {
	image, seed, err := split(snapshot)
	if err != nil {
		return nil, err
	}
	if err := checkSize(image.Size(), maxBytes); err != nil {
		return nil, err
	}
	s, err := open(image, maxBytes, func(s *Store) error { return s.verifyInLittleMemory(ctx, budget) })
	if err != nil {
		return nil, blameSnapshot(ctx, err)
	}
	s.Seed = seed
	if frozen, ok := snapshot.(*Frozen); ok {
		s.shareWith(frozen, 0)
	}
	return s, nil
}

// verifyInLittleMemory keeps the cache small, since the world that this one replaces may still be open.
func (s *Store) verifyInLittleMemory(ctx context.Context, budget Budget) error {
	_, err := s.Trusted(fmt.Sprint("PRAGMA cache_size = ", fewCachedPages))
	if err == nil {
		err = s.Bounded(ctx, budget, s.verify)
	}
	if err == nil {
		_, err = s.Trusted(fmt.Sprint("PRAGMA cache_size = ", maxCachedPages))
	}
	return err
}

// blameSnapshot takes an error in opening one for damage, unless it tells of this machine.
func blameSnapshot(ctx context.Context, err error) error {
	if ctx.Err() != nil || errors.Is(err, ErrLimit) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// Inspect opens a snapshot, which may come from a stranger, where it is. The store checks
// only its schema, and is only for its tables' names, columns and cursors: it has no image and no hash.
func Inspect(ctx context.Context, snapshot Source, budget Budget) (*Store, error) {
	return openInPlace(snapshot, func(s *Store) error {
		if err := s.Bounded(ctx, budget, s.loadSchema); err != nil {
			return blameSnapshot(ctx, err)
		}
		return s.judgeTables()
	})
}

func openInPlace(snapshot Source, fill func(*Store) error) (*Store, error) {
	image, _, err := split(snapshot)
	if err != nil {
		return nil, err
	}
	conn, err := sqlite.OpenInPlace(image)
	if err != nil {
		return nil, err
	}
	return start(conn, image.Size(), fewCachedPages, fill)
}

// SameSchema compares two snapshots' schemas. Unlike Restore it checks no rows,
// since that would run the SQL of their generated columns and indexes.
func SameSchema(a, b Source) bool {
	var sums [2]uint64
	for i, snapshot := range []Source{a, b} {
		s, err := openInPlace(snapshot, (*Store).loadSchema)
		if err != nil {
			return false
		}
		sums[i] = s.schema.sum
		s.Close()
	}
	return sums[0] == sums[1]
}
