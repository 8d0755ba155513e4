// Package swarm is a game of 200,000 fireflies in one SQL file: lure them into your ring.
//
// Hold the left button to lure, and the right one to scare. It shows component tables,
// updates that run on columns, and drawing only what is in view.
package swarm

import (
	_ "embed"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

//go:embed swarm.sql
var source []byte

// Game returns the game.
func Game() world.Game {
	game, err := gamefile.Parse("swarm.sql", source)
	if err != nil {
		panic(err)
	}
	return game
}
