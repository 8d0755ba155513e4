package excuses // want package:"outlines"

import (
	"time"

	"github.com/tickbase/tickbase/world"
)

func helper() { time.Now() } // want `time.Now`

func system(ctx *world.Ctx, x, y float64) {
	time.Now() //tickvet:ignore only for a log
	time.Now() // want `time.Now`
	//tickvet:ignore only for a log
	time.Now()
	time.Now() // want `time.Now`

	/* want `excuses nothing without a reason` */ //tickvet:ignore
	time.Now()                                    // want `time.Now`

	helper() //tickvet:ignore a comment excuses its own line, not all that it calls
	product := x * y
	_ = product + x //tickvet:ignore either end of a fusion will do
}
