package world

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// EachBatch is the fastest loop. T is a struct of slices of numbers, each tagged with a component table and its column:
//
//	type movers struct {
//		X  []float64 `db:"Position.x"`
//		VX []float64 `db:"Velocity.vx"`
//		ID []int64   `db:"Position.entity_id"`
//	}
//
// Visit gets the entities of the turn that are in all those tables, some hundreds at a time and in order of id. The
// slices have one length, and are valid until it returns. What it changes in their elements is written back as by [Each].
// Where a batch ends is not fixed, so no result may depend on that.
func EachBatch[T any](c *Ctx, turn Turn, visit func(*T)) error {
	return eachBatch(c, turn, false, visit)
}

// ParEachBatch is [EachBatch] on all cores, as [ParEach] is.
func ParEachBatch[T any](c *Ctx, turn Turn, visit func(*T)) error {
	return eachBatch(c, turn, true, visit)
}

func eachBatch[T any](c *Ctx, turn Turn, parallel bool, visit func(*T)) error {
	t := reflect.TypeFor[T]()
	var layout *batchLayout
	j := job{ctx: c, turn: turn, parallel: parallel, visit: func(b *batch) {
		holder := b.holder(t)
		var zero T
		*(*T)(holder) = zero
		for i, offset := range layout.offsets {
			*(*[]byte)(unsafe.Add(holder, offset)) = unsafe.Slice((*byte)(b.items[i]), len(b.ids)) // any slice is laid out so
		}
		visit((*T)(holder))
	}}
	return c.loopOver(j, func(into []*component) (_ []*component, err error) {
		layout, err = c.batchLayout(t)
		if err != nil {
			return nil, err
		}
		return append(into, layout.components...), nil
	})
}

// batchLayout has a component for each slice of a struct, and where that slice is.
type batchLayout struct {
	components []*component
	offsets    []uintptr
}

func (sc *scope) batchLayout(t reflect.Type) (*batchLayout, error) {
	if known := sc.w.batchLayouts[t]; known != nil && known.components[0].schema == sc.w.store.SchemaSerial() {
		return known, nil
	}
	errNoSlices := fmt.Errorf("%s cannot hold a batch: use a struct of slices", t)
	if t.Kind() != reflect.Struct {
		return nil, errNoSlices
	}
	layout := &batchLayout{}
	for f := range t.Fields() {
		if f.Tag.Get("db") == "-" || f.Name == "_" {
			continue
		}
		comp, err := sc.columnAsComponent(t.Name()+"."+f.Name, f)
		if err != nil {
			return nil, err
		}
		layout.components, layout.offsets = append(layout.components, comp), append(layout.offsets, f.Offset)
	}
	if len(layout.components) == 0 {
		return nil, errNoSlices
	}
	sc.w.batchLayouts[t] = layout
	return layout, nil
}

// columnAsComponent matches a slice to its column, as a component whose items are single numbers.
func (sc *scope) columnAsComponent(name string, f reflect.StructField) (*component, error) {
	table, column, tagged := strings.Cut(f.Tag.Get("db"), ".")
	if f.Type.Kind() != reflect.Slice || !isNumber(f.Type.Elem()) || !tagged {
		return nil, fmt.Errorf("field %s must be a slice of numbers, with a tag such as `db:\"Position.x\"`", name)
	}
	db, item := sc.w.store, f.Type.Elem()
	columnar := db.Component(sqltext.Fold(table))
	if columnar == nil {
		return nil, fmt.Errorf("field %s: %s is no component table: declare it USING component(…)", name, table)
	}
	names := []string{columns.Key}
	for _, c := range columnar.Columns {
		names = append(names, c.Name)
	}
	if !slices.ContainsFunc(names, func(known string) bool { return matchName(known) == matchName(column) }) {
		return nil, fmt.Errorf("field %s: %s has no column %s: it has %s", name, columnar.Name, column, strings.Join(names, ", "))
	}
	only := field{name: name, column: matchName(column), typ: item, kind: item.Kind(), isID: matchName(column) == idField}
	return newComponent(db, item, []field{only}, columnar.Name)
}
