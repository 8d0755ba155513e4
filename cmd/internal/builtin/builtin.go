// Package builtin is what the commands in cmd have built in.
package builtin

import (
	"github.com/tickbase/tickbase/examples/colony"
	"github.com/tickbase/tickbase/examples/sumo"
	"github.com/tickbase/tickbase/lockstep/cli"
)

// App has the shipped games.
var App = cli.App{Games: []cli.Game{colony.Game, sumo.Game}}
