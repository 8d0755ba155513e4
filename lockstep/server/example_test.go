package server_test

import (
	"github.com/tickbase/tickbase/lockstep/server"
	"github.com/tickbase/tickbase/world"
)

func newGame() world.Game { return world.Game{Name: "tally", Setup: "CREATE TABLE score(n)"} }

// This is the whole main function of a game's dedicated server.
func ExampleApp_Main() {
	server.App{Games: []server.Game{newGame}}.Main()
}
