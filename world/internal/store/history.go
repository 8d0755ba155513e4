package store

import (
	"slices"

	"github.com/tickbase/tickbase/world/internal/columns"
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
	// pages turn the next tick's image into this one, and chunks its components.
	pages  []oldPage
	chunks columns.Undo
}

// history holds the exact world of recent ticks. A desync report needs that:
// running a nondeterministic tick again would not bring it back.
type history struct {
	maxBytes  int64
	moments   []moment
	firstFull int // moments before this one have lost their pages and chunks
	bytes     int64
	spare     []*page
}

// KeepHistory starts to remember ticks from this one on, in at most maxBytes.
func (s *Store) KeepHistory(tick, maxBytes int64) {
	s.history.clear()
	s.history.maxBytes = max(maxBytes, sqlite.PageSize)
	s.Conn.Checkpoint(false)
	s.Remember(tick)
}

// Remember notes that a tick has ended.
func (s *Store) Remember(tick int64) {
	h := &s.history
	if h.maxBytes == 0 {
		return
	}
	numbers, old := s.Conn.Undo()
	chunks := s.columns.Checkpoint(true)
	bytes := int64(len(numbers))*sqlite.PageSize + chunks.Bytes
	for h.bytes+bytes > h.maxBytes && h.firstFull < len(h.moments) {
		h.dropOldest()
	}
	if h.firstFull < len(h.moments) {
		last := &h.moments[len(h.moments)-1]
		last.pages, last.chunks = h.copyPages(numbers, old), chunks
		h.bytes += bytes
	} else {
		chunks.Free()
	}
	h.moments = append(h.moments, moment{
		tick: tick, schema: s.schema, sums: slices.Clone(s.sums), size: len(s.Conn.Image()), writes: s.Conn.Writes(),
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
	return pages
}

func (h *history) clear() {
	for i := range h.moments {
		h.moments[i].chunks.Free()
	}
	*h = history{}
}

// dropOldest leaves the first full moment only its table hashes.
func (h *history) dropOldest() {
	m := &h.moments[h.firstFull]
	for _, old := range m.pages {
		if len(h.spare) < maxSparePages {
			h.spare = append(h.spare, old.bytes)
		}
	}
	h.bytes -= int64(len(m.pages))*sqlite.PageSize + m.chunks.Bytes
	m.pages = nil
	m.chunks.Free()
	h.firstFull++
}

// ForgetBefore lets go of the ticks that nobody can ask for any more.
func (s *Store) ForgetBefore(tick int64) {
	h := &s.history
	for len(h.moments) > 1 && h.moments[0].tick < tick {
		if h.firstFull == 0 {
			h.dropOldest()
		}
		h.moments[0] = moment{}
		h.moments = h.moments[1:]
		h.firstFull--
	}
}

// HistoryBytes is the memory that old pages and chunks take.
func (s *Store) HistoryBytes() int64 { return s.history.bytes }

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

// FreezeAt is what Freeze gave at the end of a tick; nil if that is forgotten.
func (s *Store) FreezeAt(tick int64) *Frozen {
	m, old, found := s.past(tick)
	if !found {
		return nil
	}
	return s.freeze(m.size, m.writes, old, s.pastComponents(tick))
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

// pastComponents is for a tick that past has found.
func (s *Store) pastComponents(tick int64) columns.Content {
	i, _ := s.history.find(tick)
	var undos []columns.Undo
	for _, later := range s.history.moments[i:] {
		undos = append(undos, later.chunks)
	}
	return s.columns.Past(s.history.moments[i].schema.components, undos)
}
