package world_test

// Component tables in SQL. Package store compares them with STRICT tables at random.

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

const army = `
	CREATE VIRTUAL TABLE Position USING component(x REAL NOT NULL, y REAL NOT NULL);
	CREATE VIRTUAL TABLE Soldier USING component(team INTEGER, hp REAL DEFAULT 60, target INTEGER);
	INSERT INTO entity(id, name) VALUES (1, 'a'), (2, 'b'), (5000, 'c');
	INSERT INTO Position VALUES (5000, 5, 6), (1, 1, 2), (2, 3, 4);
	INSERT INTO Soldier(entity_id, team) VALUES (2, 7), (5000, 8);`

func TestAComponentDiffersFromItsTableInThreeWays(t *testing.T) {
	w := fromGo(t, army)
	expect(t, w, "SELECT entity_id FROM Position WHERE x IN (5, 1) OR y = 4", "1 2 5000")
	errorHas(t, w.Exec(background, "UPDATE Position SET entity_id = 3"), "updating the entity_id", "insert a row")
	errorHas(t, w.Exec(background, "UPDATE Position SET rowid = 3"), "updating the entity_id")

	const addTheRest = "Position SET x = (SELECT total(o.x) FROM Position o WHERE o.entity_id <> Position.entity_id)"
	must(t, w.Exec(background, "UPDATE "+addTheRest))
	expect(t, w, "SELECT x FROM Position", "8 6 4")
	must(t, w.Exec(background, "UPDATE OR FAIL "+addTheRest)) // through the virtual table
	expect(t, w, "SELECT x FROM Position", "10 12 14")

	must(t, w.Exec(background, "INSERT INTO Soldier VALUES (1, NULL, NULL, NULL)"))
	expect(t, w, "SELECT * FROM Soldier WHERE entity_id = 1", "1,<nil>,60,<nil>")
	errorHas(t, w.Exec(background, "UPDATE Soldier SET hp = NULL"), "NOT NULL constraint failed: Soldier.hp")
}

func TestWhatAComponentCannotDoIsRefusedAtLoadWithAdvice(t *testing.T) {
	const create = "CREATE VIRTUAL TABLE T USING component"
	for sql, advice := range map[string]string{
		"CREATE TRIGGER t AFTER UPDATE ON Soldier BEGIN SELECT 1; END":                    "do that work in a system",
		"CREATE INDEX i ON Soldier(team)":                                                 "needs none",
		"INSERT INTO Soldier(entity_id) VALUES (1) ON CONFLICT DO NOTHING":                "INSERT OR REPLACE",
		"ALTER TABLE Soldier ADD COLUMN rank INTEGER":                                     "create another component",
		"ALTER TABLE Soldier RENAME TO Troop":                                             "create another component",
		"ALTER TABLE Soldier RENAME COLUMN hp TO health":                                  "create another component",
		"ALTER TABLE Soldier DROP COLUMN hp":                                              "create another component",
		"CREATE TABLE orders(soldier REFERENCES Soldier)":                                 "refer to entity(id)",
		"CREATE TABLE o(s, FOREIGN KEY (s) REFERENCES \"soldier\"(entity_id))":            "refer to entity(id)",
		"UPDATE Soldier SET hp = 1 RETURNING team":                                        "SELECT the rows",
		"DELETE FROM Soldier RETURNING team":                                              "SELECT the rows",
		"INSERT INTO Soldier(entity_id) VALUES (1) RETURNING hp":                          "SELECT the rows",
		"INSERT OR IGNORE INTO Position VALUES (1, 2, 3) RETURNING x":                     "SELECT the rows",
		"INSERT INTO Soldier(entity_id) VALUES (1) RETURNING rowid":                       "SELECT the rows",
		"CREATE TABLE T USING component(x REAL)":                                          "write CREATE VIRTUAL TABLE",
		create + "(ROWID REAL)":                                                           "choose another",
		create + "(hp REAL CHECK (hp > 0))":                                               "min() and max()",
		create + "(hp REAL, CHECK (hp > 0))":                                              "min() and max()",
		create + "(name TEXT)":                                                            "INTEGER or REAL",
		create + "(x)":                                                                    "INTEGER or REAL",
		create + "(entity_id INTEGER PRIMARY KEY, x REAL)":                                "leave that out",
		create + "(x REAL UNIQUE)":                                                        "ordinary table",
		create + "(owner INTEGER REFERENCES entity(id))":                                  "plain INTEGER",
		create + "(x REAL, X REAL)":                                                       "duplicate column name",
		create + "(x REAL,)":                                                              "beside a comma",
		create + "(x REAL DEFAULT (random()))":                                            "use a number",
		create + "(n INTEGER DEFAULT 0.5)":                                                "0.5 is no integer",
		"CREATE TRIGGER t AFTER INSERT ON entity BEGIN UPDATE Soldier SET rowid = 1; END": "insert a row",
	} {
		for _, section := range []string{"", "-- @system s\n"} {
			if section != "" && strings.Contains(sql, "ON entity") { // a system's trigger is judged when it fires
				continue
			}
			_, err := load("-- @setup\n"+army+"\n"+section+sql+";", world.Limits{})
			errorHas(t, err, "g.sql:", advice)
		}
	}
	var wide []string
	for i := range 257 {
		wide = append(wide, fmt.Sprintf("c%d INTEGER", i))
	}
	_, err := load("-- @setup\n"+create+"("+strings.Join(wide, ",")+")", world.Limits{})
	errorHas(t, err, "more than 256 columns")
	widest := fromGo(t, create+"("+strings.Join(wide[1:], ",")+"); INSERT INTO entity(id) VALUES (1); INSERT INTO T(c256) VALUES (4)")
	must(t, widest.Exec(background, "UPDATE T SET c1 = c256 + 1 WHERE c256 > 3"))
	expect(t, restored(t, widest), "SELECT c1, c2 FROM T WHERE c256 = 4", "5,<nil>")
}

