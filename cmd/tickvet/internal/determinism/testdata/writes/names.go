package writes

import (
	"math/rand"

	"github.com/tickbase/tickbase/world"
)

type spawner struct {
	seen map[int]bool
	dice *rand.Rand
}

func (s *spawner) tick(ctx *world.Ctx) error {
	s.seen[1] = true // want `writes to the field spawner.seen, .*: keep state in a table`
	s.dice.Intn(5)   // want `changes the generator in the field spawner.dice, which outlives .*: use ctx.Rand`
	*s = spawner{}   // want `writes to the spawner from names.go:\d+,`
	own := rand.New(rand.NewSource(1))
	own.Intn(5)
	return world.ParEach(ctx, world.All, func(world.Entity, *cell) {
		own.Intn(5) // want `generator in the variable own, which the workers .*: use ctx.Rand`
	})
}

var spawning = world.Go("spawn", (&spawner{seen: map[int]bool{}, dice: rand.New(rand.NewSource(1))}).tick)
