package roots // want package:"outlines"

import (
	"time"

	"github.com/tickbase/tickbase/world"
)

func named(*world.Ctx) error {
	time.Now() // want `^system "named" calls time.Now, .*: use ctx.Uptime, ctx.Tick or ctx.Dt$`
	return nil
}

var game = world.Game{
	Init: func(*world.Ctx) error {
		time.Now() // want `^the game's Init calls`
		return nil
	},
	Systems: []world.System{world.Go("named", named), world.Go("again", named)},
}

func assigned(g *world.Game) {
	g.Init = func(*world.Ctx) error {
		time.Now() // want `^the game's Init calls`
		return nil
	}
}

var migration = world.MigrateGo(1, func(*world.Ctx) error {
	time.Now() // want `^a migration calls`
	return nil
})

var data = world.Derive(func(world.Reader) (time.Time, error) {
	return time.Now(), nil // want `^derived data calls`
})

func simple(run func()) world.System {
	return world.Go("simple", func(*world.Ctx) error {
		run()
		return nil
	})
}

func throughAHelper() world.System {
	started := time.Unix(0, 0)
	return simple(func() { time.Since(started) }) // want `^system "simple" calls time.Since`
}

func throughATable() (systems []world.System) {
	for _, row := range []struct {
		name string
		run  func(*world.Ctx) error
	}{{name: "listed", run: listed}} {
		systems = append(systems, world.Go(row.name, row.run))
	}
	return systems
}

func listed(*world.Ctx) error {
	time.Now() // want `^a system calls time.Now.*\(in listed\)`
	return nil
}

func NeverGiven(_ *world.Ctx, count *int) {
	*count++
	time.Now() // want `^function NeverGiven calls .* or ctx.Dt$`
}

func Factory() func(*world.Ctx) error {
	n := 0
	return func(*world.Ctx) error {
		n++ // want `^a function with a \*world.Ctx writes to the variable n`
		return nil
	}
}

var frames int

func animate(*world.View) error {
	frames++
	time.Now()
	return nil
}

var drawing, bot = world.DrawGo(animate), world.BotGo(animate)
