package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// fewCachedPages is enough for reading a world through once.
const fewCachedPages = 512

// ErrDamaged is wrapped by every error about an unusable snapshot.
var ErrDamaged = errors.New("damaged snapshot")

// Snapshot copies the database.
func (s *Store) Snapshot() []byte {
	image := s.Conn.Image()
	snapshot := bytes.NewBuffer(make([]byte, 0, int64(len(image))+s.componentBytes()+2*numberBytes))
	snapshot.Write(image)
	s.writeRest(snapshot, len(image), columns.Present(s.schema.components))
	return snapshot.Bytes()
}

// Source is a snapshot to read: a [*Frozen], or a [*bytes.Reader].
type Source interface {
	io.ReaderAt
	Size() int64
}

// Restore opens a copy of a snapshot, which may come from a stranger.
func Restore(ctx context.Context, snapshot Source, maxBytes int64, budget Budget) (*Store, error) {
	from, err := split(snapshot)
	if err != nil {
		return nil, err
	}
	if err := checkSize(from.file.Size()+from.components.Size(), maxBytes); err != nil {
		return nil, err
	}
	s, err := open(from.file, maxBytes, func(s *Store) error { return s.verifyInLittleMemory(ctx, budget, from) })
	if err != nil {
		return nil, blameSnapshot(ctx, err)
	}
	s.Seed = from.seed
	if frozen, ok := snapshot.(*Frozen); ok {
		s.shareWith(frozen, int(from.file.Size()), 0)
	}
	return s, nil
}

// verifyInLittleMemory keeps the cache small, since the world that this one replaces may still be open.
func (s *Store) verifyInLittleMemory(ctx context.Context, budget Budget, from parts) error {
	_, err := s.Trusted(fmt.Sprint("PRAGMA cache_size = ", fewCachedPages))
	if err == nil {
		err = s.Bounded(ctx, budget, func() error { return s.verify(from) })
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
// Components are copied, up to maxBytes or twice the snapshot's size.
func Inspect(ctx context.Context, snapshot Source, maxBytes int64, budget Budget) (*Store, error) {
	return openInPlace(snapshot, func(s *Store, from parts) error {
		load := func() error {
			if err := s.loadSchema(); err != nil {
				return err
			}
			return s.readComponents(from, max(maxBytes, 2*snapshot.Size()))
		}
		if err := s.Bounded(ctx, budget, load); err != nil {
			return blameSnapshot(ctx, err)
		}
		return s.judgeTables()
	})
}

func openInPlace(snapshot Source, fill func(*Store, parts) error) (*Store, error) {
	from, err := split(snapshot)
	if err != nil {
		return nil, err
	}
	conn, err := sqlite.OpenInPlace(from.file)
	if err != nil {
		return nil, err
	}
	return start(conn, from.file.Size(), fewCachedPages, func(s *Store) error { return fill(s, from) })
}

// SameSchema compares two snapshots' schemas. Unlike Restore it checks no rows,
// since that would run the SQL of their generated columns and indexes.
func SameSchema(a, b Source) bool {
	var sums [2]uint64
	for i, snapshot := range []Source{a, b} {
		s, err := openInPlace(snapshot, func(s *Store, _ parts) error { return s.loadSchema() })
		if err != nil {
			return false
		}
		sums[i] = s.schema.sum
		s.Close()
	}
	return sums[0] == sums[1]
}