func TestViewsAndTriggersUseComponents(t *testing.T) {
	w := fromGo(t, army+`
		CREATE VIRTUAL TABLE "Odd ""tag" USING component;
		CREATE VIEW recruit(team) AS SELECT team FROM Soldier JOIN Position USING (entity_id);
		CREATE TRIGGER enlist INSTEAD OF INSERT ON recruit BEGIN
			INSERT INTO entity(name) VALUES ('recruit');
			INSERT INTO Position VALUES (last_insert_rowid(), 0, 0);
			INSERT INTO "Odd ""tag" VALUES (last_insert_rowid());
			INSERT INTO Soldier(entity_id, team) VALUES (last_insert_rowid(), NEW.team);
		END;
		CREATE TABLE fallen(id, hp_before, hp_after);
		CREATE TRIGGER falls BEFORE DELETE ON entity BEGIN INSERT INTO fallen SELECT entity_id, hp, 0 FROM Soldier WHERE entity_id = OLD.id; END;
		CREATE TRIGGER fell AFTER DELETE ON entity BEGIN UPDATE fallen SET hp_after = (SELECT hp FROM Soldier WHERE entity_id = OLD.id); END`)
	must(t, w.Exec(background, "INSERT INTO recruit VALUES (3), (4); UPDATE entity SET parent_id = 1 WHERE id = 5001"))
	expect(t, restored(t, w), `SELECT * FROM recruit UNION ALL SELECT * FROM "Odd ""tag"`, "7 8 3 4 5001 5002")
	must(t, w.Exec(background, "DELETE FROM entity WHERE id = 1"))
	expect(t, w, "SELECT * FROM fallen", "5001,60,<nil>")
	expect(t, w, "SELECT * FROM recruit", "7 8 4")
}

