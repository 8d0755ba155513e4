package columns

/*
#include "columns.h"
#cgo nocallback tb_load_fields
#cgo nocallback tb_compare_fields
#cgo nocallback tb_store_fields
*/
import "C"

import (
	"math"
	"unsafe"
)

// Fields moves float64 fields of a batch of structs from REAL columns, and back. It knows nothing of NULL.
type Fields struct {
	fields []C.tb_field
	rows   C.i64
}

// Reset leaves no fields.
func (f *Fields) Reset() { f.fields = f.fields[:0] }

// Add takes a column's values, and that field of the first struct. Both must be on the heap, and be kept alive.
func (f *Fields) Add(values []uint64, first unsafe.Pointer, stride uintptr) {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(values)))
	f.fields = append(f.fields, C.tb_field{values: C.uintptr_t(address), items: C.uintptr_t(uintptr(first)), stride: C.i64(stride)})
	f.rows = C.i64(len(values))
}

// Load copies the values to the structs.
func (f *Fields) Load() { C.tb_load_fields(unsafe.SliceData(f.fields), C.int(len(f.fields)), f.rows) }

// Store copies the structs' fields to the values, with -0.0 as 0.0.
func (f *Fields) Store() { C.tb_store_fields(unsafe.SliceData(f.fields), C.int(len(f.fields)), f.rows) }

// MayHaveNaN tells of one field in the last Load or Store.
func (f *Fields) MayHaveNaN(field int) bool { return math.IsNaN(float64(f.fields[field].sum)) }

// Compare finds the fields that differ from their values.
func (f *Fields) Compare() {
	C.tb_compare_fields(unsafe.SliceData(f.fields), C.int(len(f.fields)), f.rows)
}

// Differs tells of one field in the last Compare.
func (f *Fields) Differs(field int) bool { return f.fields[field].differs != 0 }
