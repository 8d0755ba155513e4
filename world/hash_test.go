package world_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

var tableKinds = []string{
	"(k INTEGER PRIMARY KEY, v)", "(k, v)", "(k UNIQUE, v BLOB)", "(k PRIMARY KEY, v) WITHOUT ROWID",
	"(k, v, PRIMARY KEY (v, k)) WITHOUT ROWID", "(k INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, v)",
}

// drawEdit returns random SQL, which may well fail.
func drawEdit(t *rapid.T) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "choice") }
	from, size := rapid.IntRange(-50, 400).Draw(t, "from"), pick("0", "9", "200", "1000", "4070", "9000")
	count := pick("1", "20", "150")
	keys := fmt.Sprintf("(WITH RECURSIVE n(k) AS (SELECT %d UNION ALL SELECT k + 1 FROM n LIMIT %s) SELECT k FROM n)", from, count)
	blanks := strings.NewReplacer("$t", pick("a", "b", "c"), "$keys", keys, "$size", size, "$some", "k % "+pick("1", "2", "7", "90")+" = 0")
	return blanks.Replace(pick(
		"CREATE TABLE IF NOT EXISTS $t"+pick(tableKinds...),
		"REPLACE INTO $t(k, v) SELECT k, randomblob($size) FROM $keys",
		"REPLACE INTO $t(k, v) SELECT k, zeroblob($size) FROM $keys",
		"INSERT OR IGNORE INTO entity(id) SELECT k FROM $keys",
		"UPDATE OR REPLACE $t SET v = randomblob($size) WHERE $some",
		"UPDATE OR REPLACE $t SET v = CAST(substr(v, 1, length(v) - 1) || 'x' AS BLOB) WHERE $some", // an overflow page alone
		"DELETE FROM $t WHERE k IN $keys", "DELETE FROM $t WHERE $some", "DELETE FROM $t",
		"DELETE FROM entity WHERE id IN $keys", "DROP TABLE IF EXISTS $t", "CREATE INDEX IF NOT EXISTS i$t ON $t(v)",
		"REPLACE INTO tree SELECT k, k, k + 1, rand(k), 2 FROM $keys", "DELETE FROM tree WHERE id IN $keys",
	))
}

func TestTheIncrementalHashEqualsOneFromScratch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var edit func(*world.Ctx) error
		setup := "CREATE VIRTUAL TABLE tree USING rtree(id, x0, x1, y0, y1);"
		for _, name := range []string{"a", "b", "c"} {
			setup += "CREATE TABLE " + name + rapid.SampledFrom(tableKinds).Draw(t, "kind") + ";"
		}
		game := world.Game{Name: "g", Setup: setup, Systems: []world.System{world.Go("edit", func(c *world.Ctx) error { return edit(c) })}}
		w, err := world.New(background, game, world.Options{})
		must(t, err)
		defer w.Close()
		w.History().Keep(1 << 30)
		hashOf := func(snapshot []byte) uint64 {
			twin, err := world.Restore(background, game, snapshot, world.Options{})
			must(t, err)
			defer twin.Close()
			return twin.Hash()
		}
		hashes := []uint64{w.Hash()}
		for range 8 {
			edits := rapid.SliceOfN(rapid.Custom(drawEdit), 1, 4).Draw(t, "edits")
			rollBack, hashMidway := rapid.IntRange(0, 4).Draw(t, "rollBack") == 4, rapid.Bool().Draw(t, "hashMidway")
			var midway uint64
			edit = func(c *world.Ctx) error {
				for _, sql := range edits {
					_ = c.Exec(sql)
					if hashMidway {
						must(t, w.Rehash())
						midway = w.Hash()
					}
				}
				if rollBack {
					return errors.New("roll back")
				}
				return nil
			}
			if err := w.Step(background); !rollBack {
				must(t, err)
				hashes = append(hashes, w.Hash())
				testkit.Equal(t, "hash in mid-tick is the tick's", !hashMidway || midway == w.Hash(), true)
			}
			testkit.Equal(t, "hash", w.Hash(), hashes[w.Tick()])
			testkit.Equal(t, "hash from scratch", hashOf(w.Snapshot()), w.Hash())
		}
		past := rapid.Int64Range(0, w.Tick()).Draw(t, "past")
		testkit.Equal(t, "hash from history", hashOf(bytesOf(t, w.History().Freeze(past))), hashes[past])
	})
}

