package world_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

func parse(t *testing.T, file string) world.Game {
	t.Helper()
	game, err := gamefile.Parse("g.sql", []byte(file))
	must(t, err)
	return game
}

// upgrade also holds every upgrade to what a session needs: the old world is as it was, and a joiner's copy goes on alike.
func upgrade(t *testing.T, w *world.World, file string) (upgraded *world.World, warnings string, err error) {
	t.Helper()
	before := w.Hash()
	upgraded, list, err := w.Upgrade(background, parse(t, file))
	testkit.Equal(t, "the old world's hash", restored(t, w).Hash(), before)
	if err != nil {
		return nil, "", err
	}
	t.Cleanup(upgraded.Close)
	twin := restored(t, upgraded)
	testkit.Equal(t, "the copy's hash", twin.Hash(), upgraded.Hash())
	testkit.Equal(t, "tick", upgraded.Tick(), w.Tick())
	return upgraded, strings.Join(list, "\n"), nil
}

func mustUpgrade(t *testing.T, w *world.World, file string) *world.World {
	t.Helper()
	upgraded, warnings, err := upgrade(t, w, file)
	must(t, err)
	testkit.Equal(t, "warnings", warnings, "")
	return upgraded
}

// filled is a world with three entities, and with rows that its setup did not make.
func filled(t *testing.T, setup, rows string) *world.World {
	t.Helper()
	w := fromFile(t, "-- @setup\n"+setup)
	must(t, w.Exec(background, "INSERT INTO entity(id) VALUES (1), (2), (3);"+rows))
	return w
}

const (
	plain      = "CREATE TABLE t(a, b);"
	plainRows  = "INSERT INTO t(rowid, a, b) VALUES (3, 1, 'x'), (9, 2.5, NULL)"
	inPages    = "CREATE TABLE t(" + component + ", a REAL, b INTEGER);"
	inColumns  = "CREATE VIRTUAL TABLE t USING component(a REAL, b INTEGER);"
	entityRows = "INSERT INTO t VALUES (1, 0.5, 7), (3, 2, NULL)"
)

func TestAnUpgradedTableHasItsNewDefinitionAndItsOldRows(t *testing.T) {
	for _, c := range []struct{ name, old, rows, now, query, want string }{
		{"a new column, and a new order", plain, plainRows, "CREATE TABLE t(c DEFAULT 4, B, a)", "rowid, *", "3,4,x,1 9,4,<nil>,2.5"},
		{"a new key takes the rowid", plain, plainRows, "CREATE TABLE t(id INTEGER PRIMARY KEY, a, b)", "id", "3 9"},
		{"a column hides the rowid", plain, plainRows, "CREATE TABLE t(a, b, rowid)", "oid, rowid", "3,<nil> 9,<nil>"},
		{"without rowids", plain, plainRows, "CREATE TABLE t(a PRIMARY KEY, b) WITHOUT ROWID", "*", "1,x 2.5,<nil>"},
		{"a generated column", plain, plainRows, "CREATE TABLE t(a, twice AS (2 * a) STORED, b)", "twice", "2 5"},
		{"an empty column goes", plain, "INSERT INTO t VALUES (1, NULL)", "CREATE TABLE t(a)", "*", "1"},
		{"a harmless new type", plain, "INSERT INTO t VALUES ('5', 6)", "CREATE TABLE t(a REAL, b TEXT)", "quote(a), quote(b)", "5.0,'6'"},
		{"a table becomes a component", inPages, entityRows, inColumns, "*", "1,0.5,7 3,2,<nil>"},
		{"a component becomes a table", inColumns, entityRows, inPages, "*", "1,0.5,7 3,2,<nil>"},
		{
			"a component gains a column", inColumns, entityRows,
			"CREATE VIRTUAL TABLE t USING component(c REAL DEFAULT 6, b INTEGER, a REAL)", "*", "1,6,7,0.5 3,6,<nil>,2",
		},
		{
			"an rtree gains a column", "CREATE VIRTUAL TABLE t USING rtree(id, x0, x1)", "INSERT INTO t VALUES (5, 1, 2)",
			"CREATE VIRTUAL TABLE t USING rtree(id, x0, x1, +tag)", "*", "5,1,2,<nil>",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := "-- @setup\n" + c.now
			upgraded := mustUpgrade(t, filled(t, c.old, c.rows), file)
			expect(t, upgraded, "SELECT "+c.query+" FROM t", c.want)
			testkit.Equal(t, "the schema is a new world's", upgraded.Freeze().SameSchema(fromFile(t, file).Freeze()), true)
		})
	}
}

