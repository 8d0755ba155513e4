package store

// SQLite's integrity check computes every virtual column and index key again, and takes another result, or an
// error, for damage. A sound world can give both: JSON is marked as such while its row is written, but is plain
// text once stored; and a virtual column that is added later may fail on an old row. So the check runs on
// stand-ins: definitions of the same pages that leave out what cannot be computed again.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// standIn replaces a row of sqlite_schema.
type standIn struct {
	of        object
	name, sql string
}

type standInPlan struct {
	standIns []standIn
	// unmatched are the indexes of which the integrity check will see the pages but not the entries.
	unmatched []index
}

func (s *Store) planStandIns() (plan standInPlan, err error) {
	readsSubtype, err := subtypeReaders()
	if err != nil {
		return plan, err
	}
	indexObjects := map[string]object{}
	for _, o := range s.schema.objects {
		if o.kind == "index" {
			indexObjects[o.name] = o
		}
	}
	for _, name := range s.schema.stored {
		columns, err := s.Columns(name)
		if err != nil {
			return plan, err
		}
		indexes, err := s.indexes(name, indexObjects)
		if err != nil {
			return plan, err
		}
		table := s.schema.byName[sqltext.Fold(name)]
		if slices.ContainsFunc(columns, func(c Column) bool { return c.virtual }) {
			plan.replaceTable(table, columns, indexes)
			continue
		}
		drifts := slices.ContainsFunc(columns, func(c Column) bool { return c.Generated }) && !table.steady(columns, readsSubtype)
		for _, ix := range indexes {
			if drifts && !ix.primary && ix.computes(columns) || !ix.steady(columns, readsSubtype) {
				plan.leaveUnmatched(ix)
			}
		}
	}
	return plan, nil
}

// replaceTable describes a table without its virtual columns. Its constraints may name those, so each index is spelt out.
func (p *standInPlan) replaceTable(table object, columns []Column, indexes []index) {
	keyIsRowID := !slices.ContainsFunc(indexes, func(ix index) bool { return ix.primary })
	var parts []string
	for _, c := range columns {
		switch {
		case c.KeyPart > 0 && keyIsRowID:
			parts = append(parts, sqltext.Quote(c.Name)+" INTEGER PRIMARY KEY")
		case !c.virtual:
			parts = append(parts, c.definition())
		}
	}
	options := ""
	for _, ix := range indexes {
		switch {
		case ix.primary && table.hasOption("without"):
			key := slices.DeleteFunc(ix.fields, func(f indexField) bool { return !f.key })
			parts = append(parts, "PRIMARY KEY "+fieldList(key, columns))
			options = " WITHOUT ROWID"
		case ix.computes(columns):
			p.leaveUnmatched(ix)
		default:
			p.replaceIndex(ix, fieldList(ix.fields, columns))
		}
	}
	sql := fmt.Sprintf("CREATE TABLE %s(%s)%s", sqltext.Quote(table.name), strings.Join(parts, ", "), options)
	p.standIns = append(p.standIns, standIn{of: table, name: table.name, sql: sql})
}

func (p *standInPlan) leaveUnmatched(ix index) {
	p.replaceIndex(ix, "(0) WHERE 0")
	p.unmatched = append(p.unmatched, ix)
}

func (p *standInPlan) replaceIndex(ix index, definition string) {
	name := ix.name
	if ix.sql == "" {
		name += "_" // SQLite numbers the indexes of constraints, and a stand-in's key may get this one's number
	}
	sql := fmt.Sprintf("CREATE INDEX %s ON %s%s", sqltext.Quote(name), sqltext.Quote(ix.table), definition)
	p.standIns = append(p.standIns, standIn{of: ix.object, name: name, sql: sql})
}

// definition keeps the default, which is the value in rows that are older than the column.
func (c Column) definition() string {
	text := sqltext.Quote(c.Name) + " " + string(c.Affinity)
	if c.notNull {
		text += " NOT NULL"
	}
	switch len(sqltext.Code(c.defaultText)) {
	case 0:
		return text
	case 1: // a name is a string here, but not in brackets
		return text + " DEFAULT " + c.defaultText + "\n"
	}
	return text + " DEFAULT (" + c.defaultText + "\n)" // it may end in a comment
}

func fieldList(fields []indexField, columns []Column) string {
	var list []string
	for _, f := range fields {
		if f.column == fieldRowID {
			continue
		}
		text := sqltext.Quote(columns[f.column].Name) + " COLLATE " + sqltext.Quote(f.collation)
		if f.descending {
			text += " DESC"
		}
		list = append(list, text)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// withStandIns runs check in a transaction that it then rolls back. After an error the store can only be closed.
func (s *Store) withStandIns(standIns []standIn, check func() error) error {
	if len(standIns) == 0 {
		return check()
	}
	rows, err := s.Trusted("PRAGMA max_page_count")
	if err != nil {
		return err
	}
	maxPages := rows.Row(0)[0].Int()
	if err := s.writeStandIns(standIns); err != nil {
		return err
	}
	if err := check(); err != nil {
		return err
	}
	if _, err := s.Trusted(fmt.Sprint("ROLLBACK; PRAGMA writable_schema = RESET; PRAGMA max_page_count = ", maxPages)); err != nil {
		return err
	}
	return s.loadSchema()
}

func (s *Store) writeStandIns(standIns []standIn) error {
	if err := s.Conn.Defend(false); err != nil {
		return err
	}
	var script strings.Builder
	fmt.Fprintf(&script, "PRAGMA max_page_count = %d; PRAGMA writable_schema = ON; BEGIN;", math.MaxInt32) // a full world needs room too
	for _, st := range standIns {
		const update = "UPDATE sqlite_schema SET name = CAST(x'%x' AS TEXT), sql = CAST(x'%x' AS TEXT) WHERE rootpage = %d;"
		fmt.Fprintf(&script, update, st.name, st.sql, st.of.root)
	}
	if _, err := s.Trusted(script.String() + "PRAGMA writable_schema = RESET"); err != nil {
		return err
	}
	return s.Conn.Defend(true)
}
