// Package sumo is a game in one SQL file: push the others out of a shrinking ring.
//
// Arrows or WASD move, and X or Enter dashes. The file runs without this package
// too: host --game examples/sumo/sumo.sql.
package sumo

import (
	_ "embed"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

//go:embed sumo.sql
var source []byte

// Game returns the game.
func Game() world.Game {
	game, err := gamefile.Parse("sumo.sql", source)
	if err != nil {
		panic(err)
	}
	return game
}
