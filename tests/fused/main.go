// Fused is a game with a planted fault that shows only across CPUs: a product
// and a sum that some compute in one rounding. "make cross" must catch it.
package main

import (
	"github.com/tickbase/tickbase/lockstep/server"
	"github.com/tickbase/tickbase/world"
)

// Body is the game's one component.
type Body struct{ X, V float64 }

// Inlined, its operands would come from memory, and amd64 v3 would happen not to fuse them.
//
//go:noinline
func advance(x, v, d float64) float64 { return x + v*d }

func game() world.Game {
	return world.Game{
		Name: "fused",
		Setup: `CREATE TABLE Body(entity_id INTEGER PRIMARY KEY, x REAL, v REAL);
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 50) INSERT INTO Body SELECT i, rand(i), 60 * rand(i, 'v') FROM n`,
		Systems: []world.System{world.Go("move", func(c *world.Ctx) error {
			dt := c.Dt()
			return world.Each(c, world.All, func(_ world.Entity, b *Body) { b.X = advance(b.X, b.V, dt) })
		})},
	}
}

func main() { server.App{Games: []server.Game{game}}.Main() }
