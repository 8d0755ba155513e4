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

const herd = `-- @size 200 100
-- @map 1000 500
-- @setup
CREATE VIRTUAL TABLE Position USING component(x REAL, y REAL);
CREATE TABLE log(n INTEGER);
CREATE VIRTUAL TABLE fence USING rtree(id, x0, x1);
INSERT INTO fence VALUES (1, 0, 5);
INSERT INTO entity(id) SELECT value FROM generate_series(1, 5);
INSERT INTO Position SELECT id, id * 10, 0 FROM entity;
-- @system walk
UPDATE Position SET y = y + 1;
INSERT INTO log VALUES (random() % 1000 + changes() + last_insert_rowid());
INSERT INTO fence SELECT tick + 1, tick, tick + 5 FROM time;
-- @local
CREATE TABLE local.selection(id INTEGER PRIMARY KEY);
CREATE TEMP VIEW selected AS SELECT id, x, y FROM selection JOIN Position ON entity_id = id;
CREATE TRIGGER pick INSTEAD OF INSERT ON selected BEGIN INSERT INTO selection VALUES (new.id); END;
-- @ui select
DELETE FROM selection;
INSERT INTO selected(id) SELECT entity_id FROM Position WHERE x <= :x;
-- @ui scroll
`

// peer is a world with one peer's own state.
type peer struct {
	*testing.T
	w *world.World
	world.Local
}

func peerOf(t *testing.T, file string) *peer { return &peer{T: t, w: fromFile(t, file)} }

func (p *peer) give(in world.Input) world.Effects {
	p.Helper()
	effects, err := p.Give(background, p.w, in)
	must(p, err)
	return effects
}

func (p *peer) sees(sql, want string) {
	p.Helper()
	must(p, p.View(background, p.w, func(v *world.View) error {
		rows, err := v.Query(sql)
		testkit.Equal(p, sql, fmt.Sprint(rows.Values), want)
		return err
	}))
}

func TestAUIJoinsTheWorldWithLocalAndFollowsItsTicks(t *testing.T) {
	p := peerOf(t, herd)
	effects := p.give(world.Input{Action: "select", X: 25})
	testkit.Equal(t, "inputs sent", len(effects.Inputs), 0)
	for tick := range 300 {
		p.sees("SELECT count(*), max(y), (SELECT count(*) FROM log), (SELECT count(*) FROM fence WHERE x0 >= 0) FROM selected",
			fmt.Sprintf("[[2 %d %[1]d %d]]", tick, tick+1))
		steps(t, p.w, 1)
	}
	expect(t, p.w, "SELECT count(*) FROM local.selection", "0") // another peer's
}

func TestLocalFollowsTheWorldsSchema(t *testing.T) {
	p := peerOf(t, `-- @system churn
DROP TABLE IF EXISTS latest; DROP TABLE IF EXISTS Mark; DROP TABLE IF EXISTS box;
CREATE TABLE latest AS SELECT tick FROM time;
CREATE VIRTUAL TABLE Mark USING component(n INTEGER);
CREATE VIRTUAL TABLE box USING rtree(id, a, b);
INSERT INTO entity DEFAULT VALUES; INSERT INTO Mark SELECT last_insert_rowid(), tick FROM time;
-- @local
CREATE TEMP VIEW both AS SELECT tick, n, zoom FROM latest, Mark, camera LEFT JOIN box;
-- @draw
SELECT 'rect' AS shape, tick AS x FROM both;`)
	for tick := 1; tick < 4; tick++ {
		steps(t, p.w, 1)
		p.sees("SELECT * FROM both", fmt.Sprintf("[[%d %[1]d 1]]", tick))
	}
}

