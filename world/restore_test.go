package world_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestAWorldWithAnIndexOnJSONRestoresAndGoesOn(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE TABLE item(props TEXT, label AS (json_object('p', props)));
		CREATE INDEX by_label ON item(label);
		-- @system s every 10
		INSERT INTO item(props) VALUES (json_object('a', 1));`)
	steps(t, w, 20)
	twin := restored(t, w)
	steps(t, w, 20)
	steps(t, twin, 20)
	expect(t, twin, "SELECT count(*) FROM item", "4")
	testkit.Equal(t, "hash", twin.Hash(), w.Hash())
}

// goesOnAlike restores a world before each tick, and holds the copy to the one that never stopped.
func goesOnAlike(t *testing.T, w *world.World, ticks int) {
	t.Helper()
	for range ticks {
		twin := restored(t, w)
		testkit.Equal(t, "the restored file is the same", bytes.Equal(twin.Snapshot(), w.Snapshot()), true)
		steps(t, w, 1)
		steps(t, twin, 1)
		testkit.Equal(t, "hash", twin.Hash(), w.Hash())
	}
}

func TestRowsWhoseKeysComeOutOtherwiseOnceStoredAreFoundChangedAndDeletedAlikeAfterARestore(t *testing.T) {
	const (
		label  = "json_object('p', props)"
		table  = "CREATE TABLE item(k INTEGER PRIMARY KEY, n, props TEXT"
		byName = "CREATE INDEX i ON item(label)"
	)
	for name, c := range map[string]struct{ setup, lookUp string }{
		"expression":       {table + "); CREATE INDEX i ON item(" + label + ")", label + " > ''"},
		"virtual column":   {table + ", label AS (" + label + "));" + byName, "label > ''"},
		"stored column":    {table + ", label AS (" + label + ") STORED);" + byName, "label > ''"},
		"unique":           {table + ", label AS (" + label + ") UNIQUE, UNIQUE (k, label));" + byName, "label > ''"},
		"without rowid":    {table + ", label AS (" + label + ") UNIQUE) WITHOUT ROWID;" + byName, "label > ''"},
		"not null":         {table + ", label NOT NULL AS (json_array(props) ->> '$[0].a')); CREATE INDEX i ON item(n)", "n >= 0"},
		"stored, not null": {table + ", label NOT NULL AS (json_array(props) ->> '$[0].a') STORED);" + byName, "label > 0"},
		"stored, no rowid": {table + ", label AS (" + label + ") STORED) WITHOUT ROWID;" + byName, "label > ''"},
		"strict": {
			"CREATE TABLE item(k INTEGER PRIMARY KEY, n ANY, props TEXT, " +
				"label INT AS (ifnull(json_array(props) ->> '$[0].a', 'none'))) STRICT; CREATE INDEX i ON item(k, props)", "k > 0",
		},
		"partial": {
			table + "); CREATE INDEX i ON item(n) WHERE json_type(json_array(props), '$[0]') = 'text' OR k % 2",
			"n >= 0 AND k % 2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := fromGo(t, c.setup+"; CREATE TABLE seen(what)", world.Go("s", func(ctx *world.Ctx) error {
				const add = "INSERT INTO item(k, n, props) VALUES (?1, 0, json_object('a', ?1, 'pad', hex(zeroblob(?2))))"
				return errors.Join(
					ctx.Exec(add, ctx.Tick()*100+50, 0), ctx.Exec(add, ctx.Tick()*100+51, 900),
					ctx.Exec("INSERT INTO seen SELECT group_concat(k) FROM item INDEXED BY i WHERE "+c.lookUp))
			}))
			goesOnAlike(t, w, 8)
			expect(t, w, "SELECT count(*) FROM seen WHERE what IS NOT NULL", "8")
			for _, change := range []string{
				"UPDATE item SET props = json_object('a', -k) WHERE k = 150", "UPDATE item SET n = 1 WHERE k % 200 = 51",
				"DELETE FROM item WHERE k = 250", "DELETE FROM item WHERE k % 300 = 51", "DELETE FROM item WHERE k < 500",
			} {
				twin := restored(t, w)
				testkit.Equal(t, change, fmt.Sprint(twin.Exec(background, change)), fmt.Sprint(w.Exec(background, change)))
				testkit.Equal(t, "hash after "+change, twin.Hash(), w.Hash())
				goesOnAlike(t, w, 1)
			}
		})
	}
}

func TestAWorldRestoresAfterANewColumnChangedWhatItsSchemaComputes(t *testing.T) {
	for _, change := range []string{
		"ALTER TABLE t ADD n INT AS (a ->> 'n')",
		"ALTER TABLE t ADD n INT AS (abs(-9223372036854775807 - length(a)))",
		`CREATE INDEX i ON t(a || "b"); ALTER TABLE t ADD b DEFAULT 3`,
		`CREATE INDEX i ON t("b"); ALTER TABLE t ADD b DEFAULT 3`,
		"CREATE INDEX i ON t(a + true); ALTER TABLE t ADD [true] DEFAULT 3",
		`CREATE INDEX i ON t(a) WHERE "b" = 3; ALTER TABLE t ADD b DEFAULT 3`,
	} {
		t.Run(change, func(t *testing.T) {
			goesOnAlike(t, fromGo(t, "CREATE TABLE t(a); INSERT INTO t VALUES ('{');"+change), 1)
		})
	}
}

func TestATableWithAVirtualColumnRestoresHoweverItIsDeclared(t *testing.T) {
	const rest = `;
		CREATE INDEX byB ON t(b DESC, a COLLATE RTRIM); CREATE INDEX part ON t(b) WHERE v > 1;
		CREATE VIRTUAL TABLE near USING rtree(id, x0, x1); INSERT INTO near VALUES (1, 2, 3);
		CREATE VIEW vs AS SELECT v FROM t; CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT new.v; END;
		INSERT INTO t(a, b) VALUES (1, 'b'), (2, 'A'), (3, 'C '), (4, '5');
		ALTER TABLE t ADD c TEXT DEFAULT word; ALTER TABLE t ADD d REAL NOT NULL DEFAULT -5; ALTER TABLE t ADD e ANY DEFAULT ('7' -- why
		); CREATE INDEX late ON t(c, d, e)`
	for _, table := range []string{
		"(v AS (a + 1), a INTEGER PRIMARY KEY AUTOINCREMENT, b STRING COLLATE NOCASE UNIQUE)",
		"(a INTEGER PRIMARY KEY DESC, v AS (a + 1) UNIQUE, b, s AS (a * 2) STORED UNIQUE)",
		"(a REAL UNIQUE, v AS (a + 1), b TEXT COLLATE NOCASE, PRIMARY KEY (b DESC, a)) WITHOUT ROWID",
		"(a INTEGER COLLATE NOCASE PRIMARY KEY, v AS (a + 1), b, UNIQUE (b, v)) WITHOUT ROWID",
		"(a INT, v INT AS (a + 1) CHECK (v > 0), b ANY PRIMARY KEY) STRICT, WITHOUT ROWID",
		"(a REFERENCES t(v), v AS (a) UNIQUE, b, `odd ``name`, rowid, oid, _rowid_)",
	} {
		t.Run(table, func(t *testing.T) {
			add := world.SQL("s", "INSERT INTO t(a, b) SELECT 10 + tick, tick || 'x' FROM time; INSERT INTO near SELECT 1 + tick, 0, 1 FROM time")
			goesOnAlike(t, fromGo(t, "CREATE TABLE t"+table+rest, add), 2)
		})
	}
}

func TestAFullWorldWithVirtualColumnsRestoresAndStaysFull(t *testing.T) {
	var columns strings.Builder
	for i := range 400 {
		fmt.Fprintf(&columns, ",c%d", i)
	}
	w := fromGo(t, "CREATE TABLE t(a, v AS (a)"+columns.String()+")", world.SQL("grow", "INSERT INTO t(a) VALUES (zeroblob(9000))"))
	twin, err := world.Restore(background, w.Game(), w.Snapshot(), world.Options{Limits: world.Limits{WorldBytes: int64(w.Size())}})
	must(t, err)
	defer twin.Close()
	errorHas(t, twin.Step(background), "would grow past")
	errorHas(t, twin.Exec(background, "DELETE FROM sqlite_schema"), "may not be modified")
}

func TestAWriteThatAStaleIndexStopsHalfwayFailsTheTickEvenIfGoIgnoresIt(t *testing.T) {
	w := fromGo(t, `CREATE TABLE t(a TEXT, b);
		CREATE INDEX texts ON t(b) WHERE json_type(json_array(a), '$[0]') = 'text'; CREATE INDEX byB ON t(b);
		INSERT INTO t VALUES (json_object('k', 1), 1)`,
		world.Go("s", func(c *world.Ctx) error {
			_ = c.Exec("DELETE FROM t WHERE rowid = 1")
			return nil
		}))
	errorHas(t, w.Step(background), "an index does not match its table", "json(column)")
	expect(t, restored(t, w), "SELECT count(*) FROM t INDEXED BY byB WHERE b = 1", "1")
}

const computedSchema = `
	CREATE TABLE item(name TEXT NOT NULL, props TEXT, label AS (json_object('p', props)));
	CREATE INDEX byLabel ON item(label); CREATE INDEX byName ON item(name);
	CREATE TABLE tag(props TEXT); CREATE INDEX byWord ON tag(upper(props ->> 'word')); CREATE INDEX quoted ON tag(json_quote(props));
	INSERT INTO item(name, props) VALUES ('anvil', json_object('a', 1));
	INSERT INTO tag VALUES (json_object('word', 'heavy'));`

func TestDamageIsFoundBesideKeysThatCannotBeComputedAgain(t *testing.T) {
	w := fromGo(t, computedSchema)
	const pageSize, cellCountAt, firstCellAt = 4096, 3, 8
	pageWith := func(snapshot []byte, text string) []byte {
		return snapshot[bytes.Index(snapshot, []byte(text))/pageSize*pageSize:][:pageSize]
	}
	const label = `{"p":{"a":1}}`
	for want, damage := range map[string]func(snapshot []byte){
		"missing from index byName": func(snapshot []byte) { snapshot[bytes.Index(snapshot, []byte("anvil"))]++ },
		"missing from index byWord": func(snapshot []byte) { snapshot[bytes.Index(snapshot, []byte("HEAVY"))]++ },
		"malformed entry in index byLabel": func(snapshot []byte) {
			page := pageWith(snapshot, label)
			page[binary.BigEndian.Uint16(page[firstCellAt:])+2] += 2 // the length of the key
		},
		"number of entries in index byLabel": func(snapshot []byte) {
			copy(pageWith(snapshot, label)[cellCountAt:], []byte{0, 0, pageSize >> 8, 0}) // no cells, and all space free
		},
		"*** in database": func(snapshot []byte) { pageWith(snapshot, label)[firstCellAt] = 0 },
	} {
		snapshot := w.Snapshot()
		damage(snapshot)
		_, err := world.Restore(background, w.Game(), snapshot, world.Options{})
		errorHas(t, err, "damaged snapshot", want)
	}
}

func TestADamagedSnapshotWithComputedKeysIsRefusedOrPlaysWithoutACrash(t *testing.T) {
	w := fromGo(t, computedSchema, world.SQL("s", `
		INSERT INTO item(name, props) VALUES (hex(randomblob(9)), json_object('a', hex(randomblob(abs(random()) % 800))));
		DELETE FROM item WHERE rand(rowid) < 0.02; SELECT * FROM item ORDER BY label`))
	steps(t, w, 30)
	refused, tried := 0, 0
	for at := 0; at < w.Size(); at += 1021 {
		for _, offset := range []int{at, at/4096*4096 + at%13, 4095 - at%1900} { // anywhere, in a page's header, and in the schema
			snapshot := w.Snapshot()
			snapshot[offset] ^= 0x55
			tried++
			twin, err := world.Restore(background, w.Game(), snapshot, world.Options{})
			if errors.Is(err, world.ErrDamaged) {
				refused++
				continue
			}
			must(t, err)
			_ = twin.Step(background)
			twin.Close()
		}
	}
	if refused < tried/3 {
		t.Fatalf("refused %d of %d", refused, tried)
	}
}
