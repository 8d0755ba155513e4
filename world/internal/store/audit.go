package store

import (
	"strings"
	"sync"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Showing the guard what no running statement would: tables' definitions, and
// the views and triggers that nothing uses yet.

// everyFunction lists the functions of a world's connection, allowed or not.
var everyFunction = sync.OnceValues(func() (map[string]bool, error) { return listFunctions("true") })

// listFunctions names the functions that meet a condition on pragma_function_list.
func listFunctions(condition string) (map[string]bool, error) {
	conn, err := sqlite.Open(nil)
	if err != nil {
		return nil, err
	}
	s := &Store{Conn: conn}
	defer s.Close()
	rows, err := s.Trusted("SELECT group_concat(name, ' ') FROM pragma_function_list WHERE " + condition)
	if err != nil {
		return nil, err
	}
	functions := map[string]bool{}
	for name := range strings.FieldsSeq(rows.Bytes()) {
		functions[name] = true
	}
	return functions, nil
}

func (s *Store) judgeTables() error {
	functions, err := everyFunction()
	if err != nil {
		return err
	}
	return s.guard.JudgeTables(functions)
}

// Audit judges every view and trigger by preparing statements that would use
// it. The first at fault is an [*ObjectError].
func (s *Store) Audit() error {
	for _, o := range s.schema.objects {
		sql, err := s.statementUsing(o)
		if sql != "" {
			st := Own(sql).Statements[0]
			err = s.Prepare(st)
			s.Release(st)
		}
		if err != nil {
			return o.fault(err)
		}
	}
	return nil
}

// statementUsing is SQL that reads a view or fires a trigger, and empty for any other object.
func (s *Store) statementUsing(o object) (string, error) {
	table := sqltext.Quote(o.table)
	if o.kind == "view" {
		return "SELECT * FROM " + table, nil
	}
	if o.kind != "trigger" {
		return "", nil
	}
	code := sqltext.Code(o.sql)
	for i, token := range code {
		switch {
		case token.Is("delete"):
			return "DELETE FROM " + table, nil
		case token.Is("insert"):
			return "INSERT INTO " + table + " DEFAULT VALUES", nil
		case token.Is("update") && code[i+1].Is("of"):
			return "UPDATE " + table + " SET " + code[i+2].Text + " = NULL", nil
		case token.Is("update"):
			columns, err := s.Columns(o.table)
			for _, column := range columns {
				if !column.Generated {
					return "UPDATE " + table + " SET " + sqltext.Quote(column.Name) + " = NULL", nil
				}
			}
			return "", err
		}
	}
	return "", nil
}
