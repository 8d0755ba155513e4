package structs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

const (
	// maxFields lets one word say which fields a loop changed.
	maxFields        = 64
	maxCachedUpdates = 256
)

// Component is a struct type matched to its table.
type Component struct {
	schema uint64 // the store's SchemaSerial when they were matched
	item   reflect.Type
	// hasOtherBytes is true if the fields do not fill an item.
	hasOtherBytes bool
	table, folded string // quoted, like columns; and as the guard names it
	fields        []field
	columns       []string
	// converted are the fields whose columns may store something else than they are given.
	converted []conversion
	// stored has each field's place among the table's columns, where entity_id is btree.RowID.
	stored []int
	// root is the table's first page. It is 0 where the fields cannot be read from pages.
	root uint32

	// columnar is nil for an ordinary table. Its sources are for a row of the id and then every field.
	columnar *columns.Table
	sources  columns.Sources

	get, upsert, remove string
	updates             map[update]string
}

func (c *Component) isOrdinary() bool { return c.columnar == nil }

// columnOf is the column of a field, in a component table.
func (c *Component) columnOf(field int) *columns.Column {
	if c.fields[field].isID {
		return idColumn
	}
	return &c.columnar.Columns[c.stored[field]-1]
}

// Component matches a struct type to the table of its name.
func (a Access) Component(t reflect.Type) (*Component, error) {
	if err := a.scope.Fatal(); err != nil {
		return nil, err
	}
	db := a.tables.db
	if known := a.tables.components[t]; known != nil && known.schema == db.SchemaSerial() {
		return known, nil
	}
	if t.Kind() != reflect.Struct || t.Name() == "" {
		return nil, fmt.Errorf("%s is not a component: use a struct named as its table", t)
	}
	l, err := LayoutOf(t)
	if err != nil {
		return nil, err
	}
	if len(l.fields) > maxFields {
		return nil, fmt.Errorf("component %s has %d fields: the limit is %d", t.Name(), len(l.fields), maxFields)
	}
	comp, err := newComponent(db, t, l.fields, t.Name())
	if err == nil {
		a.tables.components[t] = comp
	}
	return comp, err
}

func newComponent(db *store.Store, item reflect.Type, fields []field, name string) (*Component, error) {
	table, all, err := componentTable(db, name)
	if err != nil {
		return nil, err
	}
	comp := &Component{
		schema: db.SchemaSerial(), item: item, table: sqltext.Quote(table), folded: sqltext.Fold(table), fields: fields,
		columnar: db.Component(sqltext.Fold(table)), updates: map[update]string{},
	}
	var fieldBytes uintptr
	for place := range fields {
		if err := comp.match(place, table, all); err != nil {
			return nil, err
		}
		fieldBytes += fields[place].typ.Size()
	}
	comp.hasOtherBytes = fieldBytes < item.Size()
	comp.composeSQL()
	switch {
	case !comp.isOrdinary():
		comp.sources = comp.sourcesFrom(1)
	case !slices.ContainsFunc(all, func(c store.Column) bool { return c.Generated }):
		comp.root, err = db.RowidRoot(table)
	}
	return comp, err
}

// match finds a field's column among all of the table's.
func (c *Component) match(place int, table string, all []store.Column) error {
	f := c.fields[place]
	i := slices.IndexFunc(all, func(column store.Column) bool { return matchName(column.Name) == f.column })
	switch {
	case i < 0:
		return fmt.Errorf("field %s has no column in table %s: add one, or tag the field `db:\"-\"`", f.name, table)
	case !f.suits(all[i].Type):
		return fmt.Errorf("field %s is a %s, but its column is %s", f.name, f.typ, all[i].Type)
	case slices.Contains(c.columns, sqltext.Quote(all[i].Name)):
		return fmt.Errorf("field %s has the column of an earlier field", f.name)
	case f.mayBeConverted(all[i].Affinity):
		c.converted = append(c.converted, conversion{field: f, place: place, table: table, column: all[i]})
	}
	c.columns = append(c.columns, sqltext.Quote(all[i].Name))
	if f.isID {
		i = btree.RowID
	}
	c.stored = append(c.stored, i)
	return nil
}

// sourcesFrom is for rows that have the fields from that cell on.
func (c *Component) sourcesFrom(firstCell int) columns.Sources {
	sources := make(columns.Sources, len(c.columnar.Columns))
	for i, f := range c.fields {
		if !f.isID {
			sources[c.stored[i]-1] = int32(firstCell + i)
		}
	}
	return sources
}