func TestLocalOutlivesItsWorldUnlessItsTablesChange(t *testing.T) {
	p := peerOf(t, herd)
	p.give(world.Input{Action: "select", X: 35})
	p.give(world.Input{Kind: world.Press, Action: "scroll"})
	p.LookAt(world.Area{X: 10, Y: 20, W: 100, H: 50})
	steps(t, p.w, 2)
	old := p.w
	p.w = restored(t, old)
	old.Close()
	p.sees("SELECT count(*), max(y) FROM selected", "[[3 2]]")
	p.give(world.Input{Action: "select", X: 35}) // through a TEMP trigger

	_, err := p.w.SetGame(parse(t, "-- A remark moves every line.\n"+herd))
	must(t, err)
	p.sees("SELECT count(*) FROM selected", "[[3]]")
	p.w = mustUpgrade(t, p.w, strings.Replace(herd, "y + 1", "y + 2", 1))
	p.sees("SELECT count(*) FROM selected", "[[3]]")

	p.w = mustUpgrade(t, p.w, herd+"-- @local\nCREATE TABLE local.more(n); INSERT INTO more VALUES (7)")
	p.sees("SELECT n, (SELECT count(*) FROM selection), action, camera.* FROM more, down, camera", "[[7 0 scroll 60 45 2]]")
}

func TestNoNameInTheRulesEverMeansLocal(t *testing.T) {
	for _, section := range []string{"@setup", "@data", "@system s", "@on a", "@assert a", "@bot"} {
		for _, from := range []string{"camera", "local.camera", "selection", "selected", "entity JOIN selection USING (id)"} {
			_, err := load(herd+"-- "+section+"\nSELECT count(*) AS action FROM "+from, world.Limits{})
			errorHas(t, err, "no such table")
		}
	}
	p := peerOf(t, herd+"-- @system tidy\nDROP TABLE IF EXISTS camera; DROP TABLE IF EXISTS local.camera; DROP TABLE IF EXISTS selection")
	p.give(world.Input{Action: "select", X: 15})
	steps(t, p.w, 1)
	p.sees("SELECT count(*) FROM camera, selection", "[[1]]")

	_, _, err := upgrade(t, p.w, herd+"-- @version 2\n-- @migrate 1\nSELECT count(*) FROM selection")
	errorHas(t, err, "no such table")
}

func TestGoThatPlaysOrJudgesCannotSeeLocal(t *testing.T) {
	peek := func(v *world.View) error {
		_, err := v.Query("SELECT * FROM local.camera")
		return err
	}
	write := func(v *world.View) ([]world.Input, error) {
		_, err := v.Query("DELETE FROM log")
		return nil, errors.Join(peek(v), err)
	}
	game := parse(t, herd)
	game.Assertions = []world.Assertion{world.AssertGo("peek", peek)}
	game.Bots = []world.Bot{world.BotGo(write)}
	game.Frame = []world.FrameSystem{world.FrameGo(func(c *world.LocalCtx) error {
		_, err := c.BotInputs()
		return err
	})}
	w, err := world.New(background, game, world.Options{})
	must(t, err)
	defer w.Close()
	errorHas(t, w.Assert(background), "no such table")
	_, err = new(world.Local).Frame(background, w, 0)
	errorHas(t, err, "no such table", "writing is not allowed")
}

func TestAWorldsOwnTableWinsOverABuiltInLocalOne(t *testing.T) {
	p := peerOf(t, `-- @setup
CREATE TABLE camera(x); INSERT INTO camera VALUES ('mine'); CREATE TABLE local(send); INSERT INTO local VALUES (3)`)
	p.sees("SELECT x, local.send FROM camera, local", "[[mine 3]]")
	p.sees("SELECT x FROM local.camera", "[[640]]")
}

