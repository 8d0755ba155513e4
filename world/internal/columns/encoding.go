package columns

// Components as a snapshot holds them. docs/formats.md gives the layout.

// #include "columns.h"
import "C"

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// EncodedBytes bounds what Write gives for that many tables, whose rows take that many [Store.Bytes].
func EncodedBytes(tables int, bytes int64) int64 { return bytes + 8*int64(tables+1) }

// Write encodes the content, to something that does not fail, and returns the number of bytes.
func (c Content) Write(to io.Writer) (size int64) {
	sum := xxh3.New()
	to = io.MultiWriter(to, sum)
	write := func(data []byte) {
		_, _ = to.Write(data)
		size += int64(len(data))
	}
	put := func(numbers ...uint64) { write(bytesOf(numbers)) }
	for i, t := range c.tables {
		put(uint64(len(c.chunks[i])))
		for _, ch := range c.chunks[i] {
			put(uint64(ch.c.key), uint64(ch.len()))
			for n := range int(t.c.lane_count) {
				write(t.laneBytes(ch, n))
			}
		}
	}
	put(sum.Sum64())
	return size
}

// Read fills empty tables with what [Content.Write] gave, or a stranger made up.
// After each chunk it asks mustStop.
func (s *Store) Read(from io.Reader, tables []*Table, mustStop func() error) error {
	sum := xxh3.New()
	summed := io.TeeReader(from, sum)
	for _, t := range tables {
		if err := t.read(summed, mustStop); err != nil {
			return fmt.Errorf("component %s: %w", t.Name, err)
		}
	}
	var stored uint64
	if binary.Read(from, binary.LittleEndian, &stored) != nil || stored != sum.Sum64() {
		return errors.New("the components do not match their checksum")
	}
	return nil
}

var errCutShort = errors.New("it is cut short")

func (t *Table) read(from io.Reader, mustStop func() error) error {
	var count uint64
	if binary.Read(from, binary.LittleEndian, &count) != nil {
		return errCutShort
	}
	lowestKey := int64(math.MinInt64 >> chunkBits)
	for range count {
		var header struct{ Key, Rows int64 }
		if binary.Read(from, binary.LittleEndian, &header) != nil {
			return errCutShort
		}
		if header.Key < lowestKey || header.Key > math.MaxInt64>>chunkBits || header.Rows < 1 || header.Rows > chunkRows {
			return errors.New("a chunk is out of order, or has an impossible size")
		}
		lowestKey = header.Key + 1
		ch := chunk{C.tb_new_chunk(t.c, C.i64(header.Key), C.int(header.Rows))}
		if ch.c == nil || C.tb_load_chunk(t.c, ch.c) != 0 {
			return t.store.conn.Failure(sqlite.CodeNoMemory)
		}
		for n := range int(t.c.lane_count) {
			if _, err := io.ReadFull(from, t.laneBytes(ch, n)); err != nil {
				return errCutShort
			}
		}
		if err := cmp.Or(t.check(ch), mustStop()); err != nil {
			return err
		}
	}
	return nil
}

// check demands the one form that rows with these values have.
func (t *Table) check(ch chunk) error {
	previous := -1
	for _, offset := range ch.offsets() {
		if int(offset) <= previous || offset >= chunkRows || ch.firstID()+int64(offset) == math.MaxInt64 {
			return errors.New("its ids are out of order")
		}
		previous = int(offset)
	}
	for i := range t.Columns {
		if column := &t.Columns[i]; !holdsOnlyValues(ch, column) {
			return fmt.Errorf("column %s holds something that is no value of it", column.Name)
		}
	}
	return nil
}

func holdsOnlyValues(ch chunk, column *Column) bool {
	bits := laneOf[uint64](ch, column.lane)
	if column.nullLane != 0 {
		for i, null := range laneOf[byte](ch, column.nullLane) {
			if null > 1 || null == 1 && bits[i] != 0 {
				return false
			}
		}
	}
	if !column.Real {
		return true
	}
	for _, stored := range bits {
		if x := math.Float64frombits(stored); x == 0 || math.IsNaN(x) {
			if proper, fits := column.Convert(sqlite.FloatCell(x)); !fits || proper != stored {
				return false
			}
		}
	}
	return true
}
