package btree_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/btree"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// scan reads some columns of table t with a cursor. A row that needs SQLite is nil.
func (db database) scan(columns ...int) (rows [][]any) {
	const firstSlot, mostRows = 1, 10_000
	root := db.root("t")
	cursor := btree.NewCursor(db.Image(), root, columns, firstSlot)
	for id, more := cursor.From(math.MinInt64); more; id, more = cursor.From(id + 1) {
		var values sqlite.Values
		cells := make([]sqlite.Cell, firstSlot+len(columns))
		var row []any
		if cursor.Read(cells, &values) {
			for _, cell := range cells[firstSlot:] {
				row = append(row, valueOf(cell, values.Bytes()))
			}
		}
		testkit.Equal(db.t, "the cell before the first slot", cells[0], sqlite.Cell{})
		rows = append(rows, row)
		if len(rows) > mostRows {
			db.t.Fatalf("the cursor does not come to an end")
		}
	}
	return rows
}

func valueOf(cell sqlite.Cell, bytes string) any {
	switch cell.Kind {
	case sqlite.Integer:
		return cell.Int()
	case sqlite.Float:
		return cell.Float()
	case sqlite.Text:
		return cell.In(bytes)
	case sqlite.Blob:
		return []byte(cell.In(bytes))
	case sqlite.Null:
		return nil
	}
	return "a cell that was not filled"
}

func sameRows(t *testing.T, got, want [][]any) {
	t.Helper()
	testkit.Equal(t, "rows", len(got), len(want))
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("row %d: got %.200s, want %.200s", i, fmt.Sprintf("%#v", got[i]), fmt.Sprintf("%#v", want[i]))
		}
	}
}

// levels is the height of table t's tree.
func (db database) levels() int {
	const tableInterior, lastChildAt = 5, 8
	for n, levels := db.root("t"), 1; ; levels++ {
		page := db.Image()[(n-1)*sqlite.PageSize:]
		if page[0] != tableInterior {
			return levels
		}
		n = binary.BigEndian.Uint32(page[lastChildAt:])
	}
}

func TestACursorReadsEverySerialType(t *testing.T) {
	values := []string{
		"NULL", "0", "1", "2", "-1", "9223372036854775807", "-9223372036854775808", "0.5", "-1e308", "9e999", "5e-324",
		"''", "'é'", "x''", "x'00ff'", "hex(randomblob(29))", "randomblob(57)", "randomblob(58)", "hex(randomblob(600))",
	}
	for _, bits := range []int{8, 16, 24, 32, 48} { // both sides of each size's two limits
		limit := int64(1) << (bits - 1)
		values = append(values, fmt.Sprint(limit-1), fmt.Sprint(limit), fmt.Sprint(-limit), fmt.Sprint(-limit-1))
	}
	db := open(t, "CREATE TABLE t(skipped, wanted, last)")
	for _, value := range values {
		db.run(fmt.Sprintf("INSERT INTO t VALUES (%[1]s, %[1]s, 'end')", value))
	}
	sameRows(t, db.scan(2, btree.RowID, 1), db.run("SELECT last, rowid, wanted FROM t"))
}

func TestACursorReadsARecordWhoseHeaderIsLong(t *testing.T) {
	const width = 150 // the size of the header then takes two bytes
	names, values := make([]string, width), make([]string, width)
	for i := range width {
		names[i], values[i] = fmt.Sprint("c", i), fmt.Sprint(i*i)
	}
	db := open(t, "CREATE TABLE t("+strings.Join(names, ",")+"); INSERT INTO t VALUES ("+strings.Join(values, ",")+")")
	sameRows(t, db.scan(0, 149), [][]any{{int64(0), int64(149 * 149)}})
}

func TestACursorReadsRowidsOfEverySize(t *testing.T) {
	db := open(t, `CREATE TABLE t(v);
		INSERT INTO t(rowid, v) VALUES (-9223372036854775808, 'lowest'), (9223372036854775806, 'highest');
		INSERT OR IGNORE INTO t(rowid, v) SELECT column1 * (1 << i) + column2, randomblob(200)
		FROM (VALUES (1, 0), (1, -1), (-1, 0), (-1, -1)), `+counting(0, 63))
	testkit.Equal(t, "levels", db.levels(), 2)
	sameRows(t, db.scan(btree.RowID, 0), db.run("SELECT rowid, v FROM t"))
}

func TestACursorFindsNothingInAnEmptyTable(t *testing.T) {
	sameRows(t, open(t, "CREATE TABLE t(v)").scan(0), nil)
}

func TestACursorWalksAndSeeksInATreeOfThreeLevels(t *testing.T) {
	db := open(t, "CREATE TABLE t(v); INSERT INTO t(rowid, v) SELECT 3 * i, randomblob(900) FROM "+counting(-2000, 4000)+`;
		DELETE FROM t WHERE rand(rowid) < 0.2 OR rowid BETWEEN 100 AND 700`)
	testkit.Equal(t, "levels", db.levels(), 3)
	want := db.run("SELECT rowid, v FROM t")
	sameRows(t, db.scan(btree.RowID, 0), want)

	root := db.root("t")
	rapid.Check(t, func(t *rapid.T) {
		cursor := btree.NewCursor(db.Image(), root, nil, 0)
		id := rapid.Int64Range(-6100, 6100).Draw(t, "start")
		for _, stride := range rapid.SliceOf(rapid.Int64Range(1, 3000)).Draw(t, "strides") {
			id += stride
			got, found := cursor.From(id)
			next := slices.IndexFunc(want, func(row []any) bool { return row[0].(int64) >= id })
			testkit.Equal(t, fmt.Sprint("there is a row from ", id), found, next >= 0)
			if found {
				testkit.Equal(t, fmt.Sprint("the row from ", id), got, want[next][0].(int64))
			}
		}
	})
}

func TestACursorLeavesExactlyTheOverflowingRowsToSQLite(t *testing.T) {
	const longestLocal = 4058 // with its header of three bytes, such a blob is the 4061 bytes that a page takes
	db := open(t, "CREATE TABLE t(v); INSERT INTO t SELECT randomblob(i) FROM "+counting(longestLocal-2, 5)+`;
		INSERT INTO t VALUES (randomblob(20000)), ('short')`)
	want := db.run("SELECT v FROM t")
	clear(want[3:6])
	sameRows(t, db.scan(0), want)
}

func TestACursorLeavesARowThatLacksAnAddedColumnToSQLite(t *testing.T) {
	db := open(t, `CREATE TABLE t(old); INSERT INTO t VALUES ('before'), ('rewritten');
		ALTER TABLE t ADD COLUMN new DEFAULT 7;
		UPDATE t SET new = 8 WHERE old = 'rewritten'; INSERT INTO t(old) VALUES ('after')`)
	sameRows(t, db.scan(0, 1), [][]any{nil, {"rewritten", int64(8)}, {"after", int64(7)}})
	sameRows(t, db.scan(0), db.run("SELECT old FROM t"))
}
