package server_test

import (
	"github.com/tickbase/tickbase/examples/sumo"
	"github.com/tickbase/tickbase/lockstep/server"
)

// This is the whole main function of a game's dedicated server.
func ExampleApp_Main() {
	server.App{Games: []server.Game{sumo.Game}}.Main()
}
