package check_test

import (
	"testing"

	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

func dice() world.Game {
	return world.Game{Name: "dice", Setup: "CREATE TABLE roll(n)", Systems: []world.System{
		world.Go("roll", func(ctx *world.Ctx) error { return ctx.Exec("INSERT INTO roll VALUES (?)", 1+int(6*ctx.Rand())) }),
	}}
}

func TestDice(t *testing.T) { check.Test(t, dice, check.Options{Ticks: 100}) }

// Put a function like this in any test file of the game's package.
func ExampleTest() {
	_ = func(t *testing.T) { check.Test(t, dice, check.Options{Ticks: 3000, Players: 4}) }
}
