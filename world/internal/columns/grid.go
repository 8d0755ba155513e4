package columns

/*
#include "columns.h"
#cgo noescape tb_find_in_grid
#cgo nocallback tb_find_in_grid
*/
import "C"

import (
	"slices"
	"unsafe"
)

// Point is a tb_point: a position, and a number that tells it from the others.
type Point struct {
	X, Y  float64
	_     uint64 // the salt
	Place int64
}

// Box is a tb_box. Its edges belong to it.
type Box struct {
	Left, Top, Right, Bottom float64
	_                        uint64 // the salt
}

// Grid finds the points in a box. Once it is filled, any number of goroutines may search it.
type Grid struct {
	shape  C.tb_grid
	points []Point
	starts []uint32
}

// Fill replaces the points, none of which may be NaN. Searches are fastest in boxes of about that width.
func (g *Grid) Fill(points []Point, width float64) {
	g.shape = C.tb_plan_grid(C.double(width/2), C.double(width/2), C.i64(len(points)))
	g.points = slices.Grow(g.points[:0], len(points))[:len(points)]
	g.starts = slices.Grow(g.starts[:0], int(g.shape.buckets)+1)[:g.shape.buckets+1]
	C.tb_fill_grid(g.shape, cPoints(points), C.i64(len(points)), cPoints(g.points), (*C.uint32_t)(unsafe.SliceData(g.starts)))
}

func cPoints(points []Point) *C.tb_point {
	return (*C.tb_point)(unsafe.Pointer(unsafe.SliceData(points)))
}

// Search lists the places of the points in a box, in order. It reuses the memory of places.
// It is false if the box is so large that looking at every point is quicker.
func (g *Grid) Search(box Box, places []int64) (_ []int64, searched bool) {
	for {
		count := int(C.tb_find_in_grid(g.shape, cPoints(g.points), (*C.uint32_t)(unsafe.SliceData(g.starts)),
			*(*C.tb_box)(unsafe.Pointer(&box)), (*C.i64)(unsafe.SliceData(places)), C.i64(cap(places))))
		if count <= cap(places) {
			return places[:max(count, 0)], count >= 0
		}
		places = slices.Grow(places[:0], count)
	}
}
