// Package skirmish is a real-time strategy game in SQL alone: mine gold, raise an army, and raze the other team's keeps.
//
// Its files run without this package too: client --game examples/skirmish/skirmish.sql --bots 2.
package skirmish

import (
	"embed"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

//go:generate go run ./internal/art

//go:embed *.sql rules ui draw tests assets
var files embed.FS

// Game returns the game.
func Game() world.Game {
	game, err := gamefile.LoadFS(files, "skirmish.sql")
	if err != nil {
		panic(err)
	}
	return game
}
