package world

// Making entities, and adding, removing and reading their components.

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Component is a struct, or a pointer to one, that matches a table as the
// package's documentation describes.
type Component any

// Spawn makes an entity with the given components and returns its id.
func (c *Ctx) Spawn(name string, components ...Component) (int64, error) {
	if c.parallel != nil {
		return 0, errParallel
	}
	args := c.w.cells.Reset()
	if err := c.write("INSERT INTO entity(name) VALUES (?)", args.Add(args.Intern(sqlite.Text, name)), nil); err != nil {
		return 0, err
	}
	id := c.w.store.Conn.LastRowID()
	return id, c.Add(id, components...)
}

// SpawnMany makes count entities of one name, and returns their ids, in order. Each of the components
// is one that all get alike, or a slice that has one for each.
func (c *Ctx) SpawnMany(name string, count int, components ...Component) ([]int64, error) {
	if c.parallel != nil {
		return nil, errParallel
	}
	if count < 0 {
		return nil, fmt.Errorf("%d entities cannot be spawned", count)
	}
	given := make([]givenComponent, len(components))
	for i, component := range components {
		var err error
		given[i], err = c.given(reflect.ValueOf(component), count)
		if err != nil {
			return nil, err
		}
	}
	const insert = `WITH RECURSIVE n(i) AS (SELECT 1 WHERE ?2 > 0 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)
		INSERT INTO entity(name) SELECT ?1 FROM n RETURNING id`
	args := c.w.cells.Reset()
	if err := c.write(insert, args.Add(args.Intern(sqlite.Text, name), sqlite.IntCell(int64(count))), &c.w.rows); err != nil {
		return nil, err
	}
	ids := make([]int64, c.w.rows.Len())
	for i, cell := range c.w.rows.Cells() {
		ids[i] = cell.Int()
	}
	slices.Sort(ids)
	for _, g := range given {
		for i, id := range ids {
			if err := c.add(g.component, id, g.item(i)); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

// givenComponent is an argument of SpawnMany.
type givenComponent struct {
	component *component
	value     reflect.Value
}

func (c *Ctx) given(v reflect.Value, count int) (givenComponent, error) {
	v = reflect.Indirect(v)
	if !v.IsValid() {
		return givenComponent{}, fmt.Errorf("a component for %d entities is nil", count)
	}
	t := v.Type()
	if v.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if v.Kind() == reflect.Slice && v.Len() != count {
		return givenComponent{}, fmt.Errorf("SpawnMany has %d of %s for %d entities: give one for each", v.Len(), t.Name(), count)
	}
	comp, err := c.component(t)
	return givenComponent{component: comp, value: v}, err
}

func (g givenComponent) item(i int) reflect.Value {
	if g.value.Kind() == reflect.Slice {
		return g.value.Index(i)
	}
	return g.value
}

// Despawn deletes an entity with its children and components, if it still exists.
func (c *Ctx) Despawn(id int64) error {
	if c.parallel != nil {
		return errParallel
	}
	return c.write("DELETE FROM entity WHERE id = ?", c.w.cells.Reset().Add(sqlite.IntCell(id)), nil)
}

// Add gives an entity components, or overwrites those that it has.
func (c *Ctx) Add(id int64, components ...Component) error {
	if c.parallel != nil {
		return errParallel
	}
	for _, given := range components {
		v := reflect.Indirect(reflect.ValueOf(given))
		if !v.IsValid() {
			return fmt.Errorf("a component for entity %d is nil", id)
		}
		comp, err := c.component(v.Type())
		if err != nil {
			return err
		}
		if err := c.add(comp, id, v); err != nil {
			return err
		}
	}
	return nil
}

func (c *Ctx) add(comp *component, id int64, item reflect.Value) error {
	if err := c.checkConversions(comp, id, item); err != nil {
		return err
	}
	row := c.w.cells.Reset().Add(sqlite.IntCell(id))
	for i := range comp.fields {
		if f := &comp.fields[i]; !f.isID || !comp.isOrdinary() {
			cell, _ := cellOf(item.FieldByIndex(f.index), row)
			row.Add(cell)
		}
	}
	var err error
	if comp.isOrdinary() {
		err = c.write(comp.upsert, row, nil)
	} else {
		err = c.addToColumns(comp, row.Cells)
	}
	if err != nil {
		return fmt.Errorf("adding %s to entity %d: %w", comp.table, id, err)
	}
	return nil
}

func (c *Ctx) addToColumns(comp *component, row []sqlite.Cell) error {
	db := c.w.store
	err := cmp.Or(c.fatal, db.Stopped())
	if err == nil {
		err = db.Located(comp.columnar.Add(row, comp.sources))
	}
	if err == nil {
		err = db.SetChanges(1)
	}
	return c.failed(err)
}

// Remove takes the component T from an entity, if it has it.
func Remove[T Component](c *Ctx, id int64) error {
	if c.parallel != nil {
		return errParallel
	}
	comp, err := c.component(reflect.TypeFor[T]())
	if err != nil {
		return err
	}
	return c.write(comp.remove, c.w.cells.Reset().Add(sqlite.IntCell(id)), nil)
}

// Get returns an entity's component T, and whether it has one.
func Get[T Component](r Reader, id int64) (value T, found bool, err error) {
	sc := r.reader()
	sc.lock()
	defer sc.unlock()
	comp, err := sc.component(reflect.TypeFor[T]())
	if err != nil {
		return value, false, err
	}
	if comp.isOrdinary() {
		return getRow[T](sc, comp, id)
	}
	found, err = sc.getFromColumns(comp, id, unsafe.Pointer(&value))
	return value, found, err
}

func getRow[T any](sc *scope, comp *component, id int64) (value T, found bool, err error) {
	rows := &sc.w.rows
	err = sc.run(sc.w.store.Cached(comp.get), []any{id}, rows, nil)
	if err != nil || rows.Len() == 0 {
		return value, false, err
	}
	one := make([]T, 1)
	err = spanOf(one).decode(comp.fields, gridOf(rows), 1)
	return one[0], err == nil, err
}

// getFromColumns fills an item, which must be zero.
func (sc *scope) getFromColumns(comp *component, id int64, item unsafe.Pointer) (found bool, err error) {
	if err := cmp.Or(sc.mayRead(comp), sc.failed(sc.w.store.Stopped())); err != nil {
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