func TestAnEntityThatIsReplacedLosesItsComponentsAlsoAfterARestore(t *testing.T) {
	for _, sql := range []string{
		"REPLACE INTO entity(id, name) VALUES (2, 'new')",
		"REPLACE INTO entity(name) VALUES ('B')",
		"CREATE TRIGGER t BEFORE INSERT ON entity BEGIN UPDATE entity SET name = 'z' WHERE id = 2; END; REPLACE INTO entity(name) VALUES ('z')",
		"UPDATE OR REPLACE entity SET name = 'B' WHERE id = 1",
		"INSERT INTO entity(id) VALUES (9); UPDATE OR REPLACE entity SET id = 2 WHERE id = 9",
		"INSERT INTO entity(id, parent_id) VALUES (9, 2); UPDATE OR REPLACE entity SET id = 2 WHERE id = 9",
	} {
		w := restored(t, fromGo(t, army+"CREATE UNIQUE INDEX by_name ON entity(lower(name))"))
		must(t, w.Exec(background, sql))
		expect(t, w, "SELECT entity_id FROM Position UNION ALL SELECT entity_id FROM Soldier", "1 5000 5000")
	}
}

func TestAScanSeesWhatATriggerDoesMeanwhile(t *testing.T) {
	const sql = `
		CREATE TABLE step(n INTEGER PRIMARY KEY, seen); INSERT INTO step VALUES (1, 0), (2, 0), (3, 0);
		CREATE TRIGGER eat AFTER UPDATE ON step BEGIN DELETE FROM entity WHERE id = NEW.seen; END;
		UPDATE step SET seen = (SELECT entity_id FROM Position WHERE x > step.n - 9 LIMIT 1)`
	expect(t, fromGo(t, army+sql), "SELECT seen FROM step", "1 2 5000")
}

func TestTheJournalCannotBeHiddenOrReached(t *testing.T) {
	_, err := load("-- @setup\nCREATE TABLE \"tickbase journal\"(x);"+army, world.Limits{})
	errorHas(t, err, "tickbase journal")
	w := fromGo(t, army)
	for _, sql := range []string{
		`DELETE FROM "tickbase journal"`, `SELECT x FROM "tickbase journal"`, `CREATE VIEW "tickbase journal" AS SELECT 1`,
		"SELECT tickbase_doubt(1)", "SELECT name FROM sqlite_temp_schema",
	} {
		testkit.Equal(t, sql+" is refused", errors.Is(w.Exec(background, sql), world.ErrNotAllowed), true)
	}
}

func TestAFailingTickLeavesComponentsAsTheyWere(t *testing.T) {
	w := fromGo(t, army,
		world.SQL("all", `UPDATE Position SET x = x + 1; DELETE FROM entity WHERE id = 2; DROP TABLE Soldier;
			CREATE VIRTUAL TABLE Soldier USING component(other REAL); INSERT INTO Soldier VALUES (1, 2)`),
		world.SQL("fail", "UPDATE Position SET y = y / (entity_id - 5000)"))
	before := w.Hash()
	errorHas(t, w.Step(background), `system "fail"`, "NOT NULL constraint failed: Position.y")
	testkit.Equal(t, "hash", w.Hash(), before)
	expect(t, w, "SELECT x, team FROM Position LEFT JOIN Soldier USING (entity_id)", "1,<nil> 3,7 5,8")
}

func TestATrialTakesBackOnlyTheInputThatFails(t *testing.T) {
	w := fromGo(t, army, world.On("hit", "UPDATE Soldier SET hp = hp - 1; UPDATE Position SET x = x / :x"),
		world.On("check", "UPDATE Position SET y = iif((SELECT max(hp) FROM Soldier) = 58, y, NULL)"))
	hit := func(x float64) world.Input { return world.Input{Player: 1, Action: "hit", X: x} }
	trial := w.Try(background, 1, hit(1), hit(0), hit(2), world.Input{Player: 1, Action: "check"})
	must(t, trial.Err)
	testkit.Equal(t, "faults", len(trial.Faults), 1)
	errorHas(t, trial.Faults[0], "Position.x")
	expect(t, w, "SELECT hp FROM Soldier", "60 60")
}

