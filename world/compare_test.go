package world_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// differences words those of one table, and names all tables that have any.
func differences(t *testing.T, ours, theirs *world.Frozen, table string) (words string, tables []string) {
	t.Helper()
	var all []string
	tables, err := ours.Compare(background, theirs, world.Limits{QuerySteps: 1}, nil, func(in string, d world.Difference) {
		if in == table {
			all = append(all, describe(d))
		}
	})
	must(t, err)
	return strings.Join(all, "; "), tables
}

func describe(d world.Difference) string {
	place := fmt.Sprint("row ", d.RowID)
	if d.Key != nil {
		place = fmt.Sprint("key ", d.Key)
	}
	return strings.TrimSpace(place+" "+d.Column) + ": " + side(d.Ours) + " " + side(d.Theirs)
}

func side(values []any) string {
	if values == nil {
		return "none"
	}
	return fmt.Sprint(values)
}

func TestCompareNamesEachDifference(t *testing.T) {
	const (
		plain = "CREATE TABLE t(a, b); INSERT INTO t VALUES (1, 'x'), (2, x'00'), (3, NULL);"
		keyed = "CREATE TABLE t(a, v, b, PRIMARY KEY (a, b)) WITHOUT ROWID; INSERT INTO t VALUES (1, 0, 'x'), (1, 0, 'y');"
		widen = "ALTER TABLE t ADD b; UPDATE t SET b = 6"
		small = "CREATE TABLE t(a); INSERT INTO t VALUES (5);"
	)
	for name, c := range map[string]struct{ both, ours, theirs, want string }{
		"no difference": {both: plain},
		"no such table": {},
		"cells": {
			both: plain, theirs: "UPDATE t SET a = 9, b = x'01' WHERE a = 2; UPDATE t SET b = 0 WHERE a = 3",
			want: "row 2 a: [2] [9]; row 2 b: [[0]] [[1]]; row 3 b: [<nil>] [0]",
		},
		"a type alone":   {both: small, theirs: "UPDATE t SET a = 5.0", want: "row 1 a: [5] [5]"},
		"a sign of zero": {both: small, ours: "UPDATE t SET a = 0.0", theirs: "UPDATE t SET a = -0.0", want: "row 1 a: [0] [-0]"},
		"rows, with theirs last": {
			both: plain, ours: "DELETE FROM t WHERE a = 1", theirs: "DELETE FROM t WHERE a = 3",
			want: "row 3: [3 <nil>] none; row 1: none [1 x]",
		},
		"without rowids": {
			both: keyed, theirs: "UPDATE t SET v = 7 WHERE b = 'y'; INSERT INTO t VALUES (0, 0, 'z')",
			want: "key [1 y] v: [0] [7]; key [0 z]: none [0 0 z]",
		},
		"a key's type alone": {
			both: keyed, theirs: "UPDATE t SET a = '1' WHERE b = 'x'",
			want: "key [1 x]: [1 0 x] none; key [1 x]: none [1 0 x]",
		},
		"keys of every type, under another collation": {
			both: `CREATE TABLE t(k COLLATE NOCASE, v, PRIMARY KEY (k DESC)) WITHOUT ROWID;
				INSERT INTO t VALUES (x'01', 0), ('a', 0), ('B', 0), (2.5, 0), (3, 0), (9007199254740993, 0);`,
			ours:   "INSERT INTO t VALUES (1, 0), (9007199254740992.0, 0)",
			theirs: "INSERT INTO t VALUES (1.0, 0), ('C', 0); UPDATE t SET v = 1 WHERE k IN (x'01', 'a', 3)",
			want: "key [1]: [1 0] none; key [3] v: [0] [1]; key [9.007199254740992e+15]: [9.007199254740992e+15 0] none; " +
				"key [a] v: [0] [1]; key [[1]] v: [0] [1]; key [1]: none [1 0]; key [C]: none [C 0]",
		},
		"a column named rowid": {
			both: "CREATE TABLE t(RowID, v); INSERT INTO t VALUES (50, 0), (50, 1);", theirs: "UPDATE t SET rowid = 60 WHERE v = 1",
			want: "row 2 RowID: [50] [60]",
		},
		"a column named rowid, without rowids": {
			both: "CREATE TABLE t(k PRIMARY KEY, rowid) WITHOUT ROWID; INSERT INTO t VALUES ('k', 1);", theirs: "UPDATE t SET rowid = 2",
			want: "key [k] rowid: [1] [2]",
		},
		"only our table":    {ours: small, want: "row 1: [5] none"},
		"only their table":  {theirs: small, want: "row 1: none [5]"},
		"only our column":   {both: small, ours: widen, want: "row 1: [5 6] none; row 1: none [5]"},
		"only their column": {both: small, theirs: widen, want: "row 1: [5] none; row 1: none [5 6]"},
	} {
		t.Run(name, func(t *testing.T) {
			ours, theirs := fromGo(t, c.both+c.ours), fromGo(t, c.both+c.theirs)
			found, tables := differences(t, ours.Freeze(), theirs.Freeze(), "t")
			testkit.Equal(t, "differences", found, c.want)
			differing := ours.TableHashes().Differing(theirs.TableHashes())
			testkit.Equal(t, "the hashes name the table", slices.Contains(differing, "t"), c.want != "")
			testkit.Equal(t, "tables of the snapshots", fmt.Sprint(tables), fmt.Sprint(differing))
		})
	}
}

