// Package mine is a user's game with two faults, one of them two packages away.
package mine

import (
	"example.com/mine/weather"
	"github.com/tickbase/tickbase/world"
)

var ticks int

func forecast(ctx *world.Ctx) error {
	ticks++
	weather.Log()
	return ctx.Exec("UPDATE sky SET wind = ?", weather.Wind())
}

func Game() world.Game {
	return world.Game{Name: "mine", Systems: []world.System{world.Go("forecast", forecast)}}
}
