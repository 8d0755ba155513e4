package vector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Plan is how to run an update on columns.
type Plan struct {
	// Scalars is a query for the parts that are the same for all rows. Its parameters are numbered as the update's.
	Scalars string
	// Proof need only be prepared. SQLite refuses it if a scalar aggregates the rows of the statement.
	Proof string

	// tables starts with the one that is updated.
	tables []*columns.Table
	// nodes has each after its arguments.
	nodes   []*node
	filters []*node
	// values has the new value of each of columns.
	values  []*node
	columns []*columns.Column
	// lowIDs and highIDs are scalars that bound the id.
	lowIDs, highIDs []*node
	// work is about the time for one row, where an addition takes 1.
	work int
}

// compiler holds what making a plan needs. It notes its first error, and goes on with nodes that mean nothing.
type compiler struct {
	update     *Update
	plan       *Plan
	sources    []source
	others     [][]sqltext.Token // the tables of FROM that are no components
	conditions []*expression
	varying    map[*expression]bool
	scalars    []string
	constants  []string // the conditions that are the same for all rows
	err        error
}

// Plan finds the operations. Its error is a [Declined].
func (u *Update) Plan() (*Plan, error) {
	c := &compiler{
		update: u, plan: &Plan{tables: []*columns.Table{u.Table}}, varying: map[*expression]bool{},
		sources: []source{{alias: sqltext.Fold(u.alias), table: u.Table}},
	}
	if err := cmp.Or(c.readFrom(), c.addConditions(u.where)); err != nil {
		return nil, err
	}
	for _, s := range c.sources {
		if !slices.Contains(c.plan.tables, s.table) {
			c.plan.tables = append(c.plan.tables, s.table)
		}
	}
	for _, condition := range c.conditions {
		c.planCondition(condition)
	}
	for _, s := range c.sources {
		if s.group != c.sources[0].group {
			c.decline(fmt.Sprintf("it reads %s, a row of %s, for another entity than the one that it updates", s.alias, s.table.Name))
		}
	}
	for _, set := range u.sets {
		value, err := parseExpression(set.value)
		if err != nil {
			return nil, err
		}
		c.plan.values = append(c.plan.values, c.compile(value))
		c.plan.columns = append(c.plan.columns, &u.Table.Columns[set.column])
	}
	if c.err != nil {
		return nil, c.err
	}
	c.writeQueries()
	return c.plan, nil
}

func (c *compiler) decline(why string) *node {
	c.err = cmp.Or(c.err, error(Declined(why)))
	return &node{}
}

// addConditions takes a WHERE or an ON apart at each AND.
func (c *compiler) addConditions(code []sqltext.Token) error {
	if len(code) == 0 {
		return nil
	}
	whole, err := parseExpression(code)
	if err != nil {
		return err
	}
	var add func(*expression)
	add = func(e *expression) {
		if e.op != "and" {
			c.conditions = append(c.conditions, e)
			return
		}
		add(e.args[0])
		add(e.args[1])
	}
	add(whole)
	return nil
}

func (c *compiler) planCondition(e *expression) {
	if !c.varies(e) {
		c.constants = append(c.constants, "("+c.text(e.code)+")")
		return
	}
	var left, right int
	var leftIsID, rightIsID bool
	if len(e.args) >= 2 {
		left, leftIsID = c.isID(e.args[0])
		right, rightIsID = c.isID(e.args[1])
	}
	isEquality := e.op == "=" || e.op == "=="
	idAndScalars := leftIsID && !slices.ContainsFunc(e.args[1:], c.varies)
	scalarAndID := rightIsID && len(e.args) == 2 && !c.varies(e.args[0])
	switch {
	case isEquality && leftIsID && rightIsID:
		c.unite(left, right)
		return
	case isEquality && (idAndScalars || scalarAndID), e.op == "in" && idAndScalars:
		c.decline("it looks its rows up by entity_id, from something that is no component")
	case isEquality && c.groupsItsOthers() && (c.isOtherColumn(e.args[0]) || c.isOtherColumn(e.args[1])):
		c.decline("it joins the rows of a GROUP BY") // finding that out would run the grouping twice
	case idAndScalars && e.op == "between":
		c.plan.lowIDs = append(c.plan.lowIDs, c.compile(e.args[1]))
		c.plan.highIDs = append(c.plan.highIDs, c.compile(e.args[2]))
	case idAndScalars && (e.op == ">" || e.op == ">="):
		c.plan.lowIDs = append(c.plan.lowIDs, c.compile(e.args[1]))
	case idAndScalars && (e.op == "<" || e.op == "<="):
		c.plan.highIDs = append(c.plan.highIDs, c.compile(e.args[1]))
	}
	c.plan.filters = append(c.plan.filters, c.compile(e))
}

// writeQueries asks for two rows, to see that the other tables give only one.
func (c *compiler) writeQueries() {
	with, from := c.text(c.update.with), ""
	for i, other := range c.others {
		from += []string{" FROM ", ", "}[min(i, 1)] + c.text(other)
	}
	where := " WHERE " + strings.Join(append(c.constants, "1"), " AND ")
	scalars := strings.Join(append(c.scalars, "1"), ", ")
	c.plan.Scalars = with + " SELECT " + scalars + from + where + " LIMIT 2"
	c.plan.Proof = with + " SELECT 1" + from + " WHERE coalesce(" + scalars + ", 1)"
}
