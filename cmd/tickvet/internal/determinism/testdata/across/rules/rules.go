package rules // want package:"outlines"

import (
	"time"

	"github.com/tickbase/tickbase/world"
)

func Think(*world.Ctx) error {
	time.Now() // want `function Think calls time.Now`
	return nil
}

func System() world.System { return world.Go("own", own) }

func own(*world.Ctx) error {
	time.Now() // want `system "own" calls time.Now`
	return nil
}

func Simple(run func()) world.System {
	return world.Go("simple", func(*world.Ctx) error {
		run()
		return nil
	})
}