func TestAnUpgradeKeepsSequencesAndFiresNoKeyAndNoTrigger(t *testing.T) {
	const children = `CREATE TABLE child(p REFERENCES parent ON DELETE CASCADE); CREATE TABLE log(n);
		CREATE TRIGGER born AFTER INSERT ON parent BEGIN INSERT INTO log VALUES (new.id); END;`
	w := filled(t, "CREATE TABLE parent(id INTEGER PRIMARY KEY AUTOINCREMENT);"+children,
		"INSERT INTO parent VALUES (1), (8); DELETE FROM parent WHERE id = 8; INSERT INTO child VALUES (1)")
	w = mustUpgrade(t, w, "-- @setup\nCREATE TABLE parent(id INTEGER PRIMARY KEY AUTOINCREMENT, age);"+children)
	expect(t, w, "SELECT count(*) FROM child", "1")
	must(t, w.Exec(background, "INSERT INTO parent DEFAULT VALUES; DELETE FROM parent WHERE id = 1"))
	expect(t, w, "SELECT n FROM log UNION ALL SELECT p FROM child", "1 8 9")
}

func TestAnUpgradeThatWouldLoseOrBreakSomethingFailsAndSaysWhy(t *testing.T) {
	for _, c := range []struct{ old, rows, now, want string }{
		{plain, plainRows, "\nCREATE TABLE t(a)", "g.sql:3: @setup: table t: the data in column b would be lost"},
		{plain, plainRows, "CREATE TABLE t(a)", "in @migrate 1, and raise @version to 2 in the same save"},
		{"CREATE TABLE t(a, b DEFAULT 0)", "INSERT INTO t(a) VALUES (1)", "CREATE TABLE t(a)", "column b would be lost"},
		{plain, "INSERT INTO t VALUES (NULL, 1)", "CREATE TABLE t(a INTEGER PRIMARY KEY, b)", "would change values of column a"},
		{"CREATE TABLE t(entity_id, a, b)", "INSERT INTO t VALUES (1, 1, 1), (NULL, 1, 1)", inColumns, "NULL"},
		{plain, "INSERT INTO t VALUES (1, 1)", inColumns, "its rows have no entity_id"},
		{plain, plainRows, "CREATE TABLE t(owner INTEGER PRIMARY KEY REFERENCES player, a, b)", "its rows have no owner"},
		{
			"CREATE VIRTUAL TABLE t USING rtree(id, a, b)", "INSERT INTO t VALUES (1, 1.5, 2)",
			"CREATE VIRTUAL TABLE t USING rtree_i32(id, a, b)", "would change values of column a",
		},
		{plain, plainRows, plain + "\n-- @version 9\n-- @migrate 0\nUPDATE old SET a = = 1", `g.sql:5: @migrate 0: near "=": syntax error`},
		{plain, plainRows, "CREATE TABLE t(a, b AS (1))", "column b would be lost"},
		{inColumns, entityRows, "CREATE VIRTUAL TABLE t USING component(a REAL)", "column b would be lost"},
		{plain, "INSERT INTO t VALUES ('007', 1)", "CREATE TABLE t(a INTEGER, b)", "turns '007' into 7"},
		{plain, "INSERT INTO t VALUES (9007199254740993, 1)", "CREATE TABLE t(a REAL, b)", "turns 9007199254740993 into"},
		{plain, plainRows, "CREATE TABLE t(a, b, c NOT NULL)", "NOT NULL constraint failed: t.c"},
		{plain, plainRows, "CREATE TABLE t(a CHECK (a < 2), b)", "CHECK constraint failed"},
		{plain, plainRows, "CREATE TABLE t(a, b, c DEFAULT 1 UNIQUE ON CONFLICT REPLACE)", "UNIQUE constraint failed: t.c"},
		{plain, "INSERT INTO t VALUES (1, 1), (1, 2)", plain + "CREATE UNIQUE INDEX one ON t(a)", "index one: UNIQUE constraint failed"},
		{plain, plainRows, "CREATE TABLE t(a REFERENCES entity, b)", "table t: FOREIGN KEY constraint failed: row 9"},
		{inPages, entityRows, "CREATE VIRTUAL TABLE t USING component(a INTEGER, b INTEGER)", "cannot store REAL"},
		{plain, plainRows, "CREATE VIEW t AS SELECT 1", "view t: the world has a table of that name"},
		{plain, plainRows, plain + "\n-- @system s\nUPDATE t SET a = abs(-9223372036854775807 - 1)", "the next tick would fail: g.sql:4"},
		{plain, plainRows, plain + "\n-- @system s\nUPDATE t SET c = 1", `g.sql:4: system "s": no such column: c`},
		{plain, plainRows, plain + "\n-- @data\nUPDATE t SET a = 1; SELECT nope", "g.sql:4: @data: no such column"},
		{plain, plainRows, plain + "\n-- @data\nINSERT INTO entity(parent_id) VALUES (2)", "@data: table entity: FOREIGN KEY"},
		{inColumns, entityRows, inColumns + "\n-- @version 2\n-- @migrate 1\nDELETE FROM entity", "t: FOREIGN KEY constraint failed: row 1"},
		{plain, plainRows, plain + "\n-- @version 2\n-- @migrate 1\nUPDATE t SET z = 1", "g.sql:5: @migrate 1: no such column: z"},
		{plain, plainRows, plain + "\n-- @migrate 1\nDELETE FROM t", "g.sql:4: @migrate 1: it leads from version 1 to 2"},
		{
			inColumns, entityRows, inColumns + "\n-- @version 2\n-- @migrate 1\nALTER TABLE t ADD name TEXT",
			"g.sql:5: @migrate 1: component t: column name must be INTEGER or REAL",
		},
		{plain, plainRows, plain + "\n-- @hz 30", "@hz cannot change"},
		{plain, plainRows, plain + "\n-- @game other", `it is the game "other"`},
		{plain + "\n-- @version 3", plainRows, plain + "\n-- @version 2", "its version, 2, is lower than the world's, 3"},
	} {
		_, _, err := upgrade(t, filled(t, c.old, c.rows), "-- @setup\n"+c.now)
		errorHas(t, err, c.want)
	}
}

