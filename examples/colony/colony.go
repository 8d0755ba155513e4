// Package colony is a game.
package colony

import "github.com/tickbase/tickbase/world"

// Game returns the game.
func Game() world.Game { return world.Game{Name: "colony"} }
