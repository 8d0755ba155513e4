package world_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// busySource uses all that keeps anything outside a transaction: components and their grids, an R*Tree, and a file that grows.
const busySource = `
-- @pointer
-- @setup
CREATE VIRTUAL TABLE Position USING component(x REAL, y REAL, z REAL);
CREATE TABLE Velocity(` + component + `, x REAL, y REAL, z REAL);
CREATE TABLE wall(id INTEGER PRIMARY KEY, padding TEXT, height CHECK (height >= 0));
CREATE VIRTUAL TABLE box USING rtree(id, low, high);
CREATE TABLE tally(near, walls);
INSERT INTO tally VALUES (0, 0);
-- @on spawn
INSERT INTO entity(name) SELECT 'new' FROM generate_series(1, 40);
INSERT INTO Position SELECT id, 100 * rand(id, 1), 100 * rand(id, 2), 0 FROM entity WHERE id NOT IN (SELECT entity_id FROM Velocity);
INSERT OR IGNORE INTO Velocity SELECT id, random() % 50, :x, 0 FROM entity;
SELECT print('spawned', :player);
-- @on cull
DELETE FROM entity WHERE rand(id) < 0.5;
DELETE FROM wall WHERE rand(id) < 0.5;
DELETE FROM box WHERE id NOT IN (SELECT id FROM wall);
-- @on build
INSERT INTO wall(padding, height) VALUES (printf('%.9000c', 'w'), :x - 10);
INSERT INTO box VALUES (last_insert_rowid(), :x, :x + 1);
-- @on undo
INSERT OR ROLLBACK INTO wall(height) VALUES (-1);
-- @system meet
UPDATE tally SET near = (SELECT count(*) FROM Position AS a JOIN Position AS b
  ON b.x BETWEEN a.x - 3 AND a.x + 3 AND b.y BETWEEN a.y - 3 AND a.y + 3);
UPDATE Position SET z = z + (SELECT count(*) FROM held) + (SELECT total(x) FROM pointer);
-- @draw
SELECT 'circle' AS shape, entity_id AS id, x, y, z AS r FROM Position WHERE x BETWEEN 10 AND 90 AND y BETWEEN 10 AND 90;
SELECT 'rect' AS shape, id, low AS x, length(padding) AS w FROM wall JOIN box USING (id) WHERE low > 5;
SELECT 'line' AS shape, near AS x, walls AS y, tick AS w, rand() AS h FROM tally, time;`

var wallHeights = world.Derive(func(r world.Reader) ([]float64, error) {
	return world.Select[float64](r, "SELECT height FROM wall")
}, "wall")

func busyWorld(t *testing.T) *world.World {
	game, err := gamefile.Parse("g.sql", []byte(busySource))
	must(t, err)
	game.Systems = append(game.Systems, world.Go("move", moveGo), world.Go("count", func(c *world.Ctx) error {
		heights, err := wallHeights.Get(c)
		if err != nil {
			return err
		}
		return c.Exec("UPDATE tally SET walls = ?", len(heights))
	}).Every(2))
	game.Draw = append(game.Draw, world.DrawGo(func(v *world.View) (shapes []world.Shape, err error) {
		heights, err := wallHeights.Get(v)
		if err != nil {
			return nil, err
		}
		near, err := world.Nearby[Position](v, 20)
		if err != nil {
			return nil, err
		}
		for id, p := range near.Within(50, 50, 20) {
			shapes = append(shapes, world.Shape{ID: id, X: p.X, Y: p.Y})
		}
		return append(shapes, world.Shape{Text: fmt.Sprint(v.Tick, heights)}), nil
	}))
	w, err := world.New(background, game, world.Options{Seed: 7})
	must(t, err)
	t.Cleanup(w.Close)
	w.History().Keep(64 << 20)
	return w
}

func randomInputs(random *rand.Rand, actions ...string) (inputs []world.Input) {
	for range random.IntN(3) {
		in := world.Input{Kind: world.InputKind(random.IntN(4)), Player: 1, Action: actions[random.IntN(len(actions))]}
		in.X = float64(10 + random.IntN(50))
		inputs = append(inputs, in)
	}
	return inputs
}

