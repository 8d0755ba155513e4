package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// endsFrom are the words after which a comma no longer brings in a table.
var endsFrom = setOf("select values where group having window order limit set returning union intersect except ;")

// joinedReads makes up for SQLite's authorizer, which says nothing of the columns
// that USING or NATURAL compares, and so nothing of a table that is used for no others.
// It looks at a statement and at the views and triggers that the statement involves.
func (g *Guard) joinedReads(sql string, accesses []sqlite.Access) []sqlite.Access {
	reads := joinedIn(sql, "")
	for _, o := range g.joiners {
		name := cmp.Or(o.Name, `""`) // as the shim reports it
		if slices.ContainsFunc(accesses, func(a sqlite.Access) bool { return strings.EqualFold(a.Within, name) }) {
			reads = append(reads, joinedIn(o.SQL, name)...)
		}
	}
	return reads
}

func joinsByName(sql string) bool {
	for token := range sqltext.Tokens(sql) {
		if token.Is("using") || token.Is("natural") {
			return true
		}
	}
	return false
}

// joinedIn lists every table in a FROM clause of SQL that joins by name.
func joinedIn(sql, within string) (reads []sqlite.Access) {
	if !joinsByName(sql) {
		return nil
	}
	code := sqltext.Code(sql)
	inFrom := []bool{false} // for the statement and for each open "(": is it within a FROM clause?
	atTable := false        // may the next token name a table?
	for i, token := range code {
		top, wasAtTable := len(inFrom)-1, atTable
		atTable = false
		switch {
		case token.Is("from") && !code[max(i-1, 0)].Is("distinct") || token.Is("join"):
			inFrom[top], atTable = true, true
		case token.Is("("):
			inFrom = append(inFrom, wasAtTable)
			atTable = wasAtTable
		case token.Is(")") && top > 0:
			inFrom = inFrom[:top]
		case token.Is(","):
			atTable = inFrom[top]
		case endsFrom[sqltext.Fold(token.Text)] || token.Is("with"):
			inFrom[top] = false
		case wasAtTable && (token.Is(".") || i+1 < len(code) && code[i+1].Is(".")): // "main." before the name
			atTable = true
		case wasAtTable:
			read := sqlite.Access{Action: sqlite.ActionRead, First: token.Bare(), Within: within}
			if read.First == "sqlite_schema" || read.First == "sqlite_master" {
				read.Second = "rootpage" // it may be among those compared
			}
			reads = append(reads, read)
		}
	}
	return reads
}
