package world_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

const dump = `-- @setup
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goat(id integer primary key autoincrement, barn references barn(id));
INSERT INTO goat VALUES(1,1);
CREATE TABLE barn(id integer primary key);
INSERT INTO barn VALUES(1);
PRAGMA writable_schema=ON;
CREATE TABLE IF NOT EXISTS sqlite_sequence(name,seq);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goat',7);
PRAGMA writable_schema=OFF;
COMMIT;
`

func TestADumpFromTheShellLoadsAndItsKeysHoldAfterwards(t *testing.T) {
	w := fromFile(t, dump)
	must(t, w.Exec(background, "INSERT INTO goat(barn) VALUES (1)"))
	expect(t, w, "SELECT * FROM goat", "1,1 8,1")
	errorHas(t, w.Exec(background, "DELETE FROM barn"), "FOREIGN KEY")
}

func TestKeysAreCheckedWhenASetupThatTurnedThemOffEnds(t *testing.T) {
	for rest, want := range map[string]string{
		"DELETE FROM barn": "g.sql:4: @setup: table goat: FOREIGN KEY constraint failed: row 1 refers to a row that barn lacks",

		"DELETE FROM barn; PRAGMA foreign_keys = 1":                                   "table goat: FOREIGN KEY",
		"PRAGMA main.foreign_keys('on'); DELETE FROM barn":                            "g.sql:14: @setup: FOREIGN KEY",
		"CREATE VIRTUAL TABLE P USING component(x REAL); INSERT INTO P VALUES (4, 0)": "table P: FOREIGN KEY constraint failed: row 4",
		"ROLLBACK":                              "ROLLBACK is not allowed",
		"PRAGMA foreign_keys = perhaps":         "PRAGMA is not allowed",
		"UPDATE sqlite_schema SET sql = ''":     "may not be modified",
		"-- @system s\nBEGIN":                   "BEGIN is not allowed",
		"-- @data\nDELETE FROM sqlite_sequence": "writing sqlite_sequence is not allowed",
	} {
		_, err := load(dump+rest, world.Limits{})
		errorHas(t, err, want)
	}
}

func TestASetupThatLeavesKeysOnCascadesAsItRuns(t *testing.T) {
	w := fromFile(t, `-- @setup
		BEGIN; CREATE TABLE P(`+component+`); INSERT INTO entity(id) VALUES (1); INSERT INTO P VALUES (1); DELETE FROM entity; END`)
	expect(t, w, "SELECT count(*) FROM P", "0")
}

func TestRecursiveTriggersHoldForTheWholeGameAndOnARestoredWorld(t *testing.T) {
	const fuse = `CREATE TABLE burnt(link INTEGER PRIMARY KEY);
		CREATE TRIGGER spread AFTER INSERT ON burnt WHEN new.link % 10 < 5 BEGIN INSERT INTO burnt VALUES (new.link + 1); END;
		INSERT INTO burnt VALUES (1);
		-- @system light
		INSERT INTO burnt SELECT 10 * tick + 1 FROM time`
	expect(t, fromFile(t, "-- @setup\n"+fuse), "SELECT count(*) FROM burnt", "2")
	w := fromFile(t, "-- @setup\nPRAGMA recursive_triggers = ON;"+fuse)
	expect(t, w, "SELECT count(*) FROM burnt", "5")
	twin := restored(t, w)
	steps(t, w, 1)
	steps(t, twin, 1)
	expect(t, twin, "SELECT count(*) FROM burnt", "10")
	testkit.Equal(t, "hash", twin.Hash(), w.Hash())
}

func TestATableNamedAsABuiltInOneIsToldSo(t *testing.T) {
	for _, sql := range []string{
		"CREATE TABLE time(t)", `CREATE VIEW main."Player" AS SELECT 1`, "CREATE VIRTUAL TABLE held USING component()",
	} {
		_, err := load("-- @setup\n"+sql, world.Limits{})
		errorHas(t, err, "g.sql:2", "is built in")
	}
}

func TestDataRunsAfterTheSetupAndBeforeInitAndFiresNoKey(t *testing.T) {
	seen := int64(0)
	game := world.Game{
		Name: "g",
		Setup: `CREATE TABLE kind(id INTEGER PRIMARY KEY, hp); CREATE TABLE unit(kind REFERENCES kind ON DELETE CASCADE);
			CREATE VIRTUAL TABLE P USING component(x REAL);
			INSERT INTO kind VALUES (1, 0); INSERT INTO unit VALUES (1); INSERT INTO entity(id) VALUES (1); INSERT INTO P VALUES (1, 2)`,
		Data: "REPLACE INTO kind VALUES (1, 8); REPLACE INTO entity(id, name) VALUES (1, 'base')",
		Init: func(c *world.Ctx) error {
			hp, err := world.Select[int64](c, "SELECT hp FROM kind")
			seen = hp[0]
			return err
		},
	}
	w, err := world.New(background, game, world.Options{})
	must(t, err)
	defer w.Close()
	testkit.Equal(t, "what Init saw", seen, 8)
	expect(t, w, "SELECT (SELECT count(*) FROM unit), count(*) FROM P", "1,1")

	for data, want := range map[string]string{"DELETE FROM kind": "table unit: FOREIGN KEY", "CREATE TABLE t(x)": "in the setup"} {
		game.Data = data
		_, err = world.New(background, game, world.Options{})
		errorHas(t, err, "@data", want)
	}
}

func TestOnlyDataAndTheVersionAddToAGamesIdentity(t *testing.T) {
	const base = "-- @setup\nCREATE TABLE t(x);\n"
	for added, differs := range map[string]bool{
		"-- @version 1": false, "-- @version 2": true, "-- @data": false, "-- @data\nDELETE FROM t": true,
		"-- @migrate 0\nDELETE FROM t": false, "-- @assert a\nSELECT * FROM t": false, "-- @test a\nDELETE FROM t;\n-- @run 1": false,
	} {
		testkit.Equal(t, added, parse(t, base+added).Identity() != parse(t, base).Identity(), differs)
	}
}