func TestSearchesAndColumnOperationsCountAsSteps(t *testing.T) {
	for _, sql := range []string{
		"SELECT count(*) FROM Position a JOIN Position b ON b.x > a.x + 9",
		strings.Repeat("UPDATE Position SET x = x + 1;", 300),
	} {
		w, err := load("-- @setup\n"+crowd(10_000, 1)+"\n-- @system s\n"+sql, world.Limits{TickSteps: 2e6})
		must(t, err)
		testkit.Equal(t, "it ran away", errors.Is(w.Step(background), world.ErrRunaway), true)
		w.Close()
	}
}

func TestTheReasonWhyAnUpdateIsNotOnColumns(t *testing.T) {
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
	const joined = " FROM Position p WHERE p.entity_id = Soldier.entity_id"
	for sql, want := range map[string]string{
		"UPDATE Soldier SET hp = hp - 1 WHERE team = 7 AND turn(2, entity_id)":                          "",
		"UPDATE Soldier SET (hp, team) = (p.x, 1)" + joined:                                             "",
		"WITH k(v) AS (SELECT 2) UPDATE OR IGNORE Soldier AS s SET hp = s.hp * v FROM k":                "",
		"UPDATE Soldier SET hp = (SELECT avg(hp) FROM Soldier) + length('ab') WHERE entity_id < 9":      "",
		"UPDATE Soldier SET target = team * 9223372036854775807 > 0":                                    "",
		"UPDATE Soldier SET hp = random()":                                                              "use rand(entity_id)",
		"UPDATE Soldier SET hp = length(team)":                                                          "length() on a column",
		"UPDATE Soldier SET hp = hp + '1'":                                                              "text",
		"UPDATE Soldier SET hp = 1 WHERE entity_id = 2":                                                 "looks its rows up",
		"UPDATE Soldier SET hp = 1 WHERE team IN (SELECT id FROM player)":                               "IN with a subquery",
		"UPDATE Soldier SET hp = (SELECT count(*) FROM Position WHERE x < hp)":                          "subquery that reads the row",
		"UPDATE Soldier SET hp = p.x FROM Position p WHERE p.entity_id = target":                        "p, a row of Position, for another",
		"UPDATE Soldier SET hp = e.id FROM entity e WHERE e.id = team":                                  "more than one row",
		"UPDATE Soldier SET hp = hp + sum(tick) FROM time":                                              "aggregates",
		"UPDATE Soldier SET hp = n FROM (SELECT y, count(*) n FROM Position GROUP BY y) WHERE y = team": "GROUP BY",
		"UPDATE Soldier SET hp = iif(team, 1, (" + endless + "))":                                       "more work than its rows",
		"UPDATE Soldier SET hp = 1 FROM time LEFT JOIN player":                                          "LEFT JOIN",
		"UPDATE OR IGNORE Soldier SET hp = target":                                                      "does not fit the column hp",
		"UPDATE entity SET name = name":                                                                 "in the trigger renamed",
	} {
		const trigger = "CREATE TRIGGER renamed AFTER UPDATE ON entity BEGIN UPDATE Soldier SET hp = 1; END"
		w := fromGo(t, army+trigger, world.SQL("s", "SELECT 1;\n"+sql), world.SQL("reads", "SELECT * FROM Soldier"))
		steps(t, w, 1)
		uses := w.ColumnUse()
		testkit.Equal(t, "a system that only reads", uses[1], world.ColumnUse{})
		if want == "" {
			testkit.Equal(t, sql, uses[0], world.ColumnUse{Updates: true, Ran: true})
		} else {
			testkit.Has(t, uses[0].WhyNot, "line 2: ", want)
		}
	}
}

func TestColumnOperationsGiveOneResultOnAnyNumberOfCoresAndWithoutThem(t *testing.T) {
	hashes := map[uint64]bool{}
	for _, probe := range []world.Probe{{Workers: 1}, {Workers: 2}, {Workers: 7}, {RowByRow: true}} {
		w := fromGo(t, crowd(9000, 1)+"DELETE FROM LinearVelocity WHERE x > 0.4 AND entity_id > 5000", world.SQL("move", movement),
			world.SQL("turn", "UPDATE LinearVelocity SET x = sin(x) + rand(entity_id), y = atan2(y, z) WHERE turn(3, entity_id)"))
		w.Probe = probe
		steps(t, w, 3)
		hashes[w.Hash()] = true
	}
	testkit.Equal(t, "different hashes", len(hashes), 1)
}

