// Package colony is a game of rival ant nests, written in SQL and Go together.
//
// Each player has a nest, and leads its ants with up to three beacons: a left
// click places one, a right click takes the nearest away. Food that is carried
// home scores, and hatches more ants. Rival ants fight where they meet, and a
// beacon on a rival's nest raids its score. The first to 750 wins the round, or
// the leader after three minutes.
//
// The tables, most rules and the bot are in colony.sql. The ants' thinking and
// the drawing are in Go.
package colony

import (
	_ "embed"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

//go:embed colony.sql
var source []byte

// Game returns the game.
func Game() world.Game {
	game, err := gamefile.Parse("colony.sql", source)
	if err != nil {
		panic(err)
	}
	game.Version = "1"
	game.Systems = append(game.Systems, world.Go("think", think).Every(2))
	game.Draw = drawings()
	return game
}