func TestMigrationsRunInOrderFromTheWorldsVersion(t *testing.T) {
	const three = `-- @version 3
		-- @setup
		CREATE VIRTUAL TABLE u USING component(speed REAL, tired INTEGER NOT NULL);
		-- @migrate 2
		ALTER TABLE t ADD COLUMN tired INTEGER; UPDATE t SET tired = b IS NULL; ALTER TABLE t DROP b;
		UPDATE t SET speed = (SELECT 10 * speed FROM fast WHERE fast.entity_id = t.entity_id);
		ALTER TABLE main.t RENAME TO u;
		-- @migrate 1
		ALTER TABLE t RENAME COLUMN a TO speed`
	const view = "CREATE VIEW fast AS SELECT entity_id, %s FROM t;"
	for _, old := range []string{inColumns, inPages} {
		one := filled(t, old+fmt.Sprintf(view, "a"), entityRows)
		expect(t, mustUpgrade(t, one, three), "SELECT * FROM u", "1,5,0 3,20,1")
	}
	two := filled(t, "CREATE VIRTUAL TABLE t USING component(speed REAL, b INTEGER);"+fmt.Sprintf(view, "speed")+"\n-- @version 2", entityRows)
	upgraded := mustUpgrade(t, two, three)
	expect(t, mustUpgrade(t, upgraded, three), "SELECT * FROM u", "1,5,0 3,20,1")
}

func TestAGoGameMigratesInGoAndOnlyBetweenWholeNumbers(t *testing.T) {
	w := filled(t, inColumns, entityRows)
	type T struct{ Speed float64 }
	game := world.Game{Name: "g", Version: "2", Setup: "CREATE VIRTUAL TABLE t USING component(speed REAL, b INTEGER)"}
	game.Migrations = []world.Migration{world.MigrateGo(1, func(c *world.Ctx) error {
		if err := c.Exec("ALTER TABLE t RENAME a TO speed"); err != nil {
			return err
		}
		return world.Each(c, world.All, func(_ world.Entity, t *T) { t.Speed++ })
	})}
	upgraded, _, err := w.Upgrade(background, game)
	must(t, err)
	defer upgraded.Close()
	expect(t, upgraded, "SELECT speed FROM t", "1.5 3")

	game.Version = "2.1"
	_, _, err = w.Upgrade(background, game)
	errorHas(t, err, `cannot be upgraded to "2.1"`)
}

const maker = `
-- @system make
CREATE TABLE IF NOT EXISTS made(n); CREATE INDEX IF NOT EXISTS by_b ON t(b); CREATE VIEW IF NOT EXISTS all_made AS SELECT * FROM made`

