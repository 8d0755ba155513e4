package world_test

import (
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

// The baseline is what no upgrade can go without: the new game's setup.
func BenchmarkUpgrade(b *testing.B) {
	const count = 100_000
	wider := func(setup string) string {
		return strings.NewReplacer("Position USING component(x REAL, y REAL, z REAL", "Position USING component(x REAL, y REAL, z REAL, w REAL",
			"INTO Position", "INTO Position(entity_id, x, y, z)").Replace(setup)
	}
	for name, setups := range map[string][2]string{
		"a rule":                  {crowd(count, 1), crowd(count, 1)},
		"a column of a component": {crowd(count, 1), wider(crowd(count, 1))},
		"a column of a table":     {ordinary(crowd(count, 1)), ordinary(wider(crowd(count, 1)))},
	} {
		b.Run(name, func(b *testing.B) {
			w := fromGo(b, setups[0])
			game := world.Game{Name: "g", Setup: setups[1], Systems: []world.System{world.SQL("move", "UPDATE Position SET x = x + 1")}}
			upgrade := testkit.Timed(func() {
				upgraded, _, err := w.Upgrade(background, game)
				must(b, err)
				upgraded.Close()
			})
			setUp := testkit.Timed(func() {
				fresh, err := world.New(background, game, world.Options{})
				must(b, err)
				fresh.Close()
			})
			testkit.Compare(b, count, "entity", upgrade, setUp)
		})
	}
}
