package vector

// The tables of a statement, and which of its names are their columns.

import (
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// source is a component in a statement, under one name.
type source struct {
	alias string // folded
	table *columns.Table
	// group is the same for the sources that are known to be joined by id.
	group int
}

// reference is a column of a source. The id has no column.
type reference struct {
	source int
	column *columns.Column
}

var (
	rowIDNames = []string{"rowid", "oid", "_rowid_"}
	outerJoins = []string{"left", "right", "full", "natural"}
)

// readFrom sorts the tables of FROM into sources and others, and notes the conditions of their joins.
func (c *compiler) readFrom() error {
	for _, item := range sqltext.SplitAt(c.update.from, ",") {
		tables := sqltext.SplitAt(item, "join")
		for i, joined := range tables {
			if last := len(joined) - 1; i < len(tables)-1 && last >= 0 && (joined[last].Is("inner") || joined[last].Is("cross")) {
				joined = joined[:last]
			}
			if err := c.readTable(joined); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *compiler) readTable(code []sqltext.Token) error {
	for _, word := range outerJoins {
		if sqltext.Find(code, word) < len(code) {
			return Declined("it has a " + strings.ToUpper(word) + " JOIN")
		}
	}
	if len(code) > 0 && code[len(code)-1].Is("on") {
		return unknown
	}
	code, on := cutAt(code, sqltext.Find(code, "on"))
	code, using := cutAt(code, sqltext.Find(code, "using"))
	name, alias := tableAndAlias(code)
	table := c.update.components(sqltext.Fold(name))
	switch {
	case len(code) == 0 || code[0].Is("(") && !(&parser{code: code}).skipSubquery():
		return Declined("its FROM has tables in brackets")
	case table != nil && c.withDefines(name):
		return Declined("its WITH hides the component " + name)
	case len(using) > 0 && (table == nil || len(c.sources) < 2 || len(c.others) > 0 || len(using) != 3 || foldedName(using[1]) != columns.Key):
		return Declined("it has a USING that does not join components by entity_id")
	case table == nil:
		c.others = append(c.others, code)
	default:
		c.sources = append(c.sources, source{alias: sqltext.Fold(alias), table: table, group: len(c.sources)})
	}
	if len(using) > 0 {
		c.unite(1, len(c.sources)-1) // USING takes the first table that has the column
	}
	return c.addConditions(on)
}

// withDefines may also be true of a name that is not defined there.
func (c *compiler) withDefines(name string) bool {
	for _, token := range sqltext.Outermost(c.update.with) {
		if foldedName(token) == sqltext.Fold(name) {
			return true
		}
	}
	return false
}

func (c *compiler) unite(a, b int) {
	from, to := c.sources[a].group, c.sources[b].group
	for i := range c.sources {
		if c.sources[i].group == from {
			c.sources[i].group = to
		}
	}
}

// resolve finds the component's column that an expression names, if it does.
// SQLite has refused any name that is ambiguous, but FROM cannot see the table that is updated.
func (c *compiler) resolve(e *expression) (reference, bool) {
	if e.op != opName {
		return reference{}, false
	}
	name, qualified := foldedName(e.code[len(e.code)-1]), len(e.code) >= 3
	from := c.update.from
	inFrom := len(from) > 0 && e.code[0].Offset >= from[0].Offset && e.code[0].Offset <= from[len(from)-1].Offset
	for i, s := range c.sources {
		if i == 0 && inFrom || qualified && foldedName(e.code[len(e.code)-3]) != s.alias {
			continue
		}
		if at := s.table.Index(name); at >= 0 {
			return reference{source: i, column: &s.table.Columns[at]}, true
		}
		if name == columns.Key || slices.Contains(rowIDNames, name) && (qualified || len(from) == 0) {
			return reference{source: i}, true
		}
	}
	return reference{}, false
}

// isID reports whether an expression is the id of a source, and of which.
func (c *compiler) isID(e *expression) (source int, isID bool) {
	ref, found := c.resolve(e)
	return ref.source, found && ref.column == nil
}

// varies reports whether an expression reads a component's row, outside its subqueries.
func (c *compiler) varies(e *expression) bool {
	varies, known := c.varying[e]
	if !known {
		_, varies = c.resolve(e)
		varies = varies || slices.ContainsFunc(e.args, c.varies)
		c.varying[e] = varies
	}
	return varies
}

// text is some tokens as the query for scalars needs them. That lacks the sources, so SQLite refuses it if a subquery
// reads their rows. But it would take a name in double quotes for text, and TRUE for 1, if it finds no such column.
func (c *compiler) text(code []sqltext.Token) string {
	return c.update.text(code, func(token sqltext.Token) bool {
		name := foldedName(token)
		isColumn := name == columns.Key || slices.Contains(rowIDNames, name) ||
			slices.ContainsFunc(c.sources, func(s source) bool { return s.table.Index(name) >= 0 })
		return isColumn && (token.Text[0] == '"' || token.Is("true") || token.Is("false"))
	})
}

// groupsItsOthers is true if the tables that are no components are likely to give a row for each of some groups.
func (c *compiler) groupsItsOthers() bool {
	isGroup := func(token sqltext.Token) bool { return token.Is("group") }
	return len(c.others) > 0 && slices.ContainsFunc(slices.Concat(c.update.with, slices.Concat(c.others...)), isGroup)
}

func (c *compiler) isOtherColumn(e *expression) bool { return e.op == opName && !c.varies(e) }
