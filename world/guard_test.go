package world_test

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

const guardSetup = "-- @setup\nCREATE TABLE t(v); CREATE VIEW inputs AS SELECT * FROM input; " +
	"CREATE VIEW active AS SELECT name FROM player JOIN input USING (id);\n"

func refusedAtLoad(t *testing.T, file string, parts ...string) {
	t.Helper()
	w, err := load(file, world.Limits{})
	if err == nil {
		w.Close()
	}
	if !errors.Is(err, world.ErrNotAllowed) {
		t.Errorf("%s\n\tgave %v", file, err)
		return
	}
	errorHas(t, err, parts...)
}

// partsOfADump are accepted in a setup.
var partsOfADump = []string{"PRAGMA foreign_keys = OFF", "DELETE FROM sqlite_sequence", "BEGIN", "COMMIT", "END"}

func TestTheGuardRefusesAtLoad(t *testing.T) {
	for advice, statements := range map[string][]string{
		"time.uptime": {
			"SELECT datetime('now')", "SELECT unixepoch()", "SELECT CURRENT_TIMESTAMP", "SELECT current_date", "SELECT Current_Time",
			"SELECT \"date\"('NOW')", "SELECT strftime('%s')", "SELECT julianday('subsec')", "SELECT timediff('2020-01-01', 'now')",
			"SELECT time(0, 'unixepoch', 'localtime')", "SELECT date /**/ ('2020-01-01', 'utc')",
			"CREATE VIEW v AS SELECT datetime('now')", "CREATE TABLE d(v DEFAULT CURRENT_TIMESTAMP)",
			"CREATE TABLE d(v DEFAULT (unixepoch()))",
			"CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT date(); END",
		},
		"changes()": {
			`CREATE TRIGGER "" AFTER INSERT ON t BEGIN SELECT total_changes(); END; INSERT INTO t VALUES (1)`,
			"CREATE TABLE p(id PRIMARY KEY); CREATE TABLE c(p REFERENCES p ON DELETE CASCADE); " +
				"CREATE TRIGGER g AFTER DELETE ON c BEGIN SELECT total_changes(); END; DROP TABLE p",
			"SELECT total_changes()", "CREATE TABLE d(v DEFAULT (total_changes()))", "CREATE TABLE d(v CHECK (total_changes()))",
			"ALTER TABLE t ADD COLUMN c CHECK (total_changes() >= 0)",
		},
		"a constant": {"SELECT sqlite_version()", "SELECT sqlite_compileoption_get(0)"},
		"TEMP": {
			"CREATE TEMP TABLE d(v)", "CREATE TABLE temp.d(v)", "CREATE TEMPORARY VIEW d AS SELECT 1",
			"CREATE VIRTUAL TABLE temp.d USING rtree(id, a, b)",
			"CREATE TEMP TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END", "CREATE TRIGGER temp.g AFTER INSERT ON t BEGIN SELECT 1; END",
		},
		"pragmas": {
			"PRAGMA foreign_keys = OFF", "EXPLAIN PRAGMA foreign_keys = OFF",
			"SELECT * FROM pragma_page_count", "SELECT count(*) FROM pragma_table_info('t')",
		},
		"reaches no file": {"ATTACH 'x.db' AS x", "SELECT load_extension('x')"},
		"remove this":     {"VACUUM", "VACUUM INTO 'x.db'", "ANALYZE", "REINDEX", "BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT s", "END"},
		"fills that table": {
			"UPDATE time SET tick = 0", "DELETE FROM input", "INSERT INTO player VALUES (9, 'x', 1)", "DELETE FROM Held",
			"REPLACE INTO pointer VALUES (1, 1, 1)", "DELETE FROM sqlite_sequence",
		},
		"built": {
			"DROP TABLE entity", "ALTER TABLE entity ADD COLUMN x", "ALTER TABLE player RENAME TO p", "DROP TRIGGER tickbase_time_delete",
			"DROP INDEX tickbase_entity_parent", "CREATE UNIQUE INDEX i ON player(name)",
			"CREATE TRIGGER g AFTER UPDATE ON time BEGIN SELECT 1; END",
		},
		"page numbers": {"SELECT rootpage FROM sqlite_schema", "CREATE TABLE d AS SELECT * FROM sqlite_master",
			"SELECT 1 FROM (SELECT 3 AS rootpage) JOIN main.sqlite_schema USING (rootpage)"},
		"cannot cover":    {"CREATE VIRTUAL TABLE d USING fts4(v)"},
		"the same result": {"SELECT tickbase_fed(1)", "SELECT fts3_tokenizer('simple')"},
	} {
		for _, statement := range statements {
			refusedAtLoad(t, guardSetup+"-- @system s\n"+statement, `g.sql:4: system "s"`, advice)
			if !slices.Contains(partsOfADump, statement) {
				refusedAtLoad(t, guardSetup+"\n"+statement, "g.sql:4: @setup", advice)
			}
		}
	}
}