type viewing func(read func(*world.View) error) error

func drawnIn(t *testing.T, view viewing) (shapes []world.Shape) {
	t.Helper()
	must(t, view(func(v *world.View) (err error) {
		shapes, err = v.Shapes(nil)
		return err
	}))
	return shapes
}

func really(w *world.World) viewing {
	return func(read func(*world.View) error) error { return w.View(background, read) }
}

func predicted(p *world.Prediction) viewing {
	return func(read func(*world.View) error) error { return p.View(background, read) }
}

func TestAPredictionShowsWhatTheTicksWouldAndLeavesNoTrace(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, twin, local := busyWorld(t), busyWorld(t), &world.Local{Player: 1}
		must(t, w.Step(background, world.Input{Kind: world.Join, Player: 1}))
		must(t, twin.Step(background, world.Input{Kind: world.Join, Player: 1}))
		for range 25 {
			ahead := restored(t, twin)
			costs, frozen := w.Costs(), w.Freeze()
			must(t, local.Predict(background, w, func(p *world.Prediction) {
				for range random.IntN(6) {
					inputs := randomInputs(random, "spawn", "cull", "build", "build")
					must(t, p.Step(background, inputs...))
					must(t, ahead.Step(background, inputs...))
					if random.IntN(2) == 0 {
						testkit.Equal(t, "the same picture", slices.Equal(drawnIn(t, predicted(p)), drawnIn(t, really(ahead))), true)
					}
				}
				if random.IntN(4) == 0 {
					must(t, p.Step(background, world.Input{Player: 1, Action: "undo"}))
					must(t, ahead.Step(background))
					testkit.Equal(t, "the same picture after a ROLLBACK", slices.Equal(drawnIn(t, predicted(p)), drawnIn(t, really(ahead))), true)
				}
			}))
			testkit.Equal(t, "costs", fmt.Sprint(w.Costs()), fmt.Sprint(costs))
			sameWorlds(t, w, twin)
			testkit.Equal(t, "its picture", slices.Equal(drawnIn(t, func(read func(*world.View) error) error {
				return local.View(background, w, read)
			}), drawnIn(t, really(twin))), true)
			thawed, err := w.Freeze().Restore(background, w.Game(), world.Options{})
			must(t, err)
			testkit.Equal(t, "a snapshot that shares pages", thawed.Hash(), twin.Hash())
			thawed.Close()
			testkit.Equal(t, "the size of a snapshot", frozen.Size(), len(twin.Snapshot()))

			inputs := randomInputs(random, "spawn", "cull", "build")
			must(t, w.Step(background, inputs...))
			must(t, twin.Step(background, inputs...))
			sameWorlds(t, w, twin)
		}
		for tick := range w.Tick() {
			past, err := world.Restore(background, w.Game(), bytesOf(t, w.History().Freeze(tick)), world.Options{})
			must(t, err)
			testkit.Equal(t, "the history", fmt.Sprint(past.TableHashes()), fmt.Sprint(twin.History().TableHashes(tick)))
			past.Close()
		}
	}
}

func sameWorlds(t *testing.T, w, twin *world.World) {
	t.Helper()
	describe := func(w *world.World) string { return fmt.Sprint(w.Tick(), w.Hash(), w.Size(), w.Prints()) }
	testkit.Equal(t, "tick, hash, size and prints", describe(w), describe(twin))
}

func askAhead(t *testing.T, p *world.Prediction, sql string) (text string) {
	t.Helper()
	must(t, p.View(background, func(v *world.View) error {
		rows, err := v.Query(sql)
		text = fmt.Sprint(rows.Values)
		return err
	}))
	return text
}

