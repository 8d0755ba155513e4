// Package sumo is a game.
package sumo

import "github.com/tickbase/tickbase/world"

// Game returns the game.
func Game() world.Game { return world.Game{Name: "sumo"} }