func TestTheGuardLooksIntoViewsAndTriggersThatNothingUsesYet(t *testing.T) {
	for _, definition := range []string{
		"CREATE VIEW v AS SELECT total_changes()",
		"CREATE VIEW v AS SELECT * FROM pragma_page_count",
		"CREATE TRIGGER v AFTER UPDATE OF v ON t BEGIN DELETE FROM input; END",
		"CREATE TRIGGER v BEFORE UPDATE ON t BEGIN SELECT sqlite_version(); END",
		"CREATE TRIGGER v AFTER INSERT ON player BEGIN UPDATE player SET name = 'x'; END",
		"CREATE TRIGGER v INSTEAD OF DELETE ON inputs BEGIN DELETE FROM input; END",
	} {
		refusedAtLoad(t, guardSetup+definition+";\nCREATE TABLE later(v)", "g.sql:3: @setup", " v: ")
	}
}

func TestASystemWithAnIntervalCannotReadInputs(t *testing.T) {
	for _, read := range []string{
		"SELECT count(*) FROM input", "INSERT INTO t SELECT action FROM inputs", "SELECT * FROM active",
		"SELECT name FROM (SELECT id, name FROM player) NATURAL JOIN input", "SELECT name FROM player JOIN (input) USING (id)",
	} {
		refusedAtLoad(t, guardSetup+"-- @system s every 2\n"+read, "g.sql:4", "miss most inputs")
	}
	w := fromGo(t, "", world.Go("s", func(c *world.Ctx) error { c.Inputs(); return nil }).Every(2))
	steps(t, w, 1)
	errorHas(t, w.Step(background), "miss most inputs")
}

func TestNowIsRefusedWhenItArrivesAsData(t *testing.T) {
	w := fromFile(t, guardSetup+`-- @on at
		INSERT INTO t VALUES (datetime(:data));
		-- @on shift
		INSERT INTO t VALUES (date('2020-01-31', :data))`)
	for _, in := range []world.Input{
		{Action: "at", Data: "now"}, {Action: "at", Data: "NoW\x00x", Blob: true}, {Action: "at", Data: "subsecond"},
		{Action: "shift", Data: "localtime"}, {Action: "shift", Data: "UTC"},
	} {
		errorHas(t, w.Step(background, in), "wall clock")
	}
	must(t, w.Step(background, world.Input{Action: "shift", Data: "+1 day"}))
	expect(t, w, "SELECT * FROM t", "2020-02-01")
}

func TestDatesAreKeptToWholeMilliseconds(t *testing.T) {
	w := fromFile(t, guardSetup)
	const dates = "SELECT strftime('%f', 1700782497.4954844, 'unixepoch'), time('10:00:00.125', '+1.5 hours', 'subsec'), time(2460000.25)"
	expect(t, w, dates, "57.495,11:30:00.125,18:00:00")
	for _, fine := range []string{"time('10:00:00.0005')", "time('10:00', '+5e-4 seconds')", "time('1700782497.4954844', 'unixepoch')"} {
		_, err := ask(w, "SELECT "+fine)
		errorHas(t, err, "three decimals")
	}
}

func TestAGameCannotBorrowTickbasesOwnStatements(t *testing.T) {
	refusedAtLoad(t, guardSetup+`CREATE TRIGGER "" AFTER INSERT ON player BEGIN SELECT total_changes(); END`, "changes()")
	w := fromGo(t, "", world.Go("s", func(c *world.Ctx) error { return c.Exec("DELETE FROM input") }))
	errorHas(t, w.Step(background), "fills that table")
}

