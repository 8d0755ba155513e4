package vector

import (
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Declined says why a statement does not run on columns.
type Declined string

func (d Declined) Error() string { return string(d) }

// Components finds a component by its folded name. It returns nil for anything else.
type Components func(name string) *columns.Table

// Update is an UPDATE of a component, cut into its clauses.
type Update struct {
	Table *columns.Table

	sql               string
	components        Components
	alias             string // the table's name in the statement, unquoted
	with, from, where []sqltext.Token
	sets              []assignment
}

type assignment struct {
	column int
	value  []sqltext.Token
}

// Parse reads a statement that updates a component. Its error is a [Declined].
func Parse(sql string, components Components) (*Update, error) {
	const unknown = Declined("its form is not known")
	code := tokens(sql)
	verb := sqltext.Find(code, "update")
	set := sqltext.Find(code, "set")
	if set == len(code) || verb >= set {
		return nil, unknown
	}
	u := &Update{sql: sql, components: components, with: code[:verb]}
	target, rest := code[verb+1:set], code[set+1:]
	if len(target) > 0 && target[0].Is("or") {
		return nil, Declined("it has an OR clause")
	}
	name, alias := tableAndAlias(target)
	u.Table, u.alias = components(sqltext.Fold(name)), alias
	if u.Table == nil || min(sqltext.Find(rest, "returning"), sqltext.Find(rest, "order"), sqltext.Find(rest, "limit")) < len(rest) {
		return nil, unknown
	}
	rest, u.where = cutAt(rest, sqltext.Find(rest, "where"))
	rest, u.from = cutAt(rest, startOfFrom(rest))
	for _, part := range sqltext.SplitAt(rest, ",") {
		if len(part) > 0 && part[0].Is("(") {
			return nil, Declined("it sets several columns from one list")
		}
		if len(part) < 3 || u.Table.Index(foldedName(part[0])) < 0 {
			return nil, unknown
		}
		next := assignment{column: u.Table.Index(foldedName(part[0])), value: part[2:]}
		if slices.ContainsFunc(u.sets, func(a assignment) bool { return a.column == next.column }) {
			return nil, Declined("it sets a column twice")
		}
		u.sets = append(u.sets, next)
	}
	if len(u.sets) == 0 {
		return nil, unknown
	}
	return u, nil
}

func foldedName(token sqltext.Token) string { return sqltext.Fold(token.Unquoted()) }

// cutAt leaves out the token at a place, which may be the end.
func cutAt(code []sqltext.Token, at int) (before, after []sqltext.Token) {
	return code[:at], code[min(at+1, len(code)):]
}

func startOfFrom(code []sqltext.Token) int {
	for i, token := range sqltext.Outermost(code) {
		if token.Is("from") && i > 0 && !code[i-1].Is("distinct") {
			return i
		}
	}
	return len(code)
}

// tableAndAlias reads "[main.]name [[AS] alias]". Both are empty for anything else.
func tableAndAlias(code []sqltext.Token) (name, alias string) {
	if len(code) > 2 && code[1].Is(".") && foldedName(code[0]) == "main" {
		code = code[2:]
	}
	if len(code) == 3 && code[1].Is("as") {
		return code[0].Unquoted(), code[2].Unquoted()
	}
	if len(code) == 0 || len(code) > 2 || code[len(code)-1].Kind == sqltext.Symbol {
		return "", ""
	}
	return code[0].Unquoted(), code[len(code)-1].Unquoted()
}

// Query is a SELECT of the id and the new values, with the same parameters, and where each column is in its rows.
func (u *Update) Query() (sql string, sources columns.Sources) {
	span := func(code []sqltext.Token) string { return sqltext.Span(u.sql, code) }
	var text strings.Builder
	text.WriteString(span(u.with) + " SELECT " + sqltext.Quote(u.alias) + "." + columns.Key)
	sources = make(columns.Sources, len(u.Table.Columns))
	for i, set := range u.sets {
		text.WriteString(", (" + span(set.value) + ")")
		sources[set.column] = int32(i + 1)
	}
	text.WriteString(" FROM main." + sqltext.Quote(u.Table.Name) + " AS " + sqltext.Quote(u.alias))
	switch {
	case min(sqltext.Find(u.from, ","), sqltext.Find(u.from, "join")) < len(u.from):
		text.WriteString(", (" + span(u.from) + ")") // they are joined with each other first
	case len(u.from) > 0:
		text.WriteString(", " + span(u.from))
	}
	if len(u.where) > 0 {
		text.WriteString(" WHERE " + span(u.where))
	}
	return text.String(), sources
}