func TestFaultsInAPeersOwnSQLShowAtLoad(t *testing.T) {
	line := fmt.Sprintf("g.sql:%d: ", strings.Count(herd, "\n")+2)
	for section, want := range map[string]string{
		"@local\nCREATE TABLE mine(x)":                                          `@local: mine, outside local, is not allowed: write local.mine`,
		"@local\nCREATE TEMP TABLE mine(x)":                                     `@local: mine, outside local, is not allowed`,
		"@local\nCREATE INDEX i ON log(n)":                                      `@local: i, outside local, is not allowed`,
		"@local\nCREATE TEMP VIEW v AS SELECT nothing_ FROM log":                `@local: view v: no such column`,
		"@local\nCREATE VIRTUAL TABLE local.c USING component(x)":               `@local: a component in local is not allowed`,
		"@local\nCREATE TEMP TRIGGER t AFTER INSERT ON log BEGIN SELECT 1; END": `@local: a trigger on the world's log is not allowed`,
		"@local\nCREATE VIEW local.v AS SELECT n FROM log":                      `@local: view v: no such table: local.log; only a TEMP view`,
		"@local\nCREATE INDEX i ON selection(id)":                               `@local: no such table: main.selection; @local makes`,
		"@draw\nDELETE FROM Position":                                           `@draw: writing is not allowed`,
		"@local\nDROP TABLE local.send":                                         `@local: dropping or altering is not allowed`,
		"@local\nINSERT INTO log VALUES (1)":                                    `@local: writing the world's log is not allowed`,
		"@local\nATTACH 'x' AS y":                                               `@local: ATTACH is not allowed`,
		"@ui a\nUPDATE Position SET x = 0":                                      `@ui a: writing the world's Position is not allowed`,
		"@ui a\nDELETE FROM fence":                                              `@ui a: writing the world's fence is not allowed`,
		"@ui a\nDELETE FROM entity":                                             `@ui a: writing the world's entity is not allowed`,
		"@ui a\nDELETE FROM local.down":                                         `@ui a: writing local.down is not allowed`,
		"@ui a\nSELECT :dt":                                                     `@ui a: the parameter :dt has no value here`,
		"@frame\nCREATE TABLE local.late(x)":                                    `@frame: changing the schema is not allowed`,
		"@frame\nSELECT * FROM pragma_database_list":                            `@frame: pragma_database_list is not allowed`,
		"@frame\nSELECT :x":                                                     `@frame: the parameter :x has no value here`,
		"@draw\nDELETE FROM selection RETURNING 'rect' AS shape":                `@draw: writing is not allowed`,
		"@draw\nSELECT 'rect' AS shape FROM local.selections":                   `@draw: no such table: local.selections`,
		"@audio\nSELECT 1 AS volume":                                            `@audio: the query has no column named sound`,
		"@audio\nDELETE FROM selection RETURNING 'click' AS sound":              `@audio: writing is not allowed`,
	} {
		_, err := load(herd+"-- "+section, world.Limits{})
		errorHas(t, err, line+want)
	}
}

func TestASectionThatFailsChangesAndAsksNothing(t *testing.T) {
	const before = "INSERT INTO selection VALUES (1); INSERT INTO send(action) VALUES ('go'); UPDATE camera SET x = 400;"
	for fault, want := range map[string]string{
		"INSERT INTO selection VALUES (1)":                                   "UNIQUE",
		"INSERT OR ROLLBACK INTO selection VALUES (1)":                       "UNIQUE",
		"INSERT INTO control VALUES ('halt', NULL)":                          `unknown command "halt"`,
		"INSERT INTO control VALUES ('speed', 100)":                          "out of range",
		"INSERT INTO play VALUES ('boom', 1)":                                `unknown sound "boom"`,
		"INSERT INTO send VALUES ('go', 9e999, 0, NULL)":                     "finite",
		"UPDATE camera SET x = 9e999":                                        "finite",
		"DELETE FROM camera":                                                 "one row",
		"SELECT count(*) FROM generate_series(1)":                            "limit exceeded",
		"INSERT INTO send(action) SELECT 'go' FROM generate_series(1, 5000)": "limit exceeded",
	} {
		p := peerOf(t, herd+"-- @frame\n"+before+fault+";\n-- @frame\nINSERT INTO send(action) VALUES ('next')")
		must(t, p.w.SetLimits(world.Limits{QuerySteps: 1e6}))
		effects, err := p.Frame(background, p.w, 0.1)
		errorHas(t, err, "g.sql:", "@frame", want)
		testkit.Equal(t, "what the other one sent", fmt.Sprint(len(effects.Inputs), effects.Inputs[0].Action), "1next")
		p.sees("SELECT x, :view_x, (SELECT count(*) FROM selection), (SELECT count(*) FROM send) FROM camera", "[[500 400 0 0]]")
		steps(t, p.w, 1)
	}
}

