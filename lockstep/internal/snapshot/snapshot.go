// Package snapshot holds a copy of a world that never changes, so that joiners, saves and the recorder can share one.
// Snapshots of different ticks share all that did not change in between.
package snapshot

import (
	"bytes"
	"context"
	"io"

	"github.com/tickbase/tickbase/world"
)

// Snapshot is a world at one tick. Any goroutine may use it.
type Snapshot struct{ frozen *world.Frozen }

// Of copies a world as it is now.
func Of(w *world.World) *Snapshot { return &Snapshot{frozen: w.Freeze()} }

// OfTick copies a world as it was at the end of a tick. It is nil if the world's history has lost that.
func OfTick(w *world.World, tick int64) *Snapshot {
	frozen := w.History().Freeze(tick)
	if frozen == nil {
		return nil
	}
	return &Snapshot{frozen: frozen}
}

// FromBytes copies what [world.World.Snapshot] gave. It is nil if there are no bytes.
func FromBytes(data []byte) *Snapshot {
	if len(data) == 0 {
		return nil
	}
	frozen, _ := world.ReadFrozen(bytes.NewReader(data), nil) // memory does not fail
	return &Snapshot{frozen: frozen}
}

// Size is the number of bytes, unpacked. It is 0 for nil.
func (s *Snapshot) Size() int {
	if s == nil {
		return 0
	}
	return s.frozen.Size()
}

// SizeBeyond is the memory that s takes besides what it shares with another, which may be nil.
func (s *Snapshot) SizeBeyond(other *Snapshot) int { return s.frozen.SizeBeyond(other.frozenOrNil()) }

func (s *Snapshot) frozenOrNil() *world.Frozen {
	if s == nil {
		return nil
	}
	return s.frozen
}

// Bytes is what [world.World.Snapshot] gives. It is a whole copy, so it is not for a world that may be big.
func (s *Snapshot) Bytes() []byte {
	if s == nil {
		return nil
	}
	data := make([]byte, s.Size())
	_, _ = io.ReadFull(s.frozen.Reader(), data) // memory does not fail
	return data
}

// SameSchema is as [world.Frozen.SameSchema].
func (s *Snapshot) SameSchema(other *Snapshot) bool { return s.frozen.SameSchema(other.frozen) }

// Compare is as [world.Frozen.Compare].
func (s *Snapshot) Compare(
	ctx context.Context, other *Snapshot, limits world.Limits, first []string, found func(table string, d world.Difference),
) (differing []string, err error) {
	return s.frozen.Compare(ctx, other.frozen, limits, first, found)
}

// Restore returns a world whose changes do not reach the snapshot.
func (s *Snapshot) Restore(ctx context.Context, game world.Game, limits world.Limits) (*world.World, error) {
	return s.frozen.Restore(ctx, game, world.Options{Limits: limits})
}
