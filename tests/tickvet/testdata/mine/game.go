// Package mine is a user's game with three faults, two of them in other packages.
package mine

import (
	"example.com/mine/weather"
	"github.com/tickbase/tickbase/world"
)

var ticks int

func forecast(ctx *world.Ctx) error {
	ticks++
	weather.Log()
	_ = weather.Tides[ctx.Tick()%12]
	return ctx.Exec("UPDATE sky SET wind = ?", weather.Wind())
}

func Game() world.Game {
	return world.Game{Name: "mine", Systems: []world.System{world.Go("forecast", forecast)}}
}
