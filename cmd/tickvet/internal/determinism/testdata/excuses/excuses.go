package excuses // want package:"outlines"

import (
	"time"

	"example.com/library"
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

func spaced(*world.Ctx) {
	time.Now() // tickvet:ignore only for a log
	//
	// Prose that mentions tickvet:ignore excuses nothing.
	time.Now() // want `time.Now`

	/* want `excuses nothing without a reason` */ // tickvet:ignore
}

func throughALibrary(*world.Ctx) {
	library.Stamp() // want `in throughALibrary → library.Stamp\). That is in a library: .* //tickvet:ignore REASON$`
	library.Stamp() //tickvet:ignore only for a log
}
