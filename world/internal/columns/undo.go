package columns

// #include "columns.h"
import "C"

import (
	"maps"
	"slices"
)

// Undo holds the chunks that some committed transactions have replaced. The zero Undo holds none.
type Undo struct {
	// Bytes is the memory that it keeps from being freed.
	Bytes   int64
	changes C.tb_buffer
}

// Checkpoint returns the Undo since the last one, and says whether to keep another.
func (s *Store) Checkpoint(keepUndo bool) Undo {
	s.c.keep_past = flag(keepUndo)
	if s.c.past.data == nil {
		return Undo{}
	}
	undo := Undo{Bytes: int64(C.tb_past_bytes(s.c)), changes: s.c.past}
	s.c.past = C.tb_buffer{}
	return undo
}

// Free lets go of the chunks.
func (u *Undo) Free() {
	if u.changes.data != nil {
		changes := u.changes
		C.tb_forget(&changes)
	}
	*u = Undo{}
}

// Content is the rows of some tables at one moment, until the store next changes.
type Content struct {
	tables []*Table
	chunks [][]chunk
}

// Tables is their number.
func (c Content) Tables() int { return len(c.tables) }

// Present is the content of some tables now.
func Present(tables []*Table) Content {
	content := Content{tables: tables, chunks: make([][]chunk, len(tables))}
	for i, t := range tables {
		for _, entry := range t.entries() {
			content.chunks[i] = append(content.chunks[i], chunk{entry.chunk})
		}
	}
	return content
}

// Past is the content of some tables at a checkpoint, given each Undo that has been returned since, in order.
func (s *Store) Past(tables []*Table, undos []Undo) Content {
	content := Content{tables: tables, chunks: make([][]chunk, len(tables))}
	undos = append(slices.Clip(undos), Undo{changes: s.c.past})
	for i, t := range tables {
		byKey := map[C.i64]*C.tb_chunk{}
		for _, entry := range t.entries() {
			byKey[entry.key] = entry.chunk
		}
		for _, undo := range slices.Backward(undos) {
			for _, change := range slices.Backward(view[C.tb_change](&undo.changes)) {
				if change.table == t.c {
					byKey[change.key] = change.old
				}
			}
		}
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			if byKey[key] != nil {
				content.chunks[i] = append(content.chunks[i], chunk{byKey[key]})
			}
		}
	}
	return content
}
