package structs

// A column's affinity can turn a value into one that its field cannot hold. Every later loop over
// the table would fail, so the write fails instead, while there is still a system or an input to blame.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// conversion is a field whose column keeps most of its values as they are, but not all.
type conversion struct {
	field  field
	place  int // among the component's fields
	table  string
	column store.Column
}

func (f *field) mayBeConverted(affinity store.Affinity) bool {
	switch f.kind {
	case reflect.String:
		return affinity == store.AffinityNumeric
	case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64:
		return affinity == store.AffinityReal
	}
	return false
}

// advice says what the column does to the field's values, and what to do about it.
func (c *conversion) advice() string {
	effect, remedy := "rounds integers beyond 2^53", "INTEGER"
	if c.field.kind == reflect.String {
		effect, remedy = `stores text such as "007" as a number`, "TEXT"
	}
	return fmt.Sprintf("column %s.%s is %s, which %s; declare it %s", c.table, c.column.Name, c.column.Type, effect, remedy)
}

// checkConversion fails the tick if the field could not read back a cell that is about to be written.
func (a Access) checkConversion(c *conversion, id int64, cell sqlite.Cell, bytes string) error {
	var value string
	switch cell.Kind {
	case sqlite.Text:
		if number, err := a.tables.db.TakesForNumber(cell.In(bytes)); !number {
			return a.scope.Failed(err)
		}
		value = fmt.Sprintf("%.40q", cell.In(bytes))
	case sqlite.Integer:
		if survivesRounding(cell) {
			return nil
		}
		value = cell.Describe()
	default:
		return nil
	}
	return a.scope.Failed(c.refusal(id, value))
}

// survivesRounding is false for an integer that would not be one as a float.
func survivesRounding(cell sqlite.Cell) bool {
	_, fits := wholeNumber(sqlite.FloatCell(cell.Float()))
	return fits || cell.Kind != sqlite.Integer
}

func (c *conversion) refusal(id int64, value string) error {
	return guard.Refuse(fmt.Sprintf("writing %s to field %s of entity %d", value, c.field.name, id), c.advice())
}

// refusal is the error of a value that a loop over columns could not write.
func (c *Component) refusal(s slot, id int64, cell sqlite.Cell) error {
	for i := range c.converted {
		if &c.fields[c.converted[i].place] == s.field {
			return c.converted[i].refusal(id, cell.Describe())
		}
	}
	return fmt.Errorf("writing %s to field %s of entity %d: %w", cell.Describe(), s.field.name, id, s.column.Refusal(c.columnar.Name, cell))
}

// checkConversions looks at a component that is about to be added.
func (a Access) checkConversions(comp *Component, id int64, value reflect.Value) error {
	for i := range comp.converted {
		c := &comp.converted[i]
		values := a.tables.cells.Reset()
		cell, _ := CellOf(value.FieldByIndex(c.field.index), values)
		if err := a.checkConversion(c, id, cell, values.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// checkConversions looks at the changes that a loop has collected.
func (l *loop) checkConversions(comp *Component, firstColumn int) error {
	if len(comp.converted) == 0 {
		return nil
	}
	bytes := l.feed.Bytes()
	for row := range slices.Chunk(l.grid.cells, l.grid.width) {
		for i := range comp.converted {
			c := &comp.converted[i]
			if err := l.access.checkConversion(c, row[0].Int(), row[firstColumn+c.place], bytes); err != nil {
				return err
			}
		}
	}
	return nil
}

// Conversions warns of those in the components that Go has used so far.
func (t *Tables) Conversions() (warnings []string) {
	for _, comp := range t.components {
		for _, c := range comp.converted {
			warnings = append(warnings, fmt.Sprintf("field %s is a %s, but %s", c.field.name, c.field.typ, c.advice()))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}
