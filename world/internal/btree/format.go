// Package btree reads the tables in a SQLite file image without SQLite: to hash
// them, and to gather components several times faster than a query can.
//
// The layout is that of https://sqlite.org/fileformat.html, sections 1.6 and 2.1.
// The image must be sound: check a stranger's file first.
package btree

import "github.com/tickbase/tickbase/world/internal/sqlite"

const (
	pageSize = sqlite.PageSize

	// The kinds of page, as a page's first byte gives them.
	indexInterior = 2
	tableInterior = 5
	indexLeaf     = 10
	tableLeaf     = 13

	// Where a page's header holds the number of cells, and an interior page's last child.
	cellCountAt = 3
	lastChildAt = 8
	// The offsets of the cells, two bytes each, follow the header.
	leafHeaderBytes     = 8
	interiorHeaderBytes = 12

	// A record longer than maxLocal keeps at least minLocal bytes on its page, and the rest on overflow pages.
	maxLocalInTable = pageSize - 35
	maxLocalInIndex = (pageSize-12)*64/255 - 23
	minLocal        = (pageSize-12)*32/255 - 23
	overflowBytes   = pageSize - 4
)

// A record's header gives each value a serial type. Types 1 to 6 are integers of these sizes.
var integerSizes = [...]int{0, 1, 2, 3, 4, 6, 8}

const (
	serialNull  = 0
	serialFloat = 7
	serialZero  = 8  // and 9 is one; neither takes a byte
	serialBytes = 12 // from here on, even types are blobs and odd ones text, of (type-12)/2 bytes
)

func pageAt(image []byte, n uint32) []byte { return image[int(n-1)*pageSize:][:pageSize] }

// varint reads SQLite's big-endian varint, whose ninth byte has eight bits.
func varint(b []byte) (value int64, size int) {
	if b[0] < 0x80 {
		return int64(b[0]), 1
	}
	for _, c := range b {
		size++
		if size == 9 {
			return value<<8 | int64(c), size
		}
		value = value<<7 | int64(c&0x7f)
		if c < 0x80 {
			break
		}
	}
	return value, size
}
