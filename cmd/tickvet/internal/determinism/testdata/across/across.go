package across // want package:"outlines"

import (
	"time"

	"example.com/games/across/rules"
	"example.com/games/across/util"
	"github.com/tickbase/tickbase/world"
)

var (
	counter util.Counter
	source  = util.NewSource()
	systems = []world.System{
		world.Go("think", rules.Think),      // want `"think" calls time.Now.*/rules/rules.go:10, in rules.Think\)`
		rules.Simple(func() { time.Now() }), // want `system "simple" calls time.Now`
		rules.System(),
	}
)

func system(_ *world.Ctx, x float64) {
	util.Stamp() // want `\(at example.com/games/across/deep/deep.go:5, in system → util.Stamp → deep.Stamp\)$`
	util.Stamp() // want `time.Now`
	util.Stamp() //tickvet:ignore only for a log
	util.Excused()
	util.ExcusedHere()
	source.Next() // want `in system → util.clock.Next → deep.Stamp`
	counter.Add() // want `package variable counter.*util.go:14`
	new(util.Counter).Add()
	util.AnyKey(map[int]int{}) // want `ranges over a map`
	util.Twice(func() {
		time.Now() // want `in system → util.Twice\)`
	})
	_ = util.Times(x, x) + x // want `makes a product and adds it at across.go`
	util.Plus(x*x, x)        // want `adds it at example.com/games/across/util/util.go`
	util.Plus(float64(util.Times(x, x)), x)
}
