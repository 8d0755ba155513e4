// Package btree reads the tables in a SQLite file image without SQLite: to hash
// them, and to gather components several times faster than a query can.
//
// The layout is that of https://sqlite.org/fileformat.html, sections 1.6 and 2.1.
// The image must be sound: check a stranger's file first.
package btree

import "github.com/tickbase/tickbase/world/internal/sqlite"

const (
	pageSize = sqlite.PageSize

	indexInterior = 2
	tableInterior = 5
	tableLeaf     = 13

	maxLocalInTable = pageSize - 35
	maxLocalInIndex = (pageSize-12)*64/255 - 23
	minLocal        = (pageSize-12)*32/255 - 23
	overflowBytes   = pageSize - 4
)

func pageAt(image []byte, n uint32) []byte { return image[int(n-1)*pageSize:][:pageSize] }

// varint reads SQLite's big-endian varint, whose ninth byte has eight bits.
func varint(b []byte) (value int64, size int) {
	if b[0] < 0x80 {
		return int64(b[0]), 1
	}
	for _, c := range b {
		if size++; size == 9 {
			return value<<8 | int64(c), size
		}
		if value = value<<7 | int64(c&0x7f); c < 0x80 {
			break
		}
	}
	return value, size
}
