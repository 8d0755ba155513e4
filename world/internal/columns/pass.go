package columns

// #include "columns.h"
import "C"

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"
)

const (
	// TasksPerWorker keeps every core busy to the end, where some rows cost more than others.
	TasksPerWorker = 8
	// A batch is as long as its working memory lets it be and still stay in a core's own cache,
	// since memory is read fastest in long runs.
	batchBytes      = 512 << 10
	fewestBatchRows = 128
)

// Pass goes once over the entities that several tables all have. It sees the tables as they were at its start,
// and its writes go to drafts until [Pass.Commit]. Each of its tasks may run on another goroutine.
// A Pass can be used again, and then takes no more memory.
type Pass struct {
	tables []*Table
	// edits has a list for each table. The nth of each has the same key, and these are a piece.
	edits     [][]C.tb_edit
	rows      int
	batchRows int
	held      bool

	tasks []task
	// sharesPieces is true if there are several tasks to a piece.
	sharesPieces bool
	cursors      []*Cursor
	// drafting guards the store's spare memory.
	drafting sync.Mutex
}

// task is some whole pieces, or one part of one.
type task struct {
	firstPiece, endPiece int
	part, parts          int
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
	p.rows = tables[0].Len() * len(p.edits[0]) / max(len(tables[0].entries()), 1)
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

// SetBatches sizes them for work that needs so many bytes for each row. It returns the most rows that one will have.
func (p *Pass) SetBatches(rowBytes int) (rows int) {
	p.batchRows = chunkRows
	for p.batchRows > fewestBatchRows && (p.batchRows*rowBytes > batchBytes || p.batchRows/2 >= p.tables[0].Len()) {
		p.batchRows /= 2
	}
	return p.batchRows
}

// SetSingleRows is SetBatches for batches of one row.
func (p *Pass) SetSingleRows() (rows int) {
	p.batchRows = 1
	return p.batchRows
}

// Divide readies the pass for that many workers, and returns the number of its tasks. They are in order of id.
func (p *Pass) Divide(workers int) (tasks int) {
	pieces, wanted := len(p.edits[0]), 1
	if workers > 1 {
		wanted = workers * TasksPerWorker
	}
	// Too few pieces are cut into parts. Small ones go together, until they fill a batch or leave too few tasks.
	parts := max(wanted/2-1, 0)/max(pieces, 1) + 1
	toFillABatch := chunkRows * pieces / max(p.rows, 1)
	together := max(min(toFillABatch, pieces/wanted), 1)
	p.tasks, p.sharesPieces = p.tasks[:0], parts > 1
	for first := 0; first < pieces; first += together {
		for part := range parts {
			p.tasks = append(p.tasks, task{firstPiece: first, endPiece: min(first+together, pieces), part: part, parts: parts})
		}
	}
	for len(p.cursors) < workers {
		p.cursors = append(p.cursors, &Cursor{pass: p})
	}
	return len(p.tasks)
}

// Do runs one task for a worker, counted from 0. It calls use for each batch of rows, until that returns false.
func (p *Pass) Do(worker, number int, use func(*Cursor) bool) {
	c, task := p.cursors[worker], p.tasks[number]
	c.open(task)
	for c.next() {
		if !use(c) {
			return
		}
	}
	for i, t := range p.tables {
		for piece := task.firstPiece; piece < task.endPiece && !p.sharesPieces; piece++ {
			if draft := p.edits[i][piece].draft; draft != nil {
				t.hash(chunk{draft}) // now, while it is in this core's cache
			}
		}
	}
}

// Commit puts the drafts in their tables. Where a row has changed meanwhile, only the values that the pass changed are written.
func (p *Pass) Commit() error {
	for i, t := range p.tables {
		if !slices.ContainsFunc(p.edits[i], func(e C.tb_edit) bool { return e.draft != nil }) {
			continue
		}
		if code := C.tb_install(t.c, p.address(i), C.i64(len(p.edits[i]))); code != 0 {
			return t.store.failure(code)
		}
	}
	return nil
}

// End must follow every Start.
func (p *Pass) End() {
	for i, t := range p.tables {
		C.tb_drop_edits(t.c, p.address(i), C.i64(len(p.edits[i])), flag(p.held))
	}
	p.tables, p.held = p.tables[:0], false
}

// address is that of a table's edits, as a number, since cgo would look through them all for Go's pointers.
func (p *Pass) address(table int) C.uintptr_t {
	return C.uintptr_t(uintptr(unsafe.Pointer(unsafe.SliceData(p.edits[table]))))
}
