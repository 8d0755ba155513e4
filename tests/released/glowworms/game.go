package main

import (
	"embed"
	"errors"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
	"github.com/tickbase/tickbase/world/dmath"
)

//go:embed art
var files embed.FS

const (
	worms = 30
	sight = 50
)

// Position and Worm are component tables.
type (
	Position struct{ X, Y float64 }
	Worm     struct {
		Glow  float64
		Crowd int64
	}
)

func newGame() world.Game {
	return world.Game{
		Name: "glowworms", Version: "3", Hz: 20, MapWidth: 2000, MapHeight: 1000, Predict: true, Control: "anyone", MaxPlayers: 4,
		Bindings: []world.Binding{{Key: "MouseLeft", Action: "aim", Label: "Call the worms"}},
		Setup: `CREATE VIRTUAL TABLE Position USING component(x REAL NOT NULL, y REAL NOT NULL);
			CREATE VIRTUAL TABLE Worm USING component(glow REAL NOT NULL, crowd INTEGER DEFAULT 0);
			CREATE TABLE lure(id INTEGER PRIMARY KEY, x REAL NOT NULL);`,
		Data: "INSERT OR IGNORE INTO lure VALUES (1, 100)",
		Init: hatch,
		Systems: []world.System{
			world.On("call", "UPDATE lure SET x = :x WHERE :x BETWEEN 0 AND 2000"),
			world.Go("crawl", crawl),
			world.Go("glow", glow).Every(2),
		},
		Migrations: []world.Migration{
			world.MigrateSQL(1, "ALTER TABLE Worm RENAME COLUMN light TO glow"),
			world.MigrateGo(2, func(ctx *world.Ctx) error { return ctx.Exec("UPDATE Worm SET glow = 0") }),
		},

		Files:  files,
		Assets: []asset.Asset{asset.Sheet("worm", "art/moth.png", 4, 4), asset.Sound("hum", "art/flap.wav")},
		Draw:   []world.Drawing{world.DrawGo(draw)},
		Audio:  []world.Audio{world.AudioGo(hum)},
		Local:  "CREATE TABLE local.aims(x REAL)",
		UI:     []world.UI{world.UIGo(aim, "aim")},
		Frame:  []world.FrameSystem{world.FrameGo(scroll)},

		Assertions: []world.Assertion{
			world.AssertSQL("every glow is below 1", "SELECT entity_id FROM Worm WHERE glow >= 1"),
			world.AssertGo("no worm is lost", allAreThere),
		},
		Tests: []world.Test{{Name: "aiming moves the lure", Steps: []world.TestStep{
			{Do: "UPDATE Position SET x = 0"},
			{Input: &world.Input{Player: 1, Action: "aim", X: 200}},
			{Run: 1},
			{Expect: "SELECT x = 200 FROM lure; SELECT x = 10 FROM Position; SELECT x = 200 FROM local.aims", Player: 1},
		}}},
	}
}

func hatch(ctx *world.Ctx) error {
	places := make([]Position, worms)
	for i := range places {
		places[i] = Position{X: 400 * ctx.Rand(i, "x"), Y: 200 * ctx.Rand(i, "y")}
	}
	_, err := ctx.SpawnMany("worm", worms, places, Worm{})
	return err
}

type crawlers struct {
	X []float64 `db:"Position.x"`
}

func crawl(ctx *world.Ctx) error {
	lure, err := world.Select[float64](ctx, "SELECT x FROM lure")
	if err != nil {
		return err
	}
	dt := ctx.Dt()
	return world.EachBatch(ctx, world.All, func(c *crawlers) {
		for i, x := range c.X {
			c.X[i] = dmath.MulAdd(lure[0]-x, dt, x)
		}
	})
}

func glow(ctx *world.Ctx) error {
	near, err := world.Nearby[Position](ctx, sight)
	if err != nil {
		return err
	}
	if ctx.Tick() == 2 {
		ctx.Print("dusk", worms)
	}
	return world.ParEach2(ctx, world.All, func(_ world.Entity, p *Position, w *Worm) {
		w.Crowd = 0
		for range near.Within(p.X, p.Y, sight) {
			w.Crowd++
		}
		w.Glow = dmath.Tanh(float64(w.Crowd) / worms)
	})
}

func draw(v *world.View) (shapes []world.Shape, err error) {
	err = world.Scan2(v, func(id int64, p Position, w Worm) {
		shapes = append(shapes, world.Shape{Kind: world.Sprite, Image: "worm", Frame: 1, ID: id, X: p.X, Y: p.Y, Angle: w.Glow})
	})
	return shapes, err
}

func hum(*world.View) ([]world.Sound, error) {
	return []world.Sound{{Name: "hum", Volume: 0.4, Loop: true}}, nil
}

func aim(c *world.LocalCtx) error {
	c.Send(world.Input{Action: "call", X: c.Input.X})
	c.Play(world.Sound{Name: "hum", Volume: 1})
	return c.Exec("INSERT INTO local.aims VALUES (?)", c.Input.X)
}

func scroll(c *world.LocalCtx) error {
	camera := c.Camera()
	if c.Down("aim") {
		camera.X += c.Dt
	}
	return c.SetCamera(camera)
}

func allAreThere(v *world.View) error {
	count := 0
	if err := world.Scan(v, func(int64, Worm) { count++ }); err != nil {
		return err
	}
	if count != worms {
		return errors.New("one is gone")
	}
	return nil
}
