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
	// OnConflict is 0 for OR FAIL and OR ROLLBACK, which only SQLite can carry out.
	OnConflict columns.OnConflict

	parameters        map[int]string // by offset
	components        Components
	alias             string // the table's name in the statement, unquoted
	with, from, where []sqltext.Token
	sets              []assignment
}

type assignment struct {
	column int
	value  []sqltext.Token
}

const unknown = Declined("its form is not known")

var orClauses = map[string]columns.OnConflict{"abort": columns.Abort, "ignore": columns.Ignore, "replace": columns.Replace}

// Parse reads a statement that updates a component, given the names that SQLite has for its parameters. Its error is a [Declined].
func Parse(sql string, parameters []string, components Components) (*Update, error) {
	code := tokens(sql)
	verb := sqltext.Find(code, "update")
	set := sqltext.Find(code, "set")
	if set == len(code) || verb >= set {
		return nil, unknown
	}
	numbered, err := numberParameters(code, parameters)
	if err != nil {
		return nil, err
	}
	u := &Update{parameters: numbered, components: components, with: code[:verb], OnConflict: columns.Abort}
	target, rest := code[verb+1:set], code[set+1:]
	if len(target) > 1 && target[0].Is("or") {
		u.OnConflict, target = orClauses[foldedName(target[1])], target[2:]
	}
	name, alias := tableAndAlias(target)
	u.Table, u.alias = components(sqltext.Fold(name)), alias
	if u.Table == nil || min(sqltext.Find(rest, "returning"), sqltext.Find(rest, "order"), sqltext.Find(rest, "limit")) < len(rest) {
		return nil, unknown
	}
	rest, u.where = cutAt(rest, sqltext.Find(rest, "where"))
	rest, u.from = cutAt(rest, startOfFrom(rest))
	for _, part := range sqltext.SplitAt(rest, ",") {
		names, values := cutAt(part, sqltext.Find(part, "="))
		if err := u.assign(names, values); err != nil {
			return nil, err
		}
	}
	if len(u.sets) == 0 {
		return nil, unknown
	}
	if len(u.from) == 0 { // SQLite then works them out in the table's order, which shows in random()
		slices.SortFunc(u.sets, func(a, b assignment) int { return a.column - b.column })
	}
	return u, nil
}

// assign takes a name and its value, or a list of each.
func (u *Update) assign(name, value []sqltext.Token) error {
	names, values := [][]sqltext.Token{name}, [][]sqltext.Token{value}
	if len(name) > 2 && name[0].Is("(") {
		if len(value) < 2 || !value[0].Is("(") || !value[len(value)-1].Is(")") || (&parser{code: value}).skipSubquery() {
			return Declined("it sets a list of columns from a subquery")
		}
		names, values = sqltext.SplitAt(name[1:len(name)-1], ","), sqltext.SplitAt(value[1:len(value)-1], ",")
	}
	for i, name := range names {
		if len(name) != 1 || len(names) != len(values) || u.Table.Index(foldedName(name[0])) < 0 {
			return unknown
		}
		next := assignment{column: u.Table.Index(foldedName(name[0])), value: values[i]}
		if slices.ContainsFunc(u.sets, func(a assignment) bool { return a.column == next.column }) {
			return Declined("it sets a column twice")
		}
		u.sets = append(u.sets, next)
	}
	return nil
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

// text writes some tokens for another statement. Those that are picked become names that can be nothing else.
func (u *Update) text(code []sqltext.Token, mustBeName func(sqltext.Token) bool) string {
	words := make([]string, len(code))
	for i, token := range code {
		switch {
		case isParameter(token):
			words[i] = u.parameters[token.Offset]
		case mustBeName(token):
			words[i] = sqltext.Quote(token.Unquoted())
		default:
			words[i] = token.Text
		}
	}
	return strings.Join(words, " ")
}

// Query is a SELECT of the id and the new values, with the same parameters, and where each column is in its rows.
func (u *Update) Query() (sql string, sources columns.Sources) {
	span := func(code []sqltext.Token) string { return u.text(code, func(sqltext.Token) bool { return false }) }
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
