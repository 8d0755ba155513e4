package world

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

const (
	// maxFields lets one word say which fields a loop changed.
	maxFields        = 64
	maxCachedUpdates = 256
)

// component is a struct type matched to its table.
type component struct {
	schema  uint64 // the store's SchemaSerial when they were matched
	table   string // quoted, like columns
	fields  []field
	columns []string
	// converted are the fields whose columns may store something else than they are given.
	converted []conversion
	// root and stored place the fields in the table's pages. root is 0 where only SQL can read them.
	root   uint32
	stored []int

	get, upsert, remove string
	updates             map[update]string
}

func (sc *scope) component(t reflect.Type) (*component, error) {
	if sc.fatal != nil {
		return nil, sc.fatal
	}
	db := sc.w.store
	if known := sc.w.components[t]; known != nil && known.schema == db.SchemaSerial() {
		return known, nil
	}
	if t.Kind() != reflect.Struct || t.Name() == "" {
		return nil, fmt.Errorf("%s is not a component: use a struct named as its table", t)
	}
	l, err := layoutOf(t)
	if err != nil {
		return nil, err
	}
	if len(l.fields) > maxFields {
		return nil, fmt.Errorf("component %s has %d fields: the limit is %d", t.Name(), len(l.fields), maxFields)
	}
	table, columns, err := componentTable(db, t.Name())
	if err != nil {
		return nil, err
	}
	comp := &component{schema: db.SchemaSerial(), table: sqltext.Quote(table), fields: l.fields, updates: map[update]string{}}
	for place, f := range l.fields {
		i := slices.IndexFunc(columns, func(c store.Column) bool { return matchName(c.Name) == f.column })
		if i < 0 {
			return nil, fmt.Errorf("field %s has no column in table %s: add one, or tag the field `db:\"-\"`", f.name, table)
		}
		if !f.suits(columns[i].Type) {
			return nil, fmt.Errorf("field %s is a %s, but its column is %s", f.name, f.typ, columns[i].Type)
		}
		if f.mayBeConverted(columns[i].Affinity) {
			comp.converted = append(comp.converted, conversion{field: f, place: place, table: table, column: columns[i]})
		}
		comp.columns = append(comp.columns, sqltext.Quote(columns[i].Name))
		if f.isID {
			i = btree.RowID
		}
		comp.stored = append(comp.stored, i)
	}
	if !slices.ContainsFunc(columns, func(c store.Column) bool { return c.Generated }) {
		comp.root, err = db.RowidRoot(table)
		if err != nil {
			return nil, err
		}
	}
	comp.composeSQL()
	sc.w.components[t] = comp
	return comp, nil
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
	columns, err := db.Columns(tables[i])
	if err != nil {
		return "", nil, err
	}
	keys := slices.DeleteFunc(slices.Clone(columns), func(c store.Column) bool { return c.KeyPart == 0 })
	if len(keys) != 1 || !strings.EqualFold(keys[0].Name, "entity_id") || keys[0].Type != "INTEGER" {
		return "", nil, fmt.Errorf("table %s is not a component: it needs the column entity_id INTEGER PRIMARY KEY", tables[i])
	}
	return tables[i], columns, nil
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

func (c *component) composeSQL() {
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
func (c *component) updateSQL(u update) string {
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
func joinSQL(components []*component, byTurn bool) string {
	columns := "t0.entity_id"
	from := components[0].table + " AS t0"
	for i, c := range components {
		for _, column := range c.columns {
			columns += fmt.Sprintf(", t%d.%s", i, column)
		}
		if i > 0 {
			from += fmt.Sprintf(" CROSS JOIN %s AS t%d ON t%[2]d.entity_id = t0.entity_id", c.table, i)
		}
	}
	if byTurn {
		from += " WHERE t0.entity_id % ?1 IN (?2, ?2 - ?1)" // a negative id leaves a negative remainder
	}
	return "SELECT " + columns + " FROM " + from + " ORDER BY t0.entity_id"
}