func TestGoCannotGoOnAfterARollbackAndNoFailureHidesARunaway(t *testing.T) {
	game := parse(t, herd)
	game.Frame = []world.FrameSystem{world.FrameGo(func(c *world.LocalCtx) error {
		_ = c.Exec("INSERT OR ROLLBACK INTO selection VALUES (1), (1)")
		_ = c.Exec("INSERT INTO selection VALUES (2)")
		return nil
	})}
	p := peerOf(t, herd)
	_, err := p.w.SetGame(game)
	must(t, err)
	_, err = p.Frame(background, p.w, 0)
	errorHas(t, err, "UNIQUE")
	p.sees("SELECT * FROM selection", "[]")

	game.Frame = append(game.Frame, world.FrameSQL("SELECT count(*) FROM generate_series(1)"))
	_, err = p.w.SetGame(game)
	must(t, errors.Join(err, p.w.SetLimits(world.Limits{QuerySteps: 1e5})))
	_, err = p.Frame(background, p.w, 0)
	testkit.Equal(t, "it is a runaway", errors.Is(err, world.ErrRunaway), true)
}

func TestTheCameraStaysOnTheMapAndThePointerOnTheScreen(t *testing.T) {
	p := peerOf(t, herd+"-- @ui look\nUPDATE camera SET x = :x, y = :y, zoom = :data")
	const sight = "SELECT x, y, zoom, :view_x, :view_y, :view_w, :view_h, :pointer_x, :screen_x FROM camera"
	p.sees(sight, "[[500 250 1 400 200 200 100 0 100]]")
	p.Point(450, 200, p.Shows(p.w))
	for _, c := range []struct {
		to   world.Input
		want string
	}{
		{world.Input{X: 300, Y: 100, Data: "2"}, "[[300 100 2 250 75 100 50 275 50]]"},
		{world.Input{NoX: true, NoY: true}, "[[300 100 2 250 75 100 50 275 50]]"},
		{world.Input{X: -50, Y: 9000, Data: "1"}, "[[100 450 1 0 400 200 100 50 50]]"},
		{world.Input{Data: "0"}, "[[400 200 0.25 0 0 800 400 200 50]]"},
	} {
		c.to.Action = "look"
		p.give(c.to)
		p.sees(sight, c.want)
	}
	p.Player, p.Paused = 3, true
	p.sees("SELECT * FROM peer", "[[3 1 1 0 0 800 400]]")
}

func TestKeysAndPendingInputsShowInLocal(t *testing.T) {
	p := peerOf(t, herd)
	testkit.Equal(t, "presses of the UI that are sent", len(p.give(world.Input{Kind: world.Press, Action: "scroll"}).Inputs), 0)
	p.Pending = p.give(world.Input{Kind: world.Press, Action: "fire", X: 3, NoY: true, Data: "now"}).Inputs
	p.sees("SELECT * FROM down", "[[fire] [scroll]]")
	p.sees("SELECT * FROM pending", "[[fire 3 <nil> now]]")

	_, err := p.w.SetGame(parse(t, herd+"-- @ui fire"))
	must(t, err)
	testkit.Equal(t, "releases that follow their press", len(p.give(world.Input{Kind: world.Release, Action: "fire"}).Inputs), 1)
	testkit.Equal(t, "releases of the UI that are sent", len(p.give(world.Input{Kind: world.Release, Action: "scroll"}).Inputs), 0)
	p.sees("SELECT * FROM down", "[]")
}