const fragileSource = `
-- @setup
CREATE TABLE said(data CHECK (data <> 'bad'));
CREATE TABLE parent(id INTEGER PRIMARY KEY);
CREATE TABLE child(id REFERENCES parent DEFERRABLE INITIALLY DEFERRED);
-- @on say
INSERT INTO said VALUES (:data);
-- @on orphan
INSERT INTO child VALUES (1);
-- @on build
CREATE TABLE late(x);
-- @system fragile
INSERT INTO said SELECT 'bad' FROM input WHERE action = 'poison';
INSERT INTO said SELECT 'half' FROM time WHERE tick = 9;
INSERT INTO said SELECT 'bad' FROM time WHERE tick = 9;`

func TestAPredictionGoesOnWithoutInputsThatFailAndStopsBeforeATickThatDoes(t *testing.T) {
	w := fromFile(t, fragileSource)
	hash := w.Hash()
	say := func(data string) world.Input { return world.Input{Player: 1, Action: "say", Data: data} }
	must(t, new(world.Local).Predict(background, w, func(p *world.Prediction) {
		must(t, p.Step(background, world.Input{Kind: world.Join, Player: 1}, say("a"), say("bad"), say("b"), say("bad")))
		for _, action := range []string{"poison", "orphan", "build"} {
			must(t, p.Step(background, world.Input{Player: 1, Action: action}))
		}
		for p.Tick() < 8 {
			must(t, p.Step(background))
		}
		errorHas(t, p.Step(background), "CHECK")
		testkit.Equal(t, "the tick", p.Tick(), 8)
		testkit.Equal(t, "what was said", askAhead(t, p, "SELECT data FROM said UNION ALL SELECT id FROM child"), "[[a] [b]]")
	}))
	testkit.Equal(t, "the hash", w.Hash(), hash)
	must(t, w.Step(background, world.Input{Kind: world.Join, Player: 1}, world.Input{Player: 1, Action: "build"}))
	expect(t, w, "SELECT count(*) FROM late", "0")
}

func TestAPredictionLeavesLocalAsItWas(t *testing.T) {
	w := fromFile(t, fragileSource+`
		-- @local
		CREATE TABLE local.first AS SELECT tick FROM time;
		CREATE TABLE local.frames(n);
		-- @frame
		INSERT INTO local.frames VALUES (1);`)
	inputs := []world.Input{{Player: 1, Action: "say", Data: "a"}, {Player: 1, Action: "say", Data: "b"}}
	local := &world.Local{Player: 1, Pending: inputs}
	for frames := range 3 {
		var changes int64
		must(t, local.Predict(background, w, func(p *world.Prediction) {
			changes = local.Changes()
			must(t, p.Step(background, world.Input{Kind: world.Join, Player: 1}, inputs[0]))
			const sql = "SELECT (SELECT tick FROM local.first), (SELECT count(*) FROM local.frames), group_concat(data) FROM local.pending"
			testkit.Equal(t, "local", askAhead(t, p, sql), fmt.Sprintf("[[0 %d b]]", frames))
		}))
		testkit.Equal(t, "changes", local.Changes(), changes)
		_, err := local.Frame(background, w, 0)
		must(t, err)
	}
}

func TestAPredictionPushesOutNoDerivedData(t *testing.T) {
	builds := 0
	walls := world.Derive(func(r world.Reader) ([]int64, error) {
		builds++
		return world.Select[int64](r, "SELECT count(*) FROM wall")
	}, "wall")
	var seen int64
	w := fromGo(t, "CREATE TABLE wall(x)", world.On("build", "INSERT INTO wall VALUES (1)"), world.Go("look", func(c *world.Ctx) error {
		count, err := walls.Get(c)
		seen = count[0]
		return err
	}))
	must(t, w.Step(background, world.Input{Kind: world.Join, Player: 1}))
	for range 5 {
		must(t, new(world.Local).Predict(background, w, func(p *world.Prediction) {
			must(t, p.Step(background))
			must(t, p.Step(background, world.Input{Player: 1, Action: "build"}))
		}))
		testkit.Equal(t, "walls that are predicted", seen, 1)
		steps(t, w, 1)
		testkit.Equal(t, "walls that are real", seen, 0)
	}
	testkit.Equal(t, "builds", builds, 2)
}
