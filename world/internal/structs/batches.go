package structs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// LoopSlices runs a job on the columns that the slices of the struct T name. It sets the job's Visit.
func LoopSlices[T any](a Access, j Job, visit func(*T)) error {
	t := reflect.TypeFor[T]()
	var layout *batchLayout
	j.Visit = func(b *Batch) {
		holder := b.holder(t)
		var zero T
		*(*T)(holder) = zero
		for i, offset := range layout.offsets {
			*(*[]byte)(unsafe.Add(holder, offset)) = unsafe.Slice((*byte)(b.items[i]), len(b.IDs)) // any slice is laid out so
		}
		visit((*T)(holder))
	}
	return a.loopOver(j, func(into []*Component) (_ []*Component, err error) {
		layout, err = a.batchLayout(t)
		if err != nil {
			return nil, err
		}
		return append(into, layout.components...), nil
	})
}

// batchLayout has a component for each slice of a struct, and where that slice is.
type batchLayout struct {
	components []*Component
	offsets    []uintptr
}

func (a Access) batchLayout(t reflect.Type) (*batchLayout, error) {
	if known := a.tables.batchLayouts[t]; known != nil && known.components[0].schema == a.tables.db.SchemaSerial() {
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
		comp, err := a.columnAsComponent(t.Name()+"."+f.Name, f)
		if err != nil {
			return nil, err
		}
		layout.components, layout.offsets = append(layout.components, comp), append(layout.offsets, f.Offset)
	}
	if len(layout.components) == 0 {
		return nil, errNoSlices
	}
	a.tables.batchLayouts[t] = layout
	return layout, nil
}

// columnAsComponent matches a slice to its column, as a component whose items are single numbers.
func (a Access) columnAsComponent(name string, f reflect.StructField) (*Component, error) {
	table, column, tagged := strings.Cut(f.Tag.Get("db"), ".")
	if f.Type.Kind() != reflect.Slice || !isNumber(f.Type.Elem()) || !tagged {
		return nil, fmt.Errorf("field %s must be a slice of numbers, with a tag such as `db:\"Position.x\"`", name)
	}
	db, item := a.tables.db, f.Type.Elem()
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
