package vector

/*
#include "reals.h"
#cgo nocallback tb_combine_reals
#cgo nocallback tb_store_reals
*/
import "C"

import (
	"math"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
)

// realKernel names one in reals.c.
type realKernel C.int

const (
	noKernel      realKernel = C.TB_NO_KERNEL
	addReals      realKernel = C.TB_ADD
	subtractReals realKernel = C.TB_SUBTRACT
	multiplyReals realKernel = C.TB_MULTIPLY
	divideReals   realKernel = C.TB_DIVIDE
	lesserReals   realKernel = C.TB_LESSER
	greaterReals  realKernel = C.TB_GREATER
)

func first(floats []float64) *C.double { return (*C.double)(unsafe.SliceData(floats)) }

func (k realKernel) combine(out, a, b []float64) {
	C.tb_combine_reals(C.int(k), first(out), first(a[:len(out)]), first(b[:len(out)]), C.longlong(len(out)))
}

// store puts x in the form that a column keeps, after adding or subtracting a * b if that is the kernel.
// It reports whether any is NULL.
func (k realKernel) store(stored, x, a, b []float64) (anyNull bool) {
	count := len(stored)
	if C.tb_store_reals(C.int(k), first(stored), first(x[:count]), first(a[:count]), first(b[:count]), C.longlong(count)) == 0 {
		return false
	}
	for i, x := range stored {
		if math.IsNaN(x) {
			stored[i], anyNull = math.Float64frombits(columns.NullReal), true
		}
	}
	return anyNull
}