func TestCompareHoldsFewRowsAtATimeAndIsNoQuery(t *testing.T) {
	w := fromGo(t, ballast(8))
	ours := w.Freeze()
	must(t, w.Exec(background, "UPDATE ballast SET n = 1 WHERE id IN (1, 1000, 2048)"))
	theirs := w.Freeze()
	var found string
	if used := allocatedBy(func() { found, _ = differences(t, ours, theirs, "ballast") }); used > ours.Size()/20 {
		t.Errorf("comparing %d bytes took %d", ours.Size(), used)
	}
	testkit.Equal(t, "differences", found, "row 1 n: [0] [1]; row 1000 n: [0] [1]; row 2048 n: [0] [1]")
}

func TestComparingDamagedSnapshotsEndsInADifferenceOrAnError(t *testing.T) {
	w := fromGo(t, movers(300)+`CREATE VIRTUAL TABLE near USING rtree(id, x0, x1); INSERT INTO near VALUES (1, 2, 3);
		CREATE TABLE k(a PRIMARY KEY, b) WITHOUT ROWID; INSERT INTO k VALUES ('a', randomblob(9000));`)
	sound, random, noticed := w.Freeze(), rand.New(rand.NewPCG(1, 1)), 0
	for range 200 {
		data := w.Snapshot()
		for range 3 { // a page's header and first pointers steer the reading
			data[random.IntN(w.Size()/sqlite.PageSize)*sqlite.PageSize+random.IntN(24)] = byte(random.Uint32())
		}
		damaged, err := world.ReadFrozen(bytes.NewReader(data), sound)
		must(t, err)
		tables, err := sound.Compare(background, damaged, world.Limits{}, nil, func(string, world.Difference) {})
		if err != nil || tables != nil {
			noticed++
		}
	}
	testkit.Equal(t, "much of the damage shows", noticed > 50, true)
	tables, err := sound.Compare(background, w.Freeze(), world.Limits{}, nil, func(string, world.Difference) {})
	must(t, err)
	testkit.Equal(t, "tables that differ without damage", len(tables), 0)
}

func TestCompareReadsTheSchemaAsATable(t *testing.T) {
	ours, theirs := fromGo(t, "CREATE TABLE t(a); CREATE TABLE u(a)"), fromGo(t, "CREATE TABLE t(b)")
	testkit.Equal(t, "tables", fmt.Sprint(ours.TableHashes().Differing(theirs.TableHashes())), "[sqlite_schema u]")
	const want = "key [t] sql: [CREATE TABLE t(a)] [CREATE TABLE t(b)]; key [u]: [table CREATE TABLE u(a)] none"
	found, _ := differences(t, ours.Freeze(), theirs.Freeze(), "sqlite_schema")
	testkit.Equal(t, "differences", found, want)
}

func TestSameSchemaLooksAtNeitherRowsNorLayout(t *testing.T) {
	const setup = "CREATE TABLE t(a); CREATE TABLE u(a);"
	w := fromGo(t, setup)
	for other, want := range map[string]bool{
		setup + "INSERT INTO t VALUES (1)":     true,
		"CREATE TABLE u(a); CREATE TABLE t(a)": true,
		setup + "CREATE INDEX i ON t(a)":       false,
		"CREATE TABLE t(a); CREATE TABLE u(b)": false,
	} {
		testkit.Equal(t, other, w.Freeze().SameSchema(fromGo(t, other).Freeze()), want)
	}
	damaged, err := world.ReadFrozen(bytes.NewReader(w.Snapshot()[:100]), nil)
	must(t, err)
	testkit.Equal(t, "two damaged snapshots", damaged.SameSchema(damaged), false)
}
