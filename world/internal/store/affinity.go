package store

import (
	"slices"
	"strings"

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
