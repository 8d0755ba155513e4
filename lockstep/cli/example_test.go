package cli_test

import (
	"github.com/tickbase/tickbase/lockstep/cli"
	"github.com/tickbase/tickbase/world"
)

func newGame() world.Game { return world.Game{Name: "tally", Setup: "CREATE TABLE score(n)"} }

// This is the whole main function of a game's own program.
func ExampleApp_Main() {
	cli.App{Games: []cli.Game{newGame}, Menu: true}.Main()
}
