package btree_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/btree"
)

// The functions below work out a table's hash from its rows as SQL gives them,
// by the file format's rules. They read no page, and share no code with the tracker.

func varint(n int64) []byte {
	rest := uint64(n)
	lastBits, size := 7, 1
	if rest>>56 != 0 {
		lastBits, size = 8, 9
	}
	encoded := []byte{byte(rest & (1<<lastBits - 1))}
	for rest >>= lastBits; rest != 0 || len(encoded) < size; rest >>= 7 {
		encoded = slices.Insert(encoded, 0, byte(rest)|0x80)
	}
	return encoded
}

func serialize(value any) (serialType int64, body []byte) {
	switch v := value.(type) {
	case int64:
		if v == 0 || v == 1 {
			return 8 + v, nil
		}
		for i, size := range []int{1, 2, 3, 4, 6, 8} {
			if sign := v >> (8*size - 1); sign == 0 || sign == -1 {
				return int64(i + 1), binary.BigEndian.AppendUint64(nil, uint64(v))[8-size:]
			}
		}
	case float64:
		return 7, binary.BigEndian.AppendUint64(nil, math.Float64bits(v))
	case []byte:
		return int64(12 + 2*len(v)), v
	case string:
		return int64(13 + 2*len(v)), []byte(v)
	}
	return 0, nil
}

// rowHash takes an empty rowid for a table that has none.
func rowHash(rowid []byte, values []any) uint64 {
	var types, bodies []byte
	for _, value := range values {
		serialType, body := serialize(value)
		types = append(types, varint(serialType)...)
		bodies = append(bodies, body...)
	}
	record := slices.Concat(varint(int64(1+len(types))), types, bodies)
	return xxh3.Hash(slices.Concat(varint(int64(len(record))), rowid, record))
}

func (db database) hashesFromRows() string {
	var withRowids, without uint64
	for _, row := range db.run("SELECT rowid, k, v FROM t") {
		withRowids += rowHash(varint(row[0].(int64)), row[1:])
	}
	for _, row := range db.run("SELECT k, v FROM u") {
		without += rowHash(nil, row)
	}
	return fmt.Sprint([]uint64{withRowids, without})
}

func randomEdit(random *rand.Rand) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	blanks := strings.NewReplacer(
		"$table", pick("t", "u"),
		"$keys", counting(random.IntN(400)-200, 1+random.IntN(150)),
		"$some", "k % "+pick("1", "2", "7", "90")+" = 0",
		// The sizes lie around those at which a row overflows in each kind of table.
		"$value", pick("NULL", "rand(k)", "k << 20", "'text'", "randomblob(990 + k % 16)", "randomblob(4050 + k % 16)", "randomblob(9000)"),
	)
	return blanks.Replace(pick(
		"REPLACE INTO t(rowid, k, v) SELECT k, k, $value FROM (SELECT i AS k FROM $keys)",
		"REPLACE INTO u SELECT k, $value FROM (SELECT i AS k FROM $keys)",
		"UPDATE $table SET v = $value WHERE $some",
		// This one can write an overflow page alone.
		"UPDATE $table SET v = unhex(hex(substr(v, 1, length(v) - 1)) || hex(randomblob(1))) WHERE $some AND typeof(v) = 'blob'",
		pick("DELETE FROM $table WHERE $some", "DELETE FROM $table WHERE k IN $keys", "DELETE FROM $table"),
	))
}

func TestATrackerAgreesWithTheRowsAfterEveryChange(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			db := open(t, "CREATE TABLE t(k, v); CREATE TABLE u(k PRIMARY KEY, v) WITHOUT ROWID; CREATE INDEX untracked ON t(k)")
			roots := []uint32{db.root("t"), db.root("u")}
			tracker := btree.NewTracker(db.Image(), roots)
			for range 30 {
				db.ForgetChanges()
				var edits string
				for range 1 + random.IntN(3) { // several, so that a page can pass from one table to another
					edits += randomEdit(random) + ";\n"
				}
				db.run(edits)
				tracker.Update(db.Image(), db.Changed())
				want := db.hashesFromRows()
				testkit.Equal(t, edits+"from scratch", fmt.Sprint(btree.NewTracker(db.Image(), roots).Sums()), want)
				testkit.Equal(t, edits+"updated", fmt.Sprint(tracker.Sums()), want)
			}
		})
	}
}

func TestATrackerReadsOnlyThePagesThatItIsToldOf(t *testing.T) {
	db := open(t, "CREATE TABLE t(v); INSERT INTO t SELECT zeroblob(900) FROM "+counting(1, 100))
	roots := []uint32{db.root("t")}
	tracker := btree.NewTracker(db.Image(), roots)
	db.ForgetChanges()
	db.run("UPDATE t SET v = randomblob(900) WHERE rowid = 1")
	told := slices.Clone(db.Changed())
	want := btree.NewTracker(db.Image(), roots).Sums()[0]

	db.run("UPDATE t SET v = randomblob(900) WHERE rowid = 100")
	tracker.Update(db.Image(), told)
	testkit.Equal(t, "the sum with only the first change", tracker.Sums()[0], want)
}
