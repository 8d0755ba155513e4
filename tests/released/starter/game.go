package main

import (
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/dmath"
)

const speed = 240 // units a second

const setup = `
CREATE TABLE Runner(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE,
  player_id INTEGER UNIQUE, x REAL, y REAL, goal_x REAL, goal_y REAL, coins INTEGER DEFAULT 0);
CREATE TABLE coin(x REAL, y REAL);
INSERT INTO coin VALUES (900, 200);

CREATE TRIGGER welcome AFTER INSERT ON player BEGIN
  INSERT INTO entity(name) VALUES (new.name);
  INSERT INTO Runner(entity_id, player_id, x, y, goal_x, goal_y) VALUES (last_insert_rowid(), new.id, 640, 360, 640, 360);
END`

// An input can hold anything, so the goal is kept within the field.
const aim = `
UPDATE Runner SET goal_x = max(0, min(1280, :x)), goal_y = max(0, min(720, :y))
WHERE player_id = :player AND :x NOTNULL AND :y NOTNULL`

const collect = `
UPDATE Runner SET coins = coins + 1 FROM coin WHERE hypot(Runner.x - coin.x, Runner.y - coin.y) < 24;
UPDATE coin SET x = 40 + 1200 * rand('x'), y = 40 + 640 * rand('y') WHERE changes() > 0`

const draw = `
SELECT 'circle' AS shape, x, y, 8 AS r, '#ffb000' AS color FROM coin;
SELECT 'circle' AS shape, entity_id AS id, x, y, 16 AS r, iif(player_id = :player, '#7ee081', '#3ec1ff') AS color FROM Runner;
SELECT 'text' AS shape, id, x + 22 AS x, y - 9 AS y, 18 AS h, name || ': ' || coins AS text FROM Runner JOIN entity ON id = entity_id`

// Runner is a component: a struct named as its table, with the columns that it needs.
type Runner struct {
	X, Y, GoalX, GoalY float64
}

func run(ctx *world.Ctx) error {
	return world.Each(ctx, world.All, func(_ world.Entity, r *Runner) {
		dx, dy := r.GoalX-r.X, r.GoalY-r.Y
		share := min(1, speed*ctx.Dt()/max(dmath.Hypot(dx, dy), 1))
		// Not r.X += dx*share, which some CPUs round differently.
		r.X, r.Y = dmath.MulAdd(dx, share, r.X), dmath.MulAdd(dy, share, r.Y)
	})
}

func newGame() world.Game {
	return world.Game{
		Name: "starter", Version: "1", Setup: setup,
		Bindings: []world.Binding{{Key: "MouseLeft", Action: "go"}},
		Systems:  []world.System{world.On("go", aim), world.Go("run", run), world.SQL("collect", collect)},
		Draw:     []world.Drawing{world.DrawSQL(draw)},
		Bots:     []world.Bot{world.BotSQL("SELECT 'go' AS action, x, y FROM coin WHERE rand(:player) < 0.5").Every(30)},
	}
}
