package store

import (
	"slices"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

const (
	// maxHistoryTicks bounds how far back table hashes reach once pages no longer do.
	maxHistoryTicks = 1 << 16
	// maxSparePages bounds the freed pages kept for reuse.
	maxSparePages = 4096
)

type oldPage struct {
	number uint32
	bytes  *page
}

// moment is the world at the end of one tick.
type moment struct {
	tick   int64
	schema *schema
	sums   []uint64
	size   int
	writes int64
	// pages turn the next tick's image into this one.
	pages []oldPage
}

// history holds the exact world of recent ticks. A desync report needs that:
// running a nondeterministic tick again would not bring it back.
type history struct {
	maxPages  int
	moments   []moment
	firstFull int // moments before this one have lost their pages
	pages     int
	spare     []*page
}

// KeepHistory starts to remember ticks from this one on, in at most maxBytes.
func (s *Store) KeepHistory(tick, maxBytes int64) {
	s.history = history{maxPages: int(max(maxBytes/sqlite.PageSize, 1))}
	s.Conn.Checkpoint(false)
	s.Remember(tick)
}

// Remember notes that a tick has ended.
func (s *Store) Remember(tick int64) {
	h := &s.history
	if h.maxPages == 0 {
		return
	}
	if numbers, old := s.Conn.Undo(); len(h.moments) > 0 {
		for h.pages+len(numbers) > h.maxPages && h.firstFull < len(h.moments) {
			h.dropPages()
		}
		if h.firstFull < len(h.moments) {
			h.moments[len(h.moments)-1].pages = h.copyPages(numbers, old)
		}
	}
	h.moments = append(h.moments, moment{
		tick: tick, schema: s.schema, sums: slices.Clone(s.tracker.Sums()), size: len(s.Conn.Image()), writes: s.Conn.Writes(),
	})
	s.Conn.Checkpoint(true)
	s.ForgetBefore(tick - maxHistoryTicks)
}

func (h *history) copyPages(numbers []uint32, old []byte) []oldPage {
	pages := make([]oldPage, len(numbers))
	for i, number := range numbers {
		var bytes *page
		if n := len(h.spare); n > 0 {
			bytes, h.spare = h.spare[n-1], h.spare[:n-1]
		} else {
			bytes = new(page)
		}
		copy(bytes[:], old[i*sqlite.PageSize:])
		pages[i] = oldPage{number: number, bytes: bytes}
	}
	h.pages += len(pages)
	return pages
}

func (h *history) dropPages() {
	m := &h.moments[h.firstFull]
	for _, old := range m.pages {
		if len(h.spare) < maxSparePages {
			h.spare = append(h.spare, old.bytes)
		}
	}
	h.pages -= len(m.pages)
	m.pages = nil
	h.firstFull++
}

// ForgetBefore lets go of the ticks that nobody can ask for any more.
func (s *Store) ForgetBefore(tick int64) {
	h := &s.history
	for len(h.moments) > 1 && h.moments[0].tick < tick {
		if h.firstFull == 0 {
			h.dropPages()
		}
		h.moments[0] = moment{}
		h.moments = h.moments[1:]
		h.firstFull--
	}
}

// HistoryBytes is the memory that old pages take.
func (s *Store) HistoryBytes() int64 { return int64(s.history.pages) * sqlite.PageSize }

func (h *history) find(tick int64) (int, bool) {
	if len(h.moments) == 0 {
		return 0, false
	}
	i := tick - h.moments[0].tick
	return int(i), i >= 0 && i < int64(len(h.moments))
}

// TablesAt is the hash of each table at the end of a tick; nil if that is forgotten.
func (s *Store) TablesAt(tick int64) map[string]uint64 {
	i, found := s.history.find(tick)
	if !found {
		return nil
	}
	m := s.history.moments[i]
	return m.schema.tableHashes(m.sums)
}

// SnapshotAt is the snapshot of the end of a tick; nil if that is forgotten.
func (s *Store) SnapshotAt(tick int64) []byte {
	m, old, found := s.past(tick)
	if !found {
		return nil
	}
	snapshot := withSeed(s.Conn.Image()[:m.size], s.Seed)
	for i, bytes := range old {
		*pageOf(snapshot, i) = *bytes
	}
	return snapshot
}

// FreezeAt is SnapshotAt, in the form that Freeze gives.
func (s *Store) FreezeAt(tick int64) *Frozen {
	m, old, found := s.past(tick)
	if !found {
		return nil
	}
	return s.freeze(m.size, m.writes, old)
}

// past finds a tick, and shows what its pages held, for those that have been written since. Pages count from 0.
func (s *Store) past(tick int64) (m moment, old map[int]*page, found bool) {
	h := &s.history
	i, found := h.find(tick)
	if !found || i < h.firstFull {
		return m, nil, false
	}
	m, old = h.moments[i], map[int]*page{}
	put := func(number uint32, bytes *page) {
		if at := int(number - 1); at*sqlite.PageSize < m.size {
			old[at] = bytes
		}
	}
	numbers, undo := s.Conn.Undo()
	for n, number := range numbers {
		put(number, pageOf(undo, n))
	}
	for _, later := range slices.Backward(h.moments[i:]) {
		for _, p := range later.pages {
			put(p.number, p.bytes)
		}
	}
	return m, old, true
}
