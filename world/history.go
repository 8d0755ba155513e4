package world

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

// Freeze is what [World.Freeze] gave at the end of a tick; nil if that is forgotten.
func (h History) Freeze(tick int64) *Frozen { return (*Frozen)(h.w.store.FreezeAt(tick)) }

// TableHashes is what [World.TableHashes] gave at the end of a tick; nil if that is forgotten.
func (h History) TableHashes(tick int64) TableHashes { return h.w.store.TablesAt(tick) }
