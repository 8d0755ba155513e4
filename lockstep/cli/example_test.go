package cli_test

import (
	"github.com/tickbase/tickbase/examples/sumo"
	"github.com/tickbase/tickbase/lockstep/cli"
)

// This is the whole main function of a game's own program.
func ExampleApp_Main() {
	cli.App{Games: []cli.Game{sumo.Game}}.Main()
}
