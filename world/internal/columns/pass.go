package columns

// #include "columns.h"
import "C"

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// tasksPerWorker keeps every core busy to the end, where some rows cost more than others.
const tasksPerWorker = 8

// Pass goes once over the entities that several tables all have. It sees the tables as they were at its start,
// and its writes go to drafts until [Pass.Commit]. Each of its tasks may run on another goroutine.
// A Pass can be used again, and then takes no more memory.
type Pass struct {
	tables []*Table
	// edits has a list for each table. The nth of each has the same key, and these are a piece.
	edits  [][]C.tb_edit
	pieces []piece
	// parts is the number of tasks to a piece.
	parts   int
	rows    int
	held    bool
	cursors []*Cursor
}

type piece struct {
	drafting  sync.Mutex
	partsLeft atomic.Int32
}

// Start begins a pass. The tables must all differ. Only chunks that have ids from lowID to highID count.
func (p *Pass) Start(tables []*Table, lowID, highID int64) {
	p.tables = append(p.tables[:0], tables...)
	for len(p.edits) < len(tables) {
		p.edits = append(p.edits, nil)
	}
	for i, t := range tables {
		t.Hash() // so that asking for it during the pass writes nothing
		p.edits[i] = p.edits[i][:0]
	}
	var room [4][]C.tb_entry
	rest := room[:0]
	for _, t := range tables {
		rest = append(rest, t.entries())
	}
	for _, entry := range skipTo(rest[0], C.i64(lowID>>chunkBits)) {
		if entry.key > C.i64(highID>>chunkBits) {
			break
		}
		inAll := true
		for i := range rest {
			rest[i] = skipTo(rest[i], entry.key)
			inAll = inAll && len(rest[i]) > 0 && rest[i][0].key == entry.key
		}
		for i := 0; inAll && i < len(rest); i++ {
			p.edits[i] = append(p.edits[i], C.tb_edit{base: rest[i][0].chunk})
			rest[i] = rest[i][1:]
		}
	}
	p.pieces = slices.Grow(p.pieces[:0], len(p.edits[0]))[:len(p.edits[0])]
	p.rows = tables[0].Len() * len(p.pieces) / max(len(tables[0].entries()), 1)
	p.parts = 1
}

// skipTo drops the entries with a lower key.
func skipTo(entries []C.tb_entry, key C.i64) []C.tb_entry {
	if len(entries) == 0 || entries[0].key >= key {
		return entries
	}
	at, _ := slices.BinarySearchFunc(entries, key, func(e C.tb_entry, key C.i64) int { return cmp.Compare(e.key, key) })
	return entries[at:]
}

// Hold lets other code change the tables during the pass.
func (p *Pass) Hold() {
	p.held = true
	for i, t := range p.tables {
		t.c.pins++
		for _, edit := range p.edits[i] {
			edit.base.refs++
		}
	}
}

// Rows is about the number that the first table has in the pass.
func (p *Pass) Rows() int { return p.rows }

// Divide readies the pass for that many workers, and returns the number of its tasks. They are in order of id.
func (p *Pass) Divide(workers int) (tasks int) {
	if workers > 1 && len(p.pieces) > 0 {
		p.parts = (workers*tasksPerWorker-1)/len(p.pieces) + 1
	}
	for i := range p.pieces {
		p.pieces[i].partsLeft.Store(int32(p.parts))
	}
	for len(p.cursors) < workers {
		p.cursors = append(p.cursors, &Cursor{pass: p})
	}
	return len(p.pieces) * p.parts
}

// Do runs one task for a worker, counted from 0. It calls use for each batch of rows, until that returns false.
func (p *Pass) Do(worker, task int, use func(*Cursor) bool) {
	c := p.cursors[worker]
	c.open(task/p.parts, task%p.parts)
	for c.next() {
		if !use(c) {
			return
		}
	}
	if p.pieces[c.piece].partsLeft.Add(-1) > 0 {
		return
	}
	for i, t := range p.tables {
		if draft := p.edits[i][c.piece].draft; draft != nil {
			t.hash(chunk{draft}) // now, while it is in this core's cache
		}
	}
}

// Commit puts the drafts in their tables. Where a row has changed meanwhile, only the values that the pass changed are written.
func (p *Pass) Commit() error {
	for i, t := range p.tables {
		if !slices.ContainsFunc(p.edits[i], func(e C.tb_edit) bool { return e.draft != nil }) {
			continue
		}
		if code := C.tb_install(t.c, unsafe.SliceData(p.edits[i]), C.i64(len(p.edits[i]))); code != 0 {
			return t.store.failure(code)
		}
	}
	return nil
}

// End must follow every Start.
func (p *Pass) End() {
	for i, t := range p.tables {
		C.tb_drop_edits(t.c, unsafe.SliceData(p.edits[i]), C.i64(len(p.edits[i])), flag(p.held))
	}
	p.tables, p.held = p.tables[:0], false
}
