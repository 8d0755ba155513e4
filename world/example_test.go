package world_test

import (
	"context"
	"fmt"

	"github.com/tickbase/tickbase/world"
)

type Brain struct{ Hunger float64 }

func Example() {
	game := world.Game{
		Name: "ants", Hz: 8,
		Setup: "CREATE TABLE Brain(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, hunger REAL)",
		Init: func(ctx *world.Ctx) error {
			_, err := ctx.Spawn("ant", Brain{})
			return err
		},
		Systems: []world.System{
			world.On("feed", "UPDATE Brain SET hunger = hunger - :x"),
			world.Go("think", func(ctx *world.Ctx) error {
				turn := ctx.Turns(4) // each ant thinks on one tick in four
				return world.ParEach(ctx, turn, func(_ world.Entity, b *Brain) { b.Hunger += turn.Dt() })
			}),
		},
	}
	ctx := context.Background()
	w, err := world.New(ctx, game, world.Options{})
	if err != nil {
		panic(err)
	}
	defer w.Close()
	for range 16 {
		err = w.Step(ctx, world.Input{Action: "feed", X: 0.0625})
	}
	fmt.Println(w.Tick(), err)
	_ = w.View(ctx, func(v *world.View) error {
		fmt.Println(world.Get[Brain](v, 1))
		return nil
	})
	// Output:
	// 16 <nil>
	// {1} true <nil>
}

func ExampleDerive() {
	type cell struct{ X, Y int }
	walls := world.Derive(func(r world.Reader) (map[cell]bool, error) {
		fmt.Println("building")
		cells, err := world.Select[cell](r, "SELECT x, y FROM wall")
		blocked := map[cell]bool{}
		for _, c := range cells {
			blocked[c] = true
		}
		return blocked, err
	}, "wall")

	w, err := world.New(context.Background(), world.Game{Name: "maze", Setup: "CREATE TABLE wall(x, y)", Systems: []world.System{
		world.SQL("build", "INSERT INTO wall VALUES (2, 3)").Every(3),
		world.Go("walk", func(ctx *world.Ctx) error {
			blocked, err := walls.Get(ctx)
			fmt.Println(ctx.Tick(), blocked[cell{2, 3}])
			return err
		}),
	}}, world.Options{})
	if err != nil {
		panic(err)
	}
	defer w.Close()
	for range 3 {
		_ = w.Step(context.Background())
	}
	// Output:
	// building
	// 1 false
	// 2 false
	// building
	// 3 true
}
