// Package builtin lists the games that the commands ship with.
package builtin

import (
	"github.com/tickbase/tickbase/examples/colony"
	"github.com/tickbase/tickbase/examples/skirmish"
	"github.com/tickbase/tickbase/examples/sumo"
	"github.com/tickbase/tickbase/examples/swarm"
	"github.com/tickbase/tickbase/world"
)

// Games returns them. The first is the default.
func Games() []func() world.Game {
	return []func() world.Game{colony.Game, skirmish.Game, sumo.Game, swarm.Game}
}