func TestLayoutDoesNotMatterAndAnyChangedCellShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]string{tableKinds[0], tableKinds[3], tableKinds[4]}).Draw(t, "kind")
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, 50, 990, 1010, 4055, 4070, 9000}), 1, 120).Draw(t, "sizes")
		order := make([]int, len(sizes))
		for i := range order {
			order[i] = i
		}
		build := func(order []int, litter string) *world.World {
			w, err := world.New(background, world.Game{Name: "g", Setup: litter + "CREATE TABLE t" + kind}, world.Options{})
			must(t, err)
			t.Cleanup(w.Close)
			for _, k := range order {
				must(t, w.Exec(background, "INSERT INTO t VALUES (?, zeroblob(?))", k, sizes[k]))
			}
			return w
		}
		plain := build(order, "")
		const freePages = "CREATE TABLE x(v); INSERT INTO x VALUES (zeroblob(50000)); DROP TABLE x;"
		shuffled := build(rapid.Permutation(order).Draw(t, "order"), freePages)
		testkit.Equal(t, "hash in another layout", shuffled.Hash(), plain.Hash())

		k := rapid.SampledFrom(order).Draw(t, "row")
		blob := make([]byte, sizes[k])
		blob[rapid.IntRange(0, len(blob)-1).Draw(t, "byte")] = 1
		must(t, shuffled.Exec(background, "UPDATE t SET v = ? WHERE k = ?", blob, k))
		testkit.Equal(t, "tables that differ", fmt.Sprint(plain.TableHashes().Differing(shuffled.TableHashes())), "[t]")
	})
}

func TestAnyChangeMovesTheHash(t *testing.T) {
	w := fromGo(t, "CREATE TABLE t(v); INSERT INTO t VALUES (NULL); CREATE TABLE u(v)")
	seen := map[uint64]string{w.Hash(): "the start"}
	for _, change := range []string{
		"UPDATE t SET v = 0", "UPDATE t SET v = 1", "UPDATE t SET v = 1.0", "UPDATE t SET v = '1'", "UPDATE t SET v = x'31'",
		"UPDATE t SET rowid = 2", "INSERT INTO u(rowid, v) SELECT rowid, v FROM t; DELETE FROM t",
		"INSERT INTO entity DEFAULT VALUES; DELETE FROM entity", "CREATE INDEX i ON t(v)", "UPDATE time SET delta = 2",
	} {
		must(t, w.Exec(background, change))
		if earlier, same := seen[w.Hash()]; same {
			t.Errorf("%q hashes like %q", change, earlier)
		}
		seen[w.Hash()] = change
	}
}

func TestAnRTreeSurvivesARestoreExactly(t *testing.T) {
	w := fromGo(t, movers(400)+"CREATE VIRTUAL TABLE near USING rtree(id, x0, x1, y0, y1, +note); CREATE TABLE found(ids)",
		world.SQL("move", moveSQL), world.SQL("index", `
			REPLACE INTO near SELECT entity_id, x, x, y, y, 'n' FROM Position WHERE turn(3, entity_id);
			DELETE FROM near WHERE rand(id) < 0.1;
			INSERT INTO found SELECT group_concat(id) FROM near WHERE x0 < 0.7 AND y1 > 0.3`))
	for range 10 {
		twin := restored(t, w)
		steps(t, w, 3)
		steps(t, twin, 3)
		testkit.Equal(t, "hash", twin.Hash(), w.Hash())
	}
	expect(t, w, "SELECT min(length(ids)) > 50 FROM found", "1")
}