func TestAFrameSystemInGoReadsAndAsks(t *testing.T) {
	type Position struct{ X, Y float64 }
	game := parse(t, herd)
	game.Frame = []world.FrameSystem{world.FrameGo(func(c *world.LocalCtx) error {
		if !c.Down("scroll") || !c.Paused {
			return nil
		}
		third, _, err := world.Get[Position](c, 3)
		c.Send(world.Input{Action: "select", X: third.X + c.Alpha, Y: c.PointerY})
		c.Step(2)
		c.SetSpeed(4)
		camera := world.Camera{X: c.Camera().X + 100*c.Dt}
		return errors.Join(err, c.SetCamera(camera), c.Exec("INSERT INTO selection VALUES (?)", c.ViewX))
	})}
	p := &peer{T: t, w: fromFile(t, herd)}
	_, err := p.w.SetGame(game)
	must(t, err)
	p.Paused, p.Alpha = true, 0.5
	p.Point(0, 7, p.Shows(p.w))
	p.give(world.Input{Kind: world.Press, Action: "scroll"})
	effects, err := p.Frame(background, p.w, 0.25)
	must(t, err)
	testkit.Equal(t, "the input", effects.Inputs[0], world.Input{Action: "select", X: 30.5, Y: 7})
	testkit.Equal(t, "the controls", fmt.Sprint(effects.Controls), "[{step 2} {speed 4}]")
	p.sees("SELECT id, x FROM selection, camera", "[[425 525]]")
}

// localMischief is all that a peer may try by itself, whether it is allowed or not.
var localMischief = []string{
	"INSERT INTO selection SELECT entity_id FROM Position WHERE rand(entity_id) < 0.5 ON CONFLICT DO NOTHING",
	"DELETE FROM selection", "SELECT random(), randomblob(9), print('x'), changes(), last_insert_rowid()",
	"SELECT count(*) FROM Position a, Position b WHERE b.x BETWEEN a.x - 9 AND a.x + 9 AND b.y BETWEEN a.y - 9 AND a.y + 9",
	"UPDATE camera SET x = random() % 999, zoom = 3", "SELECT * FROM fence WHERE x0 < 3", "SELECT count(*) FROM generate_series(1)",
	"INSERT INTO send VALUES ('go', 1, 2, 'x')", "INSERT INTO control VALUES ('step', 1)", "INSERT OR ROLLBACK INTO selection VALUES (1), (1)",
	"DELETE FROM log", "UPDATE main.Position SET x = 1", "INSERT INTO fence_rowid VALUES (99, 1)", "DELETE FROM entity",
	"UPDATE time SET tick = 0",
	"DROP TABLE log", "CREATE TABLE main.t(x)", "CREATE INDEX i ON log(n)", "DELETE FROM sqlite_sequence", "COMMIT", "VACUUM", "ANALYZE",
	"PRAGMA main.user_version = 3", "DETACH local", `DELETE FROM "tickbase journal"`, "SELECT tickbase_doubt(1)",
}

func TestNothingThatAPeerDoesLocallyMovesAHash(t *testing.T) {
	game := parse(t, herd)
	game.UI = append(game.UI, world.UIGo(func(c *world.LocalCtx) error {
		for sql := range strings.SplitSeq(c.Input.Data, ";") {
			_ = c.Exec(sql) // it goes on after a refusal
		}
		return nil
	}, "try"))
	opts := world.Options{Limits: world.Limits{QuerySteps: 2e5}}
	var asked int
	defer func() { testkit.Equal(t, "some of it had an effect", asked > 0, true) }()
	rapid.Check(t, func(t *rapid.T) {
		quiet, err := world.New(background, game, opts)
		must(t, err)
		defer quiet.Close()
		busy, err := world.New(background, game, opts)
		must(t, err)
		defer func() { busy.Close() }()
		var l world.Local
		t.Repeat(map[string]func(*rapid.T){
			"tick": func(t *rapid.T) { must(t, errors.Join(quiet.Step(background), busy.Step(background))) },
			"ui": func(t *rapid.T) {
				sql := strings.Join(rapid.SliceOfN(rapid.SampledFrom(localMischief), 1, 4).Draw(t, "sql"), ";")
				effects, _ := l.Give(background, busy, world.Input{Action: "try", Data: sql})
				asked += len(effects.Inputs)
			},
			"repair": func(t *rapid.T) {
				next, err := busy.Freeze().Restore(background, game, opts)
				must(t, err)
				busy.Close()
				busy = next
			},
			"": func(t *rapid.T) {
				must(t, busy.Rehash())
				testkit.Equal(t, "the hash", busy.Hash(), quiet.Hash())
			},
		})
	})
}
