package columns

// #include "columns.h"
import "C"

import (
	"unsafe"

	"github.com/zeebo/xxh3"
)

const (
	chunkBits = C.TB_CHUNK_BITS
	chunkRows = C.TB_CHUNK_ROWS
	idLane    = C.TB_ID_LANE
)

// chunk shows a tb_chunk in place.
type chunk struct{ c *C.tb_chunk }

func (ch chunk) len() int { return int(ch.c.rows) }

func (ch chunk) lane(n int32) *C.tb_lane {
	return (*C.tb_lane)(unsafe.Add(unsafe.Pointer(ch.c), C.sizeof_tb_chunk+int(n)*C.sizeof_tb_lane))
}

func laneOf[T any](ch chunk, n int32) []T {
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(ch.lane(n).block), C.sizeof_tb_block)), ch.len())
}

// offsets are the ids, less the lowest that the chunk could hold.
func (ch chunk) offsets() []uint16 { return laneOf[uint16](ch, idLane) }

func (ch chunk) firstID() int64 { return int64(ch.c.key) << chunkBits }

func (ch chunk) values(column *Column) Values {
	v := Values{Column: column, Bits: laneOf[uint64](ch, column.lane)}
	if column.nullLane != 0 {
		v.Nulls = laneOf[bool](ch, column.nullLane)
	}
	return v
}

func (t *Table) laneBytes(ch chunk, n int) []byte {
	return unsafe.Slice(unsafe.SliceData(laneOf[byte](ch, int32(n))), ch.len()*int(t.c.widths[n]))
}

// hash is that of the chunk's key and its lanes' hashes. It reads only the lanes that have changed.
// Recordings depend on every bit.
func (t *Table) hash(ch chunk) C.u64 {
	if ch.c.hash != 0 {
		return ch.c.hash
	}
	var room [16]uint64
	words := append(room[:0], uint64(ch.c.key))
	for n := range int(t.c.lane_count) {
		lane := ch.lane(int32(n))
		if lane.hash == 0 {
			lane.hash = C.u64(xxh3.Hash(t.laneBytes(ch, n)))
		}
		words = append(words, uint64(lane.hash))
	}
	ch.c.hash = C.u64(xxh3.Hash(bytesOf(words)))
	return ch.c.hash
}

// bytesOf shows numbers as they lie in memory, which is little-endian on every CPU that Tickbase runs on.
func bytesOf[T uint16 | uint64](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0))))
}
