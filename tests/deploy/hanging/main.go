// Hanging is a server whose game never returns from its tenth tick.
package main

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/server"
	"github.com/tickbase/tickbase/world"
)

func game() world.Game {
	return world.Game{Name: "hanging", Systems: []world.System{world.Go("hang", func(c *world.Ctx) error {
		if c.Tick() == 10 {
			time.Sleep(time.Hour)
		}
		return nil
	})}}
}

func main() { server.App{Games: []server.Game{game}}.Main() }