func TestAGridFollowsEveryKindOfChange(t *testing.T) {
	const pairs = `SELECT count(*), sum(a.entity_id * b.entity_id) FROM Position a JOIN Position b
		ON b.x BETWEEN a.x - 0.03 AND a.x + 0.03 AND b.y BETWEEN a.y - 0.03 AND a.y + 0.03`
	undone := world.SQL("undone", "UPDATE Position SET y = x;"+pairs+"; INSERT INTO Position(entity_id) VALUES (-1)")
	byGrid, byTable := fromGo(t, crowd(400, 20), undone), fromGo(t, ordinary(crowd(400, 20)), undone)
	for _, change := range []string{
		"UPDATE Position SET x = 1 - x * x",
		"UPDATE Position SET y = round(y, 1)",
		"UPDATE Position SET x = 0.5, y = 0.5 WHERE entity_id = 40",
		"UPDATE Position SET x = iif(z < 0.1, NULL, x), y = iif(z > 0.9, 9e999, y)",
		"DELETE FROM entity WHERE id = 20",
		"INSERT INTO entity(id) VALUES (1); INSERT INTO Position VALUES (1, 0.5, 0.5, 0)",
		"", // a tick that searches, and is rolled back
	} {
		for _, w := range []*world.World{byGrid, byTable} {
			if change == "" {
				errorHas(t, w.Step(background), "FOREIGN KEY")
			}
			must(t, w.Exec(background, change))
		}
		want, err := ask(byTable, pairs)
		must(t, err)
		expect(t, byGrid, pairs, want)
	}
}

// Looking at every pair of 10,000 would take over twelve million steps.
func TestSearchesDoNotLookAtEveryPair(t *testing.T) {
	const setup = `CREATE VIRTUAL TABLE S USING component(team INTEGER, hp REAL, x REAL, y REAL, key INTEGER, far REAL);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10000) INSERT INTO entity(id) SELECT i FROM n;
		INSERT INTO S SELECT id, id % 2, 50, rand(id, 1) * 3000, rand(id, 2) * 3000, id << 44, 2e9 + id FROM entity;`
	within := func(reach int) string {
		return fmt.Sprintf("b.x BETWEEN a.x - %d AND a.x + %[1]d AND b.y BETWEEN a.y - %[1]d AND a.y + %[1]d", reach)
	}
	for _, where := range []string{
		within(30) + ") + (SELECT count(*) FROM S b WHERE " + within(1),
		"b.hp BETWEEN 1 AND 99 AND " + within(30),
		"b.team = 1 - a.team AND " + within(30),
		"b.team = a.team AND b.hp = a.hp AND b.key = a.key",
		"b.far = a.far + 1",
		"b.key IS a.key",
		"b.key IN (a.key, a.key + (1 << 44))",
		"b.key = a.key OR b.key = 5",
	} {
		system := "SELECT sum((SELECT count(*) FROM S b WHERE " + where + ")) FROM S a"
		w, err := load("-- @setup\n"+setup+"\n-- @system s\n"+system, world.Limits{TickSteps: 2e6})
		must(t, err)
		if err := w.Step(background); err != nil {
			t.Errorf("%s: %v", where, err)
		}
		w.Close()
	}
}

func TestEachReasonOfASystemIsGiven(t *testing.T) {
	w := fromGo(t, army, world.SQL("s", "UPDATE Soldier SET hp = random();\nUPDATE Soldier SET hp = length(hp)"),
		world.On("never", "UPDATE Soldier SET hp = 1"))
	steps(t, w, 2)
	testkit.Has(t, w.ColumnUse()[0].WhyNot, "line 1: it uses random()", "; line 2: it uses length()")
	testkit.Equal(t, "reasons", strings.Count(w.ColumnUse()[0].WhyNot, "line "), 2)
	testkit.Equal(t, "a system that has not run", w.ColumnUse()[1], world.ColumnUse{Updates: true})
}
