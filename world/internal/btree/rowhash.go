package btree

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// read sums the rows on a b-tree page and appends its child pages. A WITHOUT
// ROWID table is stored as an index, with rows on its interior pages too.
func (t *Tracker) read(n uint32, children []uint32) (uint64, []uint32) {
	data := pageAt(t.image, n)
	kind := data[0]
	count := int(binary.BigEndian.Uint16(data[cellCountAt:]))
	pointers := data[leafHeaderBytes:]
	interior := kind == indexInterior || kind == tableInterior
	if interior {
		children = append(children, binary.BigEndian.Uint32(data[lastChildAt:]))
		pointers = data[interiorHeaderBytes:]
	}
	maxLocal := maxLocalInIndex
	if kind == tableLeaf {
		maxLocal = maxLocalInTable
	}
	var sum uint64
	for i := range count {
		cell := data[binary.BigEndian.Uint16(pointers[2*i:]):]
		if interior {
			children = append(children, binary.BigEndian.Uint32(cell))
			cell = cell[4:]
			if kind == tableInterior {
				continue
			}
		}
		length, head := varint(cell)
		size := int(length)
		if kind == tableLeaf {
			_, idBytes := varint(cell[head:])
			head += idBytes
		}
		if size <= maxLocal {
			sum += xxh3.Hash(cell[:head+size])
		} else {
			sum += xxh3.Hash(t.assemble(n, cell, head, size, maxLocal))
		}
	}
	return sum, children
}

// assemble joins a cell and its overflow pages into the bytes of one long cell.
func (t *Tracker) assemble(holder uint32, cell []byte, head, size, maxLocal int) []byte {
	_ = t.image[size-1] // panics on a forged length, which could lead round and round a loop of pages
	local := minLocal + (size-minLocal)%overflowBytes
	if local > maxLocal {
		local = minLocal
	}
	t.row = append(t.row[:0], cell[:head+local]...)
	next := binary.BigEndian.Uint32(cell[head+local:])
	for left := size - local; left > 0; left -= overflowBytes {
		t.pages[next].holder = holder
		data := pageAt(t.image, next)
		t.row = append(t.row, data[4:4+min(left, overflowBytes)]...)
		next = binary.BigEndian.Uint32(data)
	}
	return t.row
}
