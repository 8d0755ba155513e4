package store

// Giving a store the schema of another, for an upgrade. All of it needs a transaction in which foreign keys rest.

import (
	"errors"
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

// Reshape gives the store the model's tables, with the rows that it has, and the model's views, triggers and indexes.
// Its other tables stay, and so do those of its own fittings that are listed. A new table gets the model's rows,
// unless it refers to entities: if that leaves rows out, its name is returned. An error may be an [*ObjectError].
func (s *Store) Reshape(model *Store, keep []sqltext.Object) (leftEmpty []string, err error) {
	tables, fittings, err := model.inOrderOfMaking()
	if err != nil {
		return nil, err
	}
	removed, err := s.removeFittings()
	if err != nil {
		return nil, err
	}
	for _, o := range removed {
		if slices.Contains(keep, o.id()) && !model.Has(o.id()) {
			fittings = append(fittings, o)
		}
	}
	ofEntities := s.newTablesOfEntities(model, tables)
	for _, table := range tables {
		old, exists := s.schema.byName[sqltext.Fold(table.name)]
		switch {
		case exists && old.sql == table.sql:
		case exists:
			err = s.rebuild(old, table.sql)
		case ofEntities[sqltext.Fold(table.name)]:
			err = s.Exec(Parse(table.sql), nil)
			if hasRows, _ := model.finds("SELECT 1 FROM " + sqltext.Quote(table.name)); hasRows {
				leftEmpty = append(leftEmpty, table.name)
			}
		default:
			err = s.adopt(model, table)
		}
		if err != nil {
			return nil, table.fault(err)
		}
	}
	return leftEmpty, s.addFittings(fittings)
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
			return o.fault(errors.New("the world has a table of that name, whose rows would be lost: drop or rename it in @migrate"))
		}
		if _, err := s.Trusted(o.sql); err != nil {
			return o.fault(err)
		}
	}
	return s.loadSchema()
}

// newTablesOfEntities finds the model's tables that the store lacks and that refer to entity, also through each other.
// Their rows are of the model's entities, whose ids mean others here.
func (s *Store) newTablesOfEntities(model *Store, tables []object) map[string]bool {
	found := map[string]bool{"entity": true}
	for before := 0; before < len(found); {
		before = len(found)
		for _, table := range tables {
			name := sqltext.Fold(table.name)
			if _, exists := s.schema.byName[name]; !exists && model.refersTo(table, found) {
				found[name] = true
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