func TestFittingsBecomeTheNewSetupsAndWhatSystemsMadeStays(t *testing.T) {
	const names = "SELECT name FROM sqlite_schema WHERE name NOT LIKE 'tickbase%' AND rowid > 10 ORDER BY name"
	w := filled(t, plain+`CREATE TABLE old AS SELECT 1; CREATE VIEW gone AS SELECT a FROM t; CREATE INDEX by_a ON t(a);
		CREATE TRIGGER stop BEFORE INSERT ON t WHEN new.a = 0 BEGIN SELECT RAISE(ABORT, 'no'); END;`+maker, plainRows)
	steps(t, w, 1)
	const now = "-- @setup\nCREATE TABLE t(a, b, c); CREATE VIEW fresh AS SELECT c FROM t;"
	upgraded, warnings, err := upgrade(t, w, now)
	must(t, err)
	expect(t, upgraded, names, "all_made by_b fresh made old t")
	testkit.Equal(t, "warnings", warnings, "table old is no longer in the setup, and stays with its rows: rename or drop it in @migrate")

	unknown, err := world.Restore(background, world.Game{Name: "g"}, w.Snapshot(), world.Options{})
	must(t, err)
	defer unknown.Close()
	upgraded, warnings, err = upgrade(t, unknown, now+maker)
	must(t, err)
	expect(t, upgraded, names, "all_made by_b fresh made old t")
	testkit.Has(t, warnings, "dropped: index by_a, view gone, trigger stop")
}

func TestTriggersFireInTheNewSetupsOrder(t *testing.T) {
	trigger := func(name string) string {
		return fmt.Sprintf("CREATE TRIGGER %s AFTER INSERT ON entity BEGIN INSERT INTO t(a) VALUES ('%[1]s'); END;", name)
	}
	file := "-- @setup\n" + plain + trigger("y") + trigger("z") + trigger("x")
	var orders []string
	for _, w := range []*world.World{fromFile(t, file), mustUpgrade(t, fromFile(t, "-- @setup\n"+plain+trigger("x")+trigger("y")), file)} {
		must(t, w.Exec(background, "INSERT INTO entity DEFAULT VALUES"))
		order, err := ask(w, "SELECT a FROM t")
		must(t, err)
		orders = append(orders, order)
	}
	testkit.Equal(t, "order", orders[1], orders[0])
}

func TestANewTableGetsTheSetupsRowsUnlessItRefersToEntity(t *testing.T) {
	upgraded, warnings, err := upgrade(t, filled(t, plain, plainRows), `-- @setup
		`+plain+`CREATE TABLE kind(id INTEGER PRIMARY KEY AUTOINCREMENT, name, icon); CREATE TABLE runs(n);
		INSERT INTO kind VALUES (4, 'ant', x'01'), (6, '', NULL); DELETE FROM kind WHERE id = 6;
		CREATE VIRTUAL TABLE box USING rtree(id, x0, x1); INSERT INTO box VALUES (2, 0, 1);
		CREATE TABLE crown(king REFERENCES Boss); CREATE TABLE Boss(`+component+`);
		CREATE VIRTUAL TABLE P USING component(x REAL); CREATE VIRTUAL TABLE Unused USING component(x REAL);
		INSERT INTO entity(id) VALUES (1); INSERT INTO Boss VALUES (1); INSERT INTO crown VALUES (1); INSERT INTO P VALUES (1, 0);
		-- @data
		INSERT INTO runs VALUES (1)`)
	must(t, err)
	must(t, upgraded.Exec(background, "INSERT INTO kind(name) VALUES ('bee')"))
	expect(t, upgraded, "SELECT id, name, hex(icon) FROM kind", "4,ant,01 7,bee")
	expect(t, upgraded, "SELECT id FROM box WHERE x0 < 1", "2")
	expect(t, upgraded, "SELECT count(*) FROM runs", "1")
	expect(t, upgraded, "SELECT * FROM Boss UNION SELECT * FROM crown UNION SELECT x FROM P", "")
	testkit.Has(t, warnings, "new table crown refers to entity", "new table Boss", "new table P", "rows of table entity have changed")
	testkit.Equal(t, "warns of an empty one", strings.Contains(warnings, "Unused"), false)
}