func TestDeeplyNestedSQLFailsToLoad(t *testing.T) {
	_, err := load("-- @setup\nSELECT "+strings.Repeat("date(1,", 20000), world.Limits{})
	errorHas(t, err, "g.sql:2")
}

func TestDrawingBotsAndQueriesCannotWrite(t *testing.T) {
	w := fromFile(t, guardSetup)
	before := w.Hash()
	for _, write := range []string{
		"INSERT INTO t VALUES (1) RETURNING 'rect' AS shape, 'a' AS action",
		"WITH x AS (SELECT 1) DELETE FROM t", "DROP TABLE t", "DROP TABLE IF EXISTS none",
	} {
		refusedAtLoad(t, guardSetup+"-- @draw\n"+write, "g.sql:4: @draw", "only read")
		refusedAtLoad(t, guardSetup+"-- @bot\n"+write, "g.sql:4: @bot", "only read")
		_, err := ask(w, "SELECT 1; "+write)
		errorHas(t, err, "only read")
	}
	testkit.Equal(t, "hash", restored(t, w).Hash(), before)
}

func TestTheGuardAllowsOrdinarySQL(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE TABLE match(id INTEGER PRIMARY KEY AUTOINCREMENT, time, date TEXT DEFAULT 'now', twice AS (id * 2), roll DEFAULT (rand()));
		CREATE TABLE offsets(m REFERENCES match(id), name VARCHAR(9) CHECK (name LIKE 'a%')) ;
		CREATE INDEX byName ON entity(name); CREATE INDEX byRoot ON match(sqrt(id), instr(date, 'o'));
		CREATE TRIGGER welcome AFTER INSERT ON player BEGIN INSERT INTO entity(name) VALUES (new.name); END;
		ALTER TABLE offsets ADD COLUMN n NOT NULL DEFAULT 0 CHECK (n >= 0); ALTER TABLE offsets RENAME COLUMN n TO k;
		-- @system s
		CREATE TABLE scratch AS SELECT value FROM json_each('[1,2]');
		WITH c AS (SELECT * FROM scratch) INSERT INTO match(time) SELECT strftime('%M:%S', 61 + count(*), 'unixepoch') FROM c;
		DROP TABLE scratch;`)
	must(t, w.Step(background, world.Input{Kind: world.Join, Player: 1, Data: "ada"}))
	steps(t, restored(t, w), 2)
	const query = `SELECT time, name, '{"a":3}' ->> 'a', rank() OVER (), replace(trim('xaxbx', 'x'), 'x', '-') FROM match, entity`
	expect(t, w, query, "01:03,ada,3,1,a-b")
	expect(t, w, "SELECT count(*) FROM sqlite_schema WHERE name = 'match'", "1")
}

func TestSQLErrorsNameTheirLine(t *testing.T) {
	for file, want := range map[string]string{
		"-- @system think\nSELECT 1;\nSELECT v,\n  hunger FROM t": `g.sql:6: system "think": no such column: hunger`,
		"-- @system s\nUPDATE t SET v = time.delta":               "FROM time",

		"@system s\nSELECT 1": `g.sql:3: @setup: near "@": syntax error; a directive starts with "-- @"`,

		"-- @system s\nSELEKT 1":                                            `g.sql:4: system "s": near "SELEKT": syntax error`,
		"-- @system s\nSELECT :x":                                           `g.sql:4: system "s": the parameter :x has no value here`,
		"-- @draw\nSELECT 1 AS x":                                           "g.sql:4: @draw: the query has no column named shape",
		"-- @draw\n-- @setup\nINSERT INTO u VALUES (1)":                     "g.sql:5: @setup: no such table: u",
		"CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT new.missing; END;": "g.sql:3: @setup: trigger g: no such column",
	} {
		_, err := load(guardSetup+file, world.Limits{})
		errorHas(t, err, want)
	}
}

func TestOtherConnectionsBehaveAsBefore(t *testing.T) {
	fromFile(t, guardSetup)
	db, err := sql.Open("sqlite3", t.TempDir()+"/plain.db")
	must(t, err)
	defer db.Close()
	var ok bool
	const query = "SELECT unixepoch() > 0 AND random() != random() AND NOT EXISTS (SELECT 1 FROM pragma_function_list WHERE name = 'rand')"
	must(t, db.QueryRow(query).Scan(&ok))
	testkit.Equal(t, "has a clock and no rand", ok, true)
}
