package store

// Giving a store the schema of another, for an upgrade. All of it needs a transaction in which foreign keys rest.

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

func (o object) id() sqltext.Object { return sqltext.Object{Kind: o.kind, Name: sqltext.Fold(o.name)} }

func (o object) fault(err error) error {
	if err == nil {
		return nil
	}
	return &ObjectError{Kind: o.kind, Name: o.name, Err: err}
}

// holdsNoRows is true of a view, a trigger, and an index that a statement made.
func (o object) holdsNoRows() bool { return o.kind != "table" && o.sql != "" }

// Fittings lists the views, triggers and indexes.
func (s *Store) Fittings() (list []sqltext.Object) {
	for _, o := range s.schema.objects {
		if o.holdsNoRows() {
			list = append(list, o.id())
		}
	}
	return list
}

// Has reports whether the schema holds an object.
func (s *Store) Has(id sqltext.Object) bool {
	return slices.ContainsFunc(s.schema.objects, func(o object) bool { return o.id() == id })
}

// inOrderOfMaking lists the objects that a statement made, which leaves out an R*Tree's own tables.
// That order is the one in which triggers fire, and in which SQLite tries indexes.
func (s *Store) inOrderOfMaking() (tables, fittings []object, err error) {
	rows, err := s.Trusted(`SELECT type, name FROM sqlite_schema WHERE sql NOT NULL
		AND NOT (type = 'table' AND name IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')) ORDER BY rowid`)
	if err != nil {
		return nil, nil, err
	}
	byID := map[sqltext.Object]object{}
	for _, o := range s.schema.objects {
		byID[o.id()] = o
	}
	bytes := rows.Bytes()
	for i := range rows.Len() {
		o := byID[object{kind: rows.Row(i)[0].In(bytes), name: rows.Row(i)[1].In(bytes)}.id()]
		if o.holdsNoRows() {
			fittings = append(fittings, o)
		} else {
			tables = append(tables, o)
		}
	}
	return tables, fittings, nil
}

// Reshaping is what [Store.Reshape] is told, and what it tells.
type Reshaping struct {
	// Keep lists the store's own fittings that are to stay.
	Keep []sqltext.Object
	// Added holds the columns that earlier upgrades in this process have added. Those of this one join them.
	Added map[TableColumn]bool

	// LeftEmpty names the new tables that did not get the model's rows.
	LeftEmpty []string
	Warnings  []string
}

// reshaper is a store whose tables are being made anew.
type reshaper struct {
	*Store
	added    map[TableColumn]bool
	warnings []string
}

// Reshape gives the store the model's tables, with the rows that it has, and the model's views, triggers and indexes.
// Its other tables stay. A new table gets the model's rows, unless it refers to entities. An error may be an [*ObjectError].
func (s *Store) Reshape(model *Store, job *Reshaping) error {
	tables, fittings, err := model.inOrderOfMaking()
	if err != nil {
		return err
	}
	removed, err := s.removeFittings()
	if err != nil {
		return err
	}
	for _, o := range removed {
		if slices.Contains(job.Keep, o.id()) && !model.Has(o.id()) {
			fittings = append(fittings, o)
		}
	}
	r, ofEntities := &reshaper{Store: s, added: job.Added}, model.tablesOfEntities(tables)
	for _, table := range tables {
		old, exists := s.schema.byName[sqltext.Fold(table.name)]
		switch {
		case exists && old.sql == table.sql:
		case exists:
			err = r.rebuild(old, table.sql)
		case ofEntities[sqltext.Fold(table.name)]:
			err = s.Exec(Parse(table.sql), nil)
			if model.HasRows(table.name) {
				job.LeftEmpty = append(job.LeftEmpty, table.name)
			}
		default:
			err = r.adopt(model, table)
		}
		if err != nil {
			return table.fault(err)
		}
	}
	job.Warnings = r.warnings
	return s.addFittings(fittings)
}

// HasRows is false for a table that is not there, too.
func (s *Store) HasRows(table string) bool {
	found, _ := s.finds("SELECT 1 FROM main." + sqltext.Quote(table))
	return found
}

// removeFittings drops every view, trigger and index, so that none fires or is in the way while rows are moved.
func (s *Store) removeFittings() ([]object, error) {
	_, fittings, err := s.inOrderOfMaking()
	if err != nil {
		return nil, err
	}
	s.ranDDL = true
	for _, o := range fittings {
		if _, err := s.Trusted("DROP " + o.kind + " IF EXISTS main." + sqltext.Quote(o.name)); err != nil { // a view takes its triggers along
			return nil, o.fault(err)
		}
	}
	return fittings, s.loadSchema()
}

func (s *Store) addFittings(fittings []object) error {
	for _, o := range fittings {
		if o.kind != "trigger" && s.schema.byName[sqltext.Fold(o.name)].kind == "table" {
			return o.fault(fmt.Errorf("the world has a table of that name, whose rows would be lost: drop or rename it %w", ErrInMigration))
		}
		if _, err := s.Trusted(o.sql); err != nil {
			return o.fault(err)
		}
	}
	return s.loadSchema()
}

// tablesOfEntities finds those that refer to entity, also through each other. In another world, their rows would mean other entities.
func (s *Store) tablesOfEntities(tables []object) map[string]bool {
	found := map[string]bool{"entity": true}
	for before := 0; before < len(found); {
		before = len(found)
		for _, table := range tables {
			if s.refersTo(table, found) {
				found[sqltext.Fold(table.name)] = true
			}
		}
	}
	return found
}

func (s *Store) refersTo(table object, others map[string]bool) bool {
	code := sqltext.Code(table.sql)
	for i, token := range code[:len(code)-1] {
		if token.Is("references") && others[sqltext.Fold(code[i+1].Unquoted())] {
			return true
		}
	}
	list, _ := s.Columns(table.name) // it has just been made
	key := columnNamed(list, columns.Key)
	return table.component() || key >= 0 && list[key].KeyPart > 0
}
