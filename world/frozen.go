package world

import (
	"context"
	"io"

	"github.com/tickbase/tickbase/world/internal/store"
)

// Frozen is a snapshot that shares its memory with others, as far as their content is the same.
// It never changes, outlives its world, and may be used by any goroutine.
type Frozen store.Frozen

func (f *Frozen) stored() *store.Frozen { return (*store.Frozen)(f) }

// Freeze is [World.Snapshot] for big worlds. While an earlier Frozen of this world is in use,
// or the one that it was restored from, Freeze copies only what has changed since.
func (w *World) Freeze() *Frozen { return (*Frozen)(w.store.Freeze()) }

// ReadFrozen reads a snapshot's bytes to their end, without checking them.
// The result shares what it can with like, which may be nil.
func ReadFrozen(from io.Reader, like *Frozen) (*Frozen, error) {
	f, err := store.ReadFrozen(from, like.stored())
	return (*Frozen)(f), err
}

// Reader gives the bytes that [World.Snapshot] would have.
func (f *Frozen) Reader() io.Reader { return io.NewSectionReader(f.stored(), 0, f.stored().Size()) }

// Size is the number of those bytes.
func (f *Frozen) Size() int { return int(f.stored().Size()) }

// SizeBeyond is the memory that f takes besides what it shares with another, which may be nil.
func (f *Frozen) SizeBeyond(other *Frozen) int { return int(f.stored().SizeBeyond(other.stored())) }

// Restore is as the function [Restore].
func (f *Frozen) Restore(ctx context.Context, game Game, opts Options) (*World, error) {
	return restore(ctx, game, f.stored(), opts)
}

// SameSchema reports whether two snapshots have one schema. It runs none of their SQL, so a stranger's costs it no time.
func (f *Frozen) SameSchema(other *Frozen) bool { return store.SameSchema(f.stored(), other.stored()) }
