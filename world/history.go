package world

import (
	"bytes"

	"github.com/tickbase/tickbase/world/internal/store"
)

// History holds a world's recent ticks exactly as they were. Running a
// nondeterministic tick again would not bring them back.
type History struct{ w *World }

// History is empty until its [History.Keep] is called.
func (w *World) History() History { return History{w} }

// Keep starts anew from the present tick. Beyond maxBytes, the oldest ticks keep only their table hashes.
func (h History) Keep(maxBytes int64) { h.w.store.KeepHistory(h.w.tick, maxBytes) }

// ForgetBefore lets go of the earlier ticks.
func (h History) ForgetBefore(tick int64) { h.w.store.ForgetBefore(tick) }

// Bytes is the memory that the history takes.
func (h History) Bytes() int64 { return h.w.store.HistoryBytes() }

// Snapshot is what [World.Snapshot] gave at the end of a tick; nil if that is forgotten.
func (h History) Snapshot(tick int64) []byte { return h.w.store.SnapshotAt(tick) }

// Freeze is what [World.Freeze] gave at the end of a tick; nil if that is forgotten.
func (h History) Freeze(tick int64) *Frozen { return (*Frozen)(h.w.store.FreezeAt(tick)) }

// TableHashes is what [World.TableHashes] gave at the end of a tick; nil if that is forgotten.
func (h History) TableHashes(tick int64) TableHashes { return h.w.store.TablesAt(tick) }

// SameSchema reports whether two snapshots have one schema. Unlike [Restore], it
// runs none of their SQL, so a stranger's snapshot costs it no time.
func SameSchema(a, b []byte) bool { return store.SameSchema(bytes.NewReader(a), bytes.NewReader(b)) }
