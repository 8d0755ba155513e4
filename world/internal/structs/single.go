package structs

// Reading and writing one entity's component.

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Add gives an entity a component, or overwrites the one that it has.
func (a Access) Add(comp *Component, id int64, item reflect.Value) error {
	if err := a.checkConversions(comp, id, item); err != nil {
		return err
	}
	row := a.tables.cells.Reset().Add(sqlite.IntCell(id))
	for i := range comp.fields {
		if f := &comp.fields[i]; !f.isID || !comp.isOrdinary() {
			cell, _ := CellOf(item.FieldByIndex(f.index), row)
			row.Add(cell)
		}
	}
	var err error
	if comp.isOrdinary() {
		err = a.scope.Run(comp.upsert, row, nil)
	} else {
		err = a.addToColumns(comp, row.Cells)
	}
	if err != nil {
		return fmt.Errorf("adding %s to entity %d: %w", comp.table, id, err)
	}
	return nil
}

func (a Access) addToColumns(comp *Component, row []sqlite.Cell) error {
	db := a.tables.db
	err := cmp.Or(a.scope.Fatal(), db.Stopped())
	if err == nil {
		err = db.Located(comp.columnar.Add(row, comp.sources))
	}
	if err == nil {
		err = db.SetChanges(1)
	}
	return a.scope.Failed(err)
}

// Remove takes the component of a type from an entity, if it has it.
func (a Access) Remove(t reflect.Type, id int64) error {
	comp, err := a.Component(t)
	if err != nil {
		return err
	}
	return a.scope.Run(comp.remove, a.tables.cells.Reset().Add(sqlite.IntCell(id)), nil)
}

// Get returns an entity's component T, and whether it has one.
func Get[T any](a Access, id int64) (value T, found bool, err error) {
	comp, err := a.Component(reflect.TypeFor[T]())
	if err != nil {
		return value, false, err
	}
	if comp.isOrdinary() {
		return getRow[T](a, comp, id)
	}
	found, err = a.getFromColumns(comp, id, unsafe.Pointer(&value))
	return value, found, err
}

func getRow[T any](a Access, comp *Component, id int64) (value T, found bool, err error) {
	rows := &a.tables.rows
	err = a.scope.Run(comp.get, a.tables.cells.Reset().Add(sqlite.IntCell(id)), rows)
	if err != nil || rows.Len() == 0 {
		return value, false, err
	}
	one := make([]T, 1)
	err = spanOf(one).decode(comp.fields, gridOf(rows), 1)
	return one[0], err == nil, err
}

// getFromColumns fills an item, which must be zero.
func (a Access) getFromColumns(comp *Component, id int64, item unsafe.Pointer) (found bool, err error) {
	if err := cmp.Or(a.scope.MayRead(comp.folded), a.scope.Failed(a.tables.db.Stopped())); err != nil {
		return false, err
	}
	row, found := comp.columnar.Find(id)
	for i := 0; found && i < len(comp.fields); i++ {
		f, cell := &comp.fields[i], sqlite.IntCell(id)
		if !f.isID {
			cell = row.Cell(comp.columnOf(i))
		}
		if !f.set(unsafe.Add(item, f.offset), cell, "") {
			return false, f.cannotHold(cell)
		}
	}
	return found, nil
}