func TestAnUpgradeWarnsOfChangedSetupRowsAndRunsTheDataAgain(t *testing.T) {
	const kinds = "-- @setup\nCREATE TABLE kind(name PRIMARY KEY, hp); CREATE TABLE unit(kind REFERENCES kind ON DELETE CASCADE);\n"
	w := fromFile(t, kinds+"INSERT INTO kind VALUES ('ant', 8)")
	must(t, w.Exec(background, "INSERT INTO unit VALUES ('ant'); UPDATE kind SET hp = 1"))
	wider := strings.Replace(kinds, "hp", "hp, speed DEFAULT 2", 1)
	for file, warns := range map[string]bool{
		kinds + "INSERT INTO kind VALUES ('ant', 9)":                                                           true,
		kinds + "INSERT INTO kind VALUES ('ant', 8), ('bee', 1)":                                               true,
		wider + "INSERT INTO kind VALUES ('ant', 8, 3)":                                                        true,
		wider + "INSERT INTO kind VALUES ('ant', 8, 2)":                                                        false,
		wider + "INSERT INTO kind VALUES ('ant', 8, 3);\n-- @version 2\n-- @migrate 1\nUPDATE kind SET hp = 2": false,

		kinds + "INSERT INTO kind(name, hp) VALUES ('ant', 4 + 4)": false,
		kinds + "-- @data\nREPLACE INTO kind VALUES ('ant', 9)":    false,
	} {
		_, warnings, err := upgrade(t, w, file)
		must(t, err)
		testkit.Equal(t, file, strings.Contains(warnings, "rows of table kind have changed"), warns)
	}
	expect(t, mustUpgrade(t, w, kinds+"-- @data\nREPLACE INTO kind VALUES ('ant', 9)"), "SELECT hp FROM unit JOIN kind ON name = kind", "9")
}

func TestAnUpgradeDoesNotDoubleTheWorld(t *testing.T) {
	w := filled(t, plain, "INSERT INTO t SELECT value, zeroblob(99) FROM generate_series(1, 5000)")
	upgraded := mustUpgrade(t, w, "-- @setup\nCREATE TABLE t(a, b, c)")
	testkit.Equal(t, "grew by under a tenth", upgraded.Size() < w.Size()*11/10, true)
}

func TestSetGameTakesOnlyTheSameRules(t *testing.T) {
	const rules = "-- @setup\n" + plain + "\n-- @on fail\nSELECT abs(-9223372036854775807 - 1);\n"
	w := fromFile(t, rules)
	warnings, err := w.SetGame(parse(t, "-- @size 10 10\n"+rules+"-- @migrate 0\nSELECT 1"))
	must(t, err)
	testkit.Has(t, warnings[0], "@migrate 0 does not run", "@version 2")
	testkit.Equal(t, "width", w.Game().Width, 10)
	errorHas(t, w.Step(background, world.Input{Action: "fail"}), "g.sql:5")
	_, err = w.SetGame(parse(t, rules+"SELECT 1"))
	errorHas(t, err, "needs an upgrade")
}

func TestAColumnThatAReloadAddedMayGoWhileItHoldsOnlyItsDefault(t *testing.T) {
	for _, table := range []string{
		"CREATE TABLE t(" + component + ", a REAL, b INTEGER%s)", "CREATE VIRTUAL TABLE t USING component(a REAL, b INTEGER%s)",
	} {
		with := func(column string) string { return "-- @setup\n" + fmt.Sprintf(table, column) }
		w := mustUpgrade(t, filled(t, fmt.Sprintf(table, ""), entityRows), with(", wieght REAL DEFAULT 2"))
		w = mustUpgrade(t, w, with(", weight REAL DEFAULT 2"))
		must(t, w.Exec(background, "UPDATE t SET weight = 3 WHERE entity_id = 1"))
		_, _, err := upgrade(t, w, with(""))
		errorHas(t, err, "column weight would be lost")
	}
}

func TestAnUpgradeWarnsWhenAComponentsDefaultFillsANull(t *testing.T) {
	const now = "-- @setup\nCREATE VIRTUAL TABLE t USING component(a REAL DEFAULT 1, b INTEGER DEFAULT 4)"
	upgraded, warnings, err := upgrade(t, filled(t, inColumns, entityRows), now)
	must(t, err)
	expect(t, upgraded, "SELECT b FROM t", "7 4")
	testkit.Has(t, warnings, "column b of t was NULL in 1 rows")
	testkit.Equal(t, "warns of a", strings.Contains(warnings, "column a"), false)
}

func TestANewTableThatRefersToEntitiesThroughAnOldOneStartsEmpty(t *testing.T) {
	upgraded, warnings, err := upgrade(t, filled(t, inPages, entityRows), "-- @setup\n"+inPages+`CREATE TABLE crown(ant REFERENCES t);
		INSERT INTO entity(id) VALUES (1); INSERT INTO t VALUES (1, 999, 0); INSERT INTO crown VALUES (1)`)
	must(t, err)
	expect(t, upgraded, "SELECT count(*) FROM crown", "0")
	testkit.Has(t, warnings, "new table crown refers to entity")
}
