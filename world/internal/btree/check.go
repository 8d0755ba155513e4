package btree

import (
	"encoding/binary"
	"iter"
)

// CountRows is the number of rows in a table, with or without rowids.
func CountRows(image []byte, root uint32) (rows int64) {
	for data := range pagesFrom(image, root) {
		if data[0] != tableInterior {
			rows += int64(binary.BigEndian.Uint16(data[cellCountAt:]))
		}
	}
	return rows
}

// CheckIndex counts an index's entries, and reports whether each is a record of so many fields.
// The pages must be linked soundly, but may hold anything.
func CheckIndex(image []byte, root uint32, fields int) (entries int64, sound bool) {
	joiner := &Tracker{image: image, pages: make([]page, len(image)/pageSize+1)}
	for data := range pagesFrom(image, root) {
		if data[0] != indexInterior && data[0] != indexLeaf {
			return entries, false
		}
		for cell := range cellsOn(data) {
			if data[0] == indexInterior {
				cell = cell[4:]
			}
			size, head := varint(cell)
			if size > maxLocalInIndex {
				cell = joiner.assemble(0, cell, head, int(size), maxLocalInIndex)
			}
			if !isRecord(cell[head:][:size], fields) {
				return entries, false
			}
			entries++
		}
	}
	return entries, true
}

// isRecord reports whether a record's header names so many values, and whether they fill the rest of it.
func isRecord(record []byte, fields int) bool {
	if len(record) == 0 {
		return false
	}
	headerSize, at := varint(record)
	if headerSize < int64(at) || headerSize > int64(len(record)) {
		return false
	}
	left := int64(len(record)) - headerSize
	for header := record[at:headerSize]; len(header) > 0 && left >= 0; fields-- {
		serial, used := varint(header)
		header = header[used:]
		switch {
		case serial < 0 || serial > serialZero+1 && serial < serialBytes:
			return false
		case serial < serialFloat:
			left -= int64(integerSizes[serial])
		case serial == serialFloat:
			left -= 8
		case serial >= serialBytes:
			left -= (serial - serialBytes) / 2
		}
	}
	return left == 0 && fields == 0
}

// pagesFrom yields every page of a b-tree.
func pagesFrom(image []byte, root uint32) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for queue := []uint32{root}; len(queue) > 0; queue = queue[1:] {
			data := pageAt(image, queue[0])
			if !yield(data) {
				return
			}
			if isInterior(data) {
				queue = append(queue, binary.BigEndian.Uint32(data[lastChildAt:]))
				for cell := range cellsOn(data) {
					queue = append(queue, binary.BigEndian.Uint32(cell))
				}
			}
		}
	}
}

func isInterior(data []byte) bool { return data[0] == indexInterior || data[0] == tableInterior }

// cellsOn yields a page from the start of each of its cells.
func cellsOn(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		pointers := data[leafHeaderBytes:]
		if isInterior(data) {
			pointers = data[interiorHeaderBytes:]
		}
		for i := range int(binary.BigEndian.Uint16(data[cellCountAt:])) {
			if !yield(data[binary.BigEndian.Uint16(pointers[2*i:]):]) {
				return
			}
		}
	}
}
