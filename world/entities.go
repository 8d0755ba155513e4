package world

// Making entities, and adding, removing and reading their components.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/structs"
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
	if err := c.runOwn("INSERT INTO entity(name) VALUES (?)", args.Add(args.Intern(sqlite.Text, name)), nil); err != nil {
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
	if err := c.runOwn(insert, args.Add(args.Intern(sqlite.Text, name), sqlite.IntCell(int64(count))), &c.w.rows); err != nil {
		return nil, err
	}
	ids := make([]int64, c.w.rows.Len())
	for i, cell := range c.w.rows.Cells() {
		ids[i] = cell.Int()
	}
	slices.Sort(ids)
	for _, g := range given {
		for i, id := range ids {
			if err := c.structs().Add(g.component, id, g.item(i)); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

// givenComponent is an argument of SpawnMany.
type givenComponent struct {
	component *structs.Component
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
	comp, err := c.structs().Component(t)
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
	return c.runOwn("DELETE FROM entity WHERE id = ?", c.w.cells.Reset().Add(sqlite.IntCell(id)), nil)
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
		comp, err := c.structs().Component(v.Type())
		if err != nil {
			return err
		}
		if err := c.structs().Add(comp, id, v); err != nil {
			return err
		}
	}
	return nil
}

// Remove takes the component T from an entity, if it has it.
func Remove[T Component](c *Ctx, id int64) error {
	if c.parallel != nil {
		return errParallel
	}
	return c.structs().Remove(reflect.TypeFor[T](), id)
}

// Get returns an entity's component T, and whether it has one.
func Get[T Component](r Reader, id int64) (value T, found bool, err error) {
	sc := r.reader()
	sc.lock()
	defer sc.unlock()
	return structs.Get[T](sc.structs(), id)
}
