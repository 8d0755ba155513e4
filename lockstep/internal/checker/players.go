package checker

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/world"
)

// players stand in for people: the game's bots if it has any, else random presses.
type players struct {
	w      *world.World
	count  int
	ticks  int64
	random *rand.Rand
	// taps are the actions that have a system of their own and no key.
	taps []string
	held map[[2]int]bool // by player and binding
	// rejection is the first failure that inputs caused.
	rejection error
}

func newPlayers(w *world.World, opts Options) *players {
	p := &players{w: w, count: opts.Players, ticks: opts.Ticks, random: rand.New(rand.NewPCG(opts.Seed, 0)), held: map[[2]int]bool{}}
	for _, system := range w.Game().Systems {
		action := system.Action()
		if action != "" && !slices.ContainsFunc(w.Game().Bindings, func(b world.Binding) bool { return b.Action == action || b.Release == action }) {
			p.taps = append(p.taps, action)
		}
	}
	return p
}

// next is the inputs of the next tick. The last of several players leaves for a while, late in the run.
func (p *players) next(ctx context.Context) (inputs []world.Input, err error) {
	tick, leaves, returns := p.w.Tick(), p.ticks*7/10+1, p.ticks*8/10+2
	for player := 1; player <= p.count && err == nil; player++ {
		wanders := player == p.count && player > 1
		switch {
		case tick == 0 || wanders && tick == returns:
			inputs = append(inputs, world.Input{Kind: world.Join, Player: player, Data: fmt.Sprint("player", player)})
		case wanders && tick == leaves:
			inputs = append(inputs, world.Input{Kind: world.Leave, Player: player})
		case !wanders || tick < leaves || tick > returns:
			inputs, err = p.play(ctx, inputs, player)
		}
	}
	return inputs, err
}

func (p *players) play(ctx context.Context, inputs []world.Input, player int) ([]world.Input, error) {
	game := p.w.Game()
	in := world.Input{Player: player, X: float64(p.random.IntN(game.Width)), Y: float64(p.random.IntN(game.Height))}
	with := func(kind world.InputKind, action string) world.Input {
		in.Kind, in.Action = kind, action
		return in
	}
	const oneIn = 8
	if game.Pointer && p.random.IntN(oneIn) == 0 {
		inputs = append(inputs, with(world.Point, ""))
	}
	if len(game.Bots) > 0 {
		err := p.w.View(ctx, func(v *world.View) error {
			v.Player = player
			played, err := v.BotInputs()
			for _, in := range played {
				if invalid := replica.CheckInput(in); invalid != nil {
					return fmt.Errorf("a bot's input: %w", invalid)
				}
			}
			inputs = append(inputs, played...)
			return err
		})
		return inputs, err
	}
	choices := len(game.Bindings) + len(p.taps)
	if choices == 0 || p.random.IntN(oneIn) != 0 {
		return inputs, nil
	}
	choice := p.random.IntN(choices)
	if choice >= len(game.Bindings) {
		return append(inputs, with(world.Tap, p.taps[choice-len(game.Bindings)])), nil
	}
	binding, key := game.Bindings[choice], [2]int{player, choice}
	if p.held[key] = !p.held[key]; p.held[key] {
		return append(inputs, with(world.Press, binding.Action)), nil
	}
	if inputs = append(inputs, with(world.Release, binding.Action)); binding.Release != "" {
		inputs = append(inputs, with(world.Tap, binding.Release))
	}
	return inputs, nil
}

// step runs a tick and returns the inputs that it took: it rejects those that a host would.
func (p *players) step(ctx context.Context, inputs []world.Input, run func([]world.Input) error) ([]world.Input, error) {
	failure := run(inputs)
	if failure == nil {
		return inputs, nil
	}
	rejections, err := triage.Sort(ctx, p.w, inputs, failure)
	if err != nil {
		return nil, err
	}
	p.rejection = cmp.Or(p.rejection, failure)
	for _, r := range slices.Backward(rejections) {
		inputs = slices.Delete(inputs, r.Place, r.Place+1)
	}
	return inputs, run(inputs)
}
