package sqlite

// Reading a result in parts, and its values in place.

// #include "shim.h"
import "C"

import (
	"bytes"
	"cmp"
	"math/big"
)

// RunPart runs a statement on until its next rows, which replace those in out, take about that many bytes.
// It reports whether to call it again.
func (s *Stmt) RunPart(out *Rows, enough int64) (more bool, err error) {
	switch code := C.tb_run_part(s.s, out.reset(len(s.Columns)), C.i64(enough)); code {
	case C.SQLITE_ROW:
		return true, nil
	case C.SQLITE_DONE:
		return false, nil
	default:
		return false, s.conn.failure(code)
	}
}

// Value is a cell with its content, which is valid until its rows are replaced.
type Value struct {
	Cell
	content []byte
}

// Value shows one cell in place.
func (r *Rows) Value(row, column int) Value {
	v := Value{Cell: r.Cells()[row*r.Width+column]}
	if v.Kind == Text || v.Kind == Blob {
		v.content = view[byte](&r.c.bytes)[v.Bits:][:v.Size]
	}
	return v
}

// Copy returns nil, an int64, a float64, a string or a []byte.
func (v Value) Copy() any {
	switch v.Kind {
	case Integer:
		return v.Int()
	case Float:
		return v.Float()
	case Text:
		return string(v.content)
	case Blob:
		return append([]byte{}, v.content...)
	}
	return nil
}

// AddValue appends a copy of a value.
func (v *Values) AddValue(value Value) {
	if value.Kind == Text || value.Kind == Blob {
		value.Cell = v.Intern(value.Kind, string(value.content))
	}
	v.Add(value.Cell)
}

// Same reports whether two values have one type and the same bits.
func (v Value) Same(other Value) bool {
	if v.Kind == Text || v.Kind == Blob {
		return v.Kind == other.Kind && bytes.Equal(v.content, other.content)
	}
	return v.Cell == other.Cell
}

var sortClass = [...]int{Null: 0, Integer: 1, Float: 1, Text: 2, Blob: 3}

// Compare orders values as ORDER BY does with COLLATE BINARY.
func (v Value) Compare(other Value) int {
	switch {
	case sortClass[v.Kind] != sortClass[other.Kind]:
		return cmp.Compare(sortClass[v.Kind], sortClass[other.Kind])
	case v.Kind != other.Kind:
		return v.exact().Cmp(other.exact())
	case v.Kind == Integer:
		return cmp.Compare(v.Int(), other.Int())
	case v.Kind == Float:
		return cmp.Compare(v.Float(), other.Float())
	}
	return bytes.Compare(v.content, other.content)
}

// exact holds any number, which neither an int64 nor a float64 does. SQLite has no NaN.
func (v Value) exact() *big.Float {
	if v.Kind == Integer {
		return new(big.Float).SetInt64(v.Int())
	}
	return big.NewFloat(v.Float())
}
