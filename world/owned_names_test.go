package world_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// keepsItsHash plays a game, with a restore halfway. The hash is from a version that had neither
// generate_series nor the maths functions whose names the game uses, so it must never be changed.
func keepsItsHash(t *testing.T, file, hash string) {
	w := fromFile(t, file)
	steps(t, w, 2)
	twin := restored(t, w)
	steps(t, w, 2)
	steps(t, twin, 2)
	testkit.Equal(t, "hash", fmt.Sprintf("%016x", w.Hash()), hash)
	testkit.Equal(t, "hash after a restore", twin.Hash(), w.Hash())
}

func TestAGameKeepsNamesThatAreAlsoThoseOfFunctions(t *testing.T) {
	for name, game := range map[string]struct{ file, hash string }{
		"tables, types and columns": {hash: "4fbbbc9cb4524d13", file: `-- @setup
			CREATE TABLE log(id INTEGER PRIMARY KEY, mod power(3), degrees trunc(4, 2) DEFAULT 9);
			CREATE TABLE IF NOT EXISTS mod(tan REFERENCES log(id), CONSTRAINT log2 CHECK (tan > 0));
			CREATE TABLE generate_series(value INTEGER PRIMARY KEY, start);
			CREATE TABLE main.power(x REFERENCES generate_series(value));
			CREATE INDEX radians ON log(mod);
			CREATE VIEW degrees(sinh) AS SELECT degrees FROM log;
			CREATE TRIGGER tanh AFTER INSERT ON generate_series BEGIN INSERT INTO power(x) VALUES (new.value); END;
			-- @system s
			INSERT INTO log(mod) SELECT tick FROM time;
			INSERT INTO mod(tan) SELECT max(id) FROM log;
			INSERT INTO generate_series(start) SELECT total(sinh) + (SELECT count(*) FROM generate_series) FROM degrees`},
		"a view": {hash: "e2b9080c02a1db69", file: `-- @setup
			CREATE TABLE t(value);
			CREATE VIEW early AS SELECT value FROM generate_series;
			CREATE VIEW generate_series(value) AS SELECT tick FROM time;
			-- @system s
			INSERT INTO t SELECT value FROM generate_series JOIN early USING (value)`},
		"common table expressions": {hash: "7eb3466b18bb14cd", file: `-- @setup
			CREATE VIRTUAL TABLE log USING component(mod REAL, power REAL);
			WITH RECURSIVE generate_series(value) AS (SELECT 1 UNION ALL SELECT value + 2 FROM generate_series WHERE value < 9)
			INSERT INTO entity(id) SELECT value FROM generate_series;
			INSERT INTO log SELECT id, id, 1 FROM entity;
			-- @system s
			WITH mod(x) AS (SELECT 2), degrees(y) AS (SELECT 3) UPDATE log SET power = power * x + mod + y FROM mod, degrees`},
		"a component": {hash: "00c488d2f94ea9be", file: `-- @setup
			CREATE VIRTUAL TABLE generate_series USING component(value REAL);
			INSERT INTO entity(id) VALUES (1); INSERT INTO generate_series VALUES (1, 1);
			-- @system s
			UPDATE generate_series SET value = value * 3`},
		"tables that a system makes": {hash: "b9065a0c9fd6fa28", file: `-- @system s
			CREATE TABLE IF NOT EXISTS generate_series(x);
			INSERT INTO generate_series SELECT tick FROM time;
			DROP TABLE IF EXISTS log;
			CREATE TABLE log AS SELECT x FROM generate_series;
			DROP TABLE IF EXISTS generate_series;
			CREATE TABLE power AS SELECT x * 2 AS x FROM log;
			ALTER TABLE power RENAME TO generate_series`},
	} {
		t.Run(name, func(t *testing.T) { keepsItsHash(t, game.file, game.hash) })
	}
}

// Where the game has no generate_series of its own, SQLite finds the function, and will not drop that.
func TestAGameMayDropAGenerateSeriesThatIsNotThere(t *testing.T) {
	keepsItsHash(t, `-- @setup
		DROP VIEW IF EXISTS generate_series;
		CREATE TABLE t(x);
		-- @system s
		DROP TABLE IF EXISTS main."Generate_Series";
		CREATE TABLE generate_series AS SELECT tick FROM time;
		INSERT INTO t SELECT tick FROM generate_series;
		DROP TABLE generate_series`, "7054bb74f67046fb")
}
