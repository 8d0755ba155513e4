package world_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestSystemsSeeTheirOwnTimeAndTakeDifferentTicks(t *testing.T) {
	w := fromFile(t, `-- @hz 10
		-- @setup
		CREATE TABLE log(who, tick, delta, uptime);
		-- @system a every 4
		INSERT INTO log SELECT 'a', * FROM time;
		-- @system b every 4
		INSERT INTO log SELECT 'b', * FROM time;
		-- @system c
		INSERT INTO log SELECT 'c', * FROM time WHERE tick = 4`)
	expect(t, w, "SELECT * FROM time", "0,0.1,0")
	steps(t, w, 5)
	expect(t, w, "SELECT * FROM log", "b,1,0.4,0.1 a,4,0.4,0.4 c,4,0.1,0.4 b,5,0.4,0.5")
	expect(t, w, "SELECT * FROM time", "5,0.1,0.5")
	errorHas(t, w.Exec(background, "DELETE FROM time"), "exactly one row")
	errorHas(t, w.Exec(background, "INSERT INTO time VALUES (1, 1, 1)"), "exactly one row")
}

func TestAllStatementsOfASystemRun(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE TABLE t(v); CREATE TABLE u(v);
		CREATE TRIGGER twice AFTER INSERT ON t BEGIN
			INSERT INTO u VALUES (CASE WHEN 1 THEN 1 END); INSERT INTO u SELECT CASE WHEN 1 THEN 2 END;
		END;
		-- @system s
		INSERT INTO t VALUES ('a;''b'); -- one; two
		/* ; */ INSERT INTO t VALUES ('
-- @draw');;
		INSERT INTO "t" VALUES ('c') -- no semicolon;`)
	steps(t, w, 1)
	expect(t, w, "SELECT count(*), min(length(v)), max(length(v)) FROM t", "3,1,9")
	expect(t, w, "SELECT count(*) FROM u", "6")
}

func TestInputsFillTheBuiltInTables(t *testing.T) {
	w := fromFile(t, `-- @pointer
		-- @setup
		CREATE TABLE down(tick, action);
		-- @system note
		INSERT INTO down SELECT tick, action FROM held, time`)
	act := func(kind world.InputKind, action string) world.Input {
		return world.Input{Kind: kind, Player: 1, Action: action, NoX: true, NoY: true}
	}
	join := world.Input{Kind: world.Join, Player: 1, Data: "o'; DROP"}
	must(t, w.Step(background, join, act(world.Press, "long"), act(world.Press, "brief"), act(world.Release, "brief"),
		world.Input{Player: 1, Action: "say", X: 1, Y: 2, Data: "\x00", Blob: true}, world.Input{Kind: world.Point, Player: 1, X: 3, Y: 4}))
	expect(t, w, "SELECT id, action, x, typeof(data) FROM input", "1,long,<nil>,null 2,brief,<nil>,null 3,say,1,blob")
	expect(t, w, "SELECT * FROM pointer", "1,3,4")
	must(t, w.Step(background, act(world.Release, "long"), act(world.Press, "long"), act(world.Release, "long"), act(world.Press, "long")))
	must(t, w.Step(background, act(world.Release, "long"), act(world.Press, "restart")))
	must(t, w.Step(background, join, act(world.Press, "leave")))
	must(t, w.Step(background, act(world.Leave, "")))
	expect(t, w, "SELECT * FROM down", "1,brief 1,long 2,long 3,restart 4,leave")
	expect(t, w, "SELECT id, length(name), connected, (SELECT count(*) FROM input), (SELECT count(*) FROM pointer) FROM player", "1,8,0,0,0")
	for _, bad := range []world.Input{
		{Action: "a", X: math.NaN()}, {Action: "a", Y: math.Inf(1)}, {}, {Action: "a\n"}, {Action: "a", Data: strings.Repeat("x", 64<<10+1)},
	} {
		errorHas(t, w.Step(background, bad), "tick 6")
	}
}

func TestOnSystemsRunFirstAndSeeEachOther(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE TABLE shop(gold, log); INSERT INTO shop VALUES (10, '');
		CREATE TABLE draws(n UNIQUE);
		-- @system last
		UPDATE shop SET log = log || '.';
		-- @on buy
		UPDATE shop SET gold = gold - :x, log = log || :data || :player WHERE gold >= :x;
		INSERT INTO draws VALUES (random());
		-- @on sell
		UPDATE shop SET gold = gold + 5, log = log || '$'`)
	buy := func(player int) world.Input { return world.Input{Player: player, Action: "buy", X: 7, Data: "b"} }
	must(t, w.Step(background, buy(1), buy(2), world.Input{Action: "sell"}, buy(3)))
	expect(t, w, "SELECT * FROM shop", "1,b1$b3.")
}

func TestDeletingAnEntityTakesChildrenAndComponentsAndItsIDStaysUsed(t *testing.T) {
	w := fromGo(t, movers(3)+`
		UPDATE entity SET parent_id = id - 1 WHERE id = 3;
		DELETE FROM entity WHERE id = 2;
		INSERT INTO entity(name) VALUES ('new')`)
	expect(t, w, "SELECT id FROM entity", "1 4")
	expect(t, w, "SELECT entity_id FROM Position", "1")
}

