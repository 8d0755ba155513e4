package columns

// #include "columns.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

const (
	// MaxColumns is the most columns of one component, besides entity_id.
	MaxColumns = C.TB_MAX_COLUMNS
	// Key is the column that every component has first.
	Key = "entity_id"
)

// Definition is what CREATE VIRTUAL TABLE says of a component.
type Definition struct {
	Name    string
	Columns []Column
}

// Index finds a column by its folded name. It is -1 if there is none.
func (d Definition) Index(name string) int {
	return slices.IndexFunc(d.Columns, func(c Column) bool { return sqltext.Fold(c.Name) == name })
}

// Evaluate gives the value of SQL that consists of numbers and arithmetic.
type Evaluate func(sql string) (sqlite.Cell, error)

// Arguments returns what stands in the brackets of a CREATE VIRTUAL TABLE, if that makes a component.
func Arguments(sql string) (arguments []sqltext.Token, isComponent bool) {
	code := sqltext.Code(sql)
	using := slices.IndexFunc(code, func(t sqltext.Token) bool { return t.Is("using") })
	if using < 0 || using+1 == len(code) || !code[1].Is("virtual") || code[using+1].Bare() != "component" {
		return nil, false
	}
	if rest := code[using+2:]; len(rest) >= 2 {
		return rest[1 : len(rest)-1], true
	}
	return nil, true
}

// Define reads a component's columns, from the [Arguments] of its SQL.
func Define(name, sql string, evaluate Evaluate) (Definition, error) {
	d := Definition{Name: name}
	arguments, _ := Arguments(sql)
	for _, tokens := range sqltext.SplitAt(arguments, ",") {
		column, err := defineColumn(sql, tokens, evaluate)
		switch {
		case err != nil:
		case len(d.Columns) == MaxColumns:
			err = fmt.Errorf("it has more than %d columns: split it in two", MaxColumns)
		case d.Index(sqltext.Fold(column.Name)) >= 0:
			err = fmt.Errorf("duplicate column name: %s", column.Name)
		}
		if err != nil {
			return d, fmt.Errorf("component %s: %w", name, err)
		}
		d.Columns = append(d.Columns, column)
	}
	return d, nil
}

// instead says what to do without a constraint.
var instead = map[string]string{
	"check":      "keep the value in range where it is written, with min() and max(), or use an ordinary table",
	"unique":     "use an ordinary table",
	"primary":    "the key is always entity_id",
	"references": "keep the id as a plain INTEGER, and join entity to see whether it still exists",
	"foreign":    "keep the id as a plain INTEGER, and join entity to see whether it still exists",
	"constraint": "leave out its name",
	"generated":  "compute the value in a view",
	"as":         "compute the value in a view",
	"collate":    "its columns hold only numbers",
	"on":         "say OR IGNORE or OR REPLACE in the statement",
}

func unsupported(token sqltext.Token) error {
	if advice, known := instead[sqltext.Fold(token.Text)]; known {
		return fmt.Errorf("its definition cannot say %s: %s", strings.ToUpper(token.Text), advice)
	}
	return fmt.Errorf("near %.60q: a column is a name, INTEGER or REAL, and perhaps NOT NULL and a DEFAULT", token.Text)
}

func defineColumn(sql string, tokens []sqltext.Token, evaluate Evaluate) (Column, error) {
	if len(tokens) == 0 {
		return Column{}, errors.New("a column is missing beside a comma")
	}
	c := Column{Name: tokens[0].Unquoted(), Default: sqlite.Cell{Kind: sqlite.Null}}
	if len(tokens) > 1 {
		c.Type = strings.ToUpper(tokens[1].Text)
	}
	c.Real = c.Type == "REAL"
	switch {
	case tokens[0].Kind == sqltext.Symbol || instead[sqltext.Fold(tokens[0].Text)] != "":
		return c, unsupported(tokens[0])
	case sqltext.Fold(c.Name) == Key:
		return c, errors.New("it has the column entity_id already: leave that out")
	case sqltext.Fold(c.Name) == "rowid":
		return c, errors.New("rowid is another name for its entity_id: choose another")
	case !c.Real && c.Type != "INTEGER" && c.Type != "INT":
		return c, fmt.Errorf("column %s must be INTEGER or REAL, spelt so; text and blobs need an ordinary table", c.Name)
	}
	for rest := tokens[2:]; len(rest) > 0; {
		used := 1
		switch {
		case rest[0].Is("null"):
		case rest[0].Is("not") && len(rest) > 1 && rest[1].Is("null"):
			c.NotNull, used = true, 2
		case rest[0].Is("default") && len(rest) > 1:
			value := defaultTokens(rest[1:])
			used += len(value)
			if err := c.setDefault(sql, value, evaluate); err != nil {
				return c, fmt.Errorf("the DEFAULT of column %s: %w", c.Name, err)
			}
		default:
			return c, unsupported(rest[0])
		}
		rest = rest[used:]
	}
	return c, nil
}

// defaultTokens are the first, and those up to the next keyword.
func defaultTokens(rest []sqltext.Token) []sqltext.Token {
	for i, token := range sqltext.Outermost(rest) {
		if i > 0 && (token.Is("not") || token.Is("null") || token.Is("default") || instead[sqltext.Fold(token.Text)] != "") {
			return rest[:i]
		}
	}
	return rest
}

func (c *Column) setDefault(sql string, value []sqltext.Token, evaluate Evaluate) error {
	errNoNumber := errors.New("use a number, or arithmetic on numbers in brackets")
	for _, token := range value {
		if !strings.ContainsAny(token.Text[:1], "0123456789.+-*/()") && !token.Is("true") && !token.Is("false") && !token.Is("null") {
			return errNoNumber
		}
	}
	text := sqltext.Span(sql, value)
	cell, err := evaluate(text)
	if err != nil {
		return errNoNumber
	}
	if cell.Kind == sqlite.Null {
		return nil
	}
	bits, fits := c.Convert(cell)
	if !fits {
		return fmt.Errorf("%s is no integer", text)
	}
	c.NotNull, c.DefaultSQL, c.Default = true, text, c.cell(bits)
	return nil
}

// TableSQL makes the ordinary table that the component stands for.
func (d Definition) TableSQL() string {
	parts := []string{Key + " INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE"}
	for _, c := range d.Columns {
		part := sqltext.Quote(c.Name) + " " + c.Type
		if c.NotNull {
			part += " NOT NULL"
		}
		if c.DefaultSQL != "" {
			part += " DEFAULT (" + c.DefaultSQL + ")"
		}
		parts = append(parts, part)
	}
	return fmt.Sprintf("CREATE TABLE %s(%s) STRICT", sqltext.Quote(d.Name), strings.Join(parts, ", "))
}

// declaration is what SQLite is told of the virtual table.
func (d Definition) declaration() string {
	parts := []string{Key + " INTEGER"}
	for _, c := range d.Columns {
		parts = append(parts, sqltext.Quote(c.Name)+" "+c.Type)
	}
	return "CREATE TABLE x(" + strings.Join(parts, ", ") + ")"
}