func componentTable(db *store.Store, typeName string) (string, []store.Column, error) {
	tables := db.TableNames()
	i := slices.IndexFunc(tables, func(table string) bool { return strings.EqualFold(table, typeName) })
	if i < 0 {
		i = slices.IndexFunc(tables, func(table string) bool { return matchName(table) == matchName(typeName) })
	}
	if i < 0 {
		return "", nil, fmt.Errorf("component %s has no table of that name", typeName)
	}
	all, err := db.Columns(tables[i])
	if err != nil || db.Component(sqltext.Fold(tables[i])) != nil {
		return tables[i], all, err
	}
	keys := slices.DeleteFunc(slices.Clone(all), func(c store.Column) bool { return c.KeyPart == 0 })
	if len(keys) != 1 || !strings.EqualFold(keys[0].Name, "entity_id") || keys[0].Type != "INTEGER" {
		return "", nil, fmt.Errorf("table %s is not a component: it needs the column entity_id INTEGER PRIMARY KEY", tables[i])
	}
	return tables[i], all, nil
}

// suits is false where the column's affinity would turn the field's values into another kind.
// A column that does so only to some values is a [conversion].
func (f *field) suits(declared string) bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	if f.holdsBytes() {
		return !has("INT", "REAL", "FLOA", "DOUB")
	}
	return has("INT") || !has("CHAR", "CLOB", "TEXT")
}

func (c *Component) composeSQL() {
	names, marks := "entity_id", "?"
	var assignments []string
	for i, column := range c.columns {
		if !c.fields[i].isID {
			names += ", " + column
			marks += ", ?"
			assignments = append(assignments, column+" = excluded."+column)
		}
	}
	sets := cmp.Or(strings.Join(assignments, ", "), "entity_id = entity_id") // a component may have no fields
	c.get = fmt.Sprintf("SELECT %s FROM %s WHERE entity_id = ?", strings.Join(append([]string{"entity_id"}, c.columns...), ", "), c.table)
	c.upsert = fmt.Sprintf("INSERT INTO %s(%s) VALUES (%s) ON CONFLICT(entity_id) DO UPDATE SET %s", c.table, names, marks, sets)
	c.remove = fmt.Sprintf("DELETE FROM %s WHERE entity_id = ?", c.table)
}

// update says what a write-back has to do; what it need not do is left out of its SQL.
type update struct {
	firstColumn int    // of the component, in the loop's grid
	some, all   uint64 // the fields that changed in some, and in all, of the changed rows
	gaps        bool   // the ranges of ids hold unchanged rows too
}

// updateSQL writes a range of ids from the shim's feed. SQLite works out new
// values in the table's order of columns, so only the first need find the row.
func (c *Component) updateSQL(u update) string {
	if c.updates[u] != "" {
		return c.updates[u]
	}
	var changed []int
	for i := range c.fields {
		if u.some&(1<<i) != 0 {
			changed = append(changed, i)
		}
	}
	slices.SortFunc(changed, func(a, b int) int { return c.stored[a] - c.stored[b] })
	sets := make([]string, len(changed))
	call := "tickbase_first(entity_id, "
	for n, i := range changed {
		stored := ""
		if u.all&(1<<i) == 0 {
			stored = ", " + c.columns[i]
		}
		sets[n] = fmt.Sprintf("%s = %s%d%s)", c.columns[i], call, u.firstColumn+i, stored)
		call = "tickbase_next("
	}
	sql := fmt.Sprintf("UPDATE %s SET %s WHERE entity_id BETWEEN ? AND ?", c.table, strings.Join(sets, ", "))
	if u.gaps {
		sql += " AND tickbase_fed(entity_id)"
	}
	if len(c.updates) >= maxCachedUpdates {
		clear(c.updates)
	}
	c.updates[u] = sql
	return sql
}

// joinSQL selects the id and all fields of the entities that have every component.
// The first drives the join, so that a game can name the rarest first.
func joinSQL(components []*Component, byTurn bool) string {
	selected := "t0.entity_id"
	from := components[0].table + " AS t0"
	for i, c := range components {
		for _, column := range c.columns {
			selected += fmt.Sprintf(", t%d.%s", i, column)
		}
		if i > 0 {
			from += fmt.Sprintf(" CROSS JOIN %s AS t%d ON t%[2]d.entity_id = t0.entity_id", c.table, i)
		}
	}
	if byTurn {
		from += " WHERE t0.entity_id % ?1 IN (?2, ?2 - ?1)" // a negative id leaves a negative remainder
	}
	return "SELECT " + selected + " FROM " + from + " ORDER BY t0.entity_id"
}