func writeToNilMap(*world.Ctx) error {
	var m map[int]int
	m[0]++ //nolint:staticcheck // the fault under test
	return nil
}

func TestAFailingTickRollsBackWhole(t *testing.T) {
	const grow = "INSERT INTO t SELECT NULL, zeroblob(9000) FROM t, (VALUES (1), (2), (3)); CREATE TABLE made(x);"
	goSystem := func(then func(*world.Ctx) error) world.System {
		return world.Go("bad", func(c *world.Ctx) error { return errors.Join(c.Exec(grow), then(c)) })
	}
	for name, c := range map[string]struct {
		system world.System
		want   string
	}{
		"constraint":  {world.SQL("bad", grow+"\nINSERT INTO t VALUES (1, 0)"), `system "bad": line 2: tick 1: UNIQUE`},
		"or rollback": {world.SQL("bad", grow+"INSERT OR ROLLBACK INTO t VALUES (1, 0)"), "UNIQUE"},
		"last rowid":  {world.SQL("bad", grow+"INSERT INTO t VALUES (9223372036854775807, 0), (NULL, 0)"), "smaller id"},
		"at commit":   {world.SQL("bad", grow+"INSERT INTO later VALUES (99)"), "FOREIGN KEY"},
		"panic":       {goSystem(writeToNilMap), "panic at tick_test.go:"},
		"swallowed rollback": {goSystem(func(c *world.Ctx) error {
			_ = c.Exec("INSERT OR ROLLBACK INTO t VALUES (1, 0)")
			_ = c.Exec("INSERT INTO t VALUES (50, 0)")
			return nil
		}), "UNIQUE"},
	} {
		t.Run(name, func(t *testing.T) {
			w := fromGo(t, `CREATE TABLE t(id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, 0);
				CREATE TABLE later(id REFERENCES t DEFERRABLE INITIALLY DEFERRED)`, c.system)
			before := w.Hash()
			for range 2 {
				errorHas(t, w.Step(background), c.want)
			}
			testkit.Equal(t, "hash", w.Hash(), before)
			testkit.Equal(t, "hash from scratch", restored(t, w).Hash(), before)
			expect(t, w, "SELECT tick, count(*) FROM time, t", "0,1")
		})
	}
}

const forever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"

