// Package snapshot holds a copy of a world that never changes, so that joiners, saves and the recorder can share one.
package snapshot

import (
	"context"
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/world"
)

// Snapshot is a world at one tick. Any goroutine may use it.
type Snapshot struct{ data []byte }

// Of copies a world as it is now.
func Of(w *world.World) *Snapshot { return FromBytes(w.Snapshot()) }

// FromBytes takes over what [world.World.Snapshot] gave. It is nil if there are no bytes.
func FromBytes(data []byte) *Snapshot {
	if len(data) == 0 {
		return nil
	}
	return &Snapshot{data: data}
}

// Size is the number of bytes, unpacked.
func (s *Snapshot) Size() int { return len(s.data) }

// Bytes is what [world.World.Snapshot] gave. Do not change it.
func (s *Snapshot) Bytes() []byte { return s.data }

// Restore returns a world that shares nothing with the snapshot.
func (s *Snapshot) Restore(ctx context.Context, game world.Game, limits world.Limits) (*world.World, error) {
	return world.Restore(ctx, game, s.data, world.Options{Limits: limits})
}

// WritePacked writes the snapshot as a recording keeps it: its size as a varint, then one zstd frame.
func (s *Snapshot) WritePacked(to io.Writer) error {
	_, err := to.Write(compress.Pack(s.data))
	return err
}

// ReadPacked undoes [Snapshot.WritePacked]. An error is the reader's own, or a [*compress.Error].
func ReadPacked(from io.Reader, maxBytes int64) (*Snapshot, error) {
	packed, err := io.ReadAll(from)
	if err != nil {
		return nil, err
	}
	data, err := compress.Unpack(packed, maxBytes)
	return &Snapshot{data: data}, err
}
