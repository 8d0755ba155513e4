package store

import (
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// Affinity is the kind of value into which a column turns what it is given, where it can.
// Its text is a type that has it.
type Affinity string

// The affinities of https://sqlite.org/datatype3.html.
const (
	AffinityNone    Affinity = "BLOB"
	AffinityText    Affinity = "TEXT"
	AffinityNumeric Affinity = "NUMERIC"
	AffinityInteger Affinity = "INT"
	AffinityReal    Affinity = "REAL"
)

// TakesForNumber reports whether a column of numeric affinity would store text as a number.
func (s *Store) TakesForNumber(text string) (bool, error) {
	number, _, _ := strings.Cut(text, "\x00")                         // SQLite may stop reading there
	if strings.TrimLeft(number, "0123456789+-.eE \t\n\v\f\r") != "" { // spares most text the query
		return false, nil
	}
	// The comparison gives the text that affinity, and text that stays text is greater than any number.
	st := s.CachedOwn("SELECT ? <= CAST(9e999 AS REAL)").Statements[0]
	if err := s.Prepare(st); err != nil {
		return false, err
	}
	var args sqlite.Values
	if err := s.Run(st, args.Add(args.Intern(sqlite.Text, text)), &s.scratch); err != nil {
		return false, err
	}
	return s.scratch.Row(0)[0].Int() != 0, nil
}

func affinityOf(declared string, strict bool) Affinity {
	declared = sqltext.Fold(declared)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	switch {
	case has("int"):
		return AffinityInteger
	case has("char", "clob", "text"):
		return AffinityText
	case has("blob"), declared == "", strict && declared == "any":
		return AffinityNone
	case has("real", "floa", "doub"):
		return AffinityReal
	}
	return AffinityNumeric
}