func TestACancelInMidTickLeavesTheWorldWhole(t *testing.T) {
	ctx, cancel := context.WithCancel(background)
	w := fromGo(t, movers(50), world.SQL("move", moveSQL), world.Go("stop", func(c *world.Ctx) error {
		if ctx.Err() != nil {
			return nil
		}
		cancel()
		return c.Exec(forever)
	}))
	twin := restored(t, w)
	if err := w.Step(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	testkit.Equal(t, "hash after the cancel", w.Hash(), twin.Hash())
	steps(t, w, 1)
	steps(t, twin, 1)
	testkit.Equal(t, "hash of the next tick", w.Hash(), twin.Hash())
}

func TestLimitsStopRunaways(t *testing.T) {
	for want, c := range map[string]struct {
		limits world.Limits
		sql    string
	}{
		"SQL steps":     {world.Limits{TickSteps: 1e5}, forever},
		"still running": {world.Limits{TickSteps: 1e15, TickTime: 200 * time.Millisecond}, forever},
		"grow past":     {world.Limits{WorldBytes: 1 << 20}, "INSERT INTO t VALUES (zeroblob(2000000))"},
	} {
		w, err := load("-- @setup\nCREATE TABLE t(v);\n-- @system run\n"+c.sql, c.limits)
		must(t, err)
		err = w.Step(background)
		errorHas(t, err, `g.sql:4: system "run"`, want)
		testkit.Equal(t, "is a limit", errors.Is(err, world.ErrLimit), true)
		expect(t, w, "SELECT count(*) FROM t", "0")
		w.Close()
	}

	w, err := load("-- @game empty", world.Limits{QuerySteps: 1e5})
	must(t, err)
	defer w.Close()
	for sql, want := range map[string]string{
		forever: "SQL steps", "SELECT instr(zeroblob(9000000), zeroblob(900000) || 'x')": "too long", "SELECT randomblob(1e9)": "too big",
	} {
		_, err = ask(w, sql)
		errorHas(t, err, want)
	}
}

func TestARestoredWorldCanGrowTenfold(t *testing.T) {
	grow := world.SQL("grow", "INSERT INTO t SELECT v FROM t")
	w := restored(t, fromGo(t, "CREATE TABLE t(v); INSERT INTO t VALUES (randomblob(100000))", grow))
	before := len(w.Snapshot())
	steps(t, w, 5)
	if after := len(w.Snapshot()); after < 10*before {
		t.Fatalf("grew from %d to %d", before, after)
	}
}

func TestConnectionStateStartsAfreshInEachSystem(t *testing.T) {
	w := fromGo(t, "CREATE TABLE t(v); CREATE TABLE seen(a, b)",
		world.SQL("first", "INSERT INTO t VALUES (1), (2), (3); INSERT INTO seen VALUES (last_insert_rowid(), changes())"),
		world.SQL("second", "INSERT INTO seen VALUES (last_insert_rowid(), changes())"))
	steps(t, w, 1)
	expect(t, w, "SELECT * FROM seen", "3,3 0,0")
}

func TestDrawingBotsAndQueriesUseUpNoRandomness(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE TABLE t(a, b, c);
		-- @system s
		INSERT INTO t VALUES (random(), randomblob(9), rand(1));
		-- @draw
		SELECT 'circle' AS shape, random() AS x;
		-- @bot
		SELECT 'go' AS action, random() AS x`)
	twin := restored(t, w)
	for range 3 {
		must(t, w.View(background, func(v *world.View) error {
			_, drawn := v.Shapes(nil)
			_, played := v.BotInputs()
			_, asked := v.Query("SELECT random()")
			return errors.Join(drawn, played, asked)
		}))
		steps(t, w, 1)
		steps(t, twin, 1)
	}
	testkit.Equal(t, "hash", w.Hash(), twin.Hash())
	expect(t, w, "SELECT count(DISTINCT a), count(DISTINCT b), count(DISTINCT c) FROM t", "3,3,3")
}

func TestShapesAndBotInputs(t *testing.T) {
	w := fromFile(t, `-- @bind A fire cease
		-- @draw
		SELECT 'circle' AS shape, 0 AS id, :player AS x, 2 AS y, 3 AS r;
		SELECT 'Text' AS SHAPE, 12 AS text, '#10203040' AS color, 1 AS screen, 'buy' AS action, 5 AS data;
		-- @bot every 2
		SELECT 'fire' AS action, :pending AS x, 0 AS hold`)
	must(t, w.View(background, func(v *world.View) error {
		v.Player, v.Pending = 4, 9
		shapes, err := v.Shapes(nil)
		must(t, err)
		circle, text := shapes[0], shapes[1]
		if circle.ID == 0 || circle.X != 4 || circle.R != 3 || circle.Color.G != 255 ||
			text.Kind != world.Text || text.Text != "12" || text.Color.A != 0x40 || !text.Screen || text.Data != "5" || text.Layer != 1 {
			t.Errorf("%+v", shapes)
		}
		inputs, err := v.BotInputs()
		testkit.Equal(t, "release", inputs[0], world.Input{Kind: world.Release, Player: 4, Action: "fire", X: 9, NoY: true})
		testkit.Equal(t, "its action", inputs[1], world.Input{Player: 4, Action: "cease", X: 9, NoY: true})
		return err
	}))
}

func TestADamagedSnapshotIsRefusedOrSound(t *testing.T) {
	setup := movers(300) + "CREATE INDEX byX ON Position(x); CREATE TABLE big(v); INSERT INTO big VALUES (randomblob(9000))"
	w := fromGo(t, setup, world.SQL("move", moveSQL))
	refused := 0
	for at := 0; at < len(w.Snapshot()); at += 509 {
		for _, offset := range []int{at, at/4096*4096 + at%13} { // anywhere, and in a page's header
			snapshot := w.Snapshot()
			snapshot[offset] ^= 0x55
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
	_, err := world.Restore(background, w.Game(), w.Snapshot()[:5000], world.Options{})
	if refused < 50 || !errors.Is(err, world.ErrDamaged) {
		t.Fatalf("refused %d; a short one gave %v", refused, err)
	}
}

func TestClearingInputsFiresTriggersAlikeOnARestoredWorld(t *testing.T) {
	w := fromGo(t, `CREATE TABLE t(v, id); CREATE TABLE job(i REFERENCES input(id) ON DELETE CASCADE);
		CREATE TRIGGER g AFTER DELETE ON job BEGIN INSERT INTO t VALUES (rand(1), last_insert_rowid()); END`,
		world.SQL("s", "INSERT INTO job SELECT id FROM input"))
	must(t, w.Step(background, world.Input{Action: "a"}))
	twin := restored(t, w)
	steps(t, w, 1)
	steps(t, twin, 1)
	expect(t, w, "SELECT count(*) FROM t", "1")
	testkit.Equal(t, "hash", twin.Hash(), w.Hash())
}

func TestIdentityTellsApartAllThatWouldHashDifferently(t *testing.T) {
	identity := func(pointer bool, sql string) string {
		return world.Game{Name: "g", Pointer: pointer, Systems: []world.System{world.SQL("s", sql)}}.Identity()
	}
	testkit.Equal(t, "with other spacing", identity(false, "SELECT  1 -- one\r\n;"), identity(false, "SELECT 1"))
	testkit.Equal(t, "the same with pointers", identity(true, "") == identity(false, ""), false)
	spaced, tight := identity(false, "CREATE TABLE t(a, b)"), identity(false, "CREATE TABLE t(a,b)")
	testkit.Equal(t, "the same with other schema text", spaced == tight, false)
}
