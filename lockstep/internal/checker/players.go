package checker

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickbase/tickbase/clock"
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
	held map[playerKey]bool
	// locals are by player, from 1.
	locals []world.Local
	// rejection is the first failure that inputs caused, and uiFailure the first of the game's UI.
	rejection, uiFailure error
}

// playerKey is one player's key. binding is an index into the game's bindings.
type playerKey struct{ player, binding int }

// A player presses a key, or moves the pointer, on one tick in this many.
const actsOneIn = 8

func newPlayers(w *world.World, opts Options) *players {
	p := &players{w: w, count: opts.Players, ticks: opts.Ticks, random: rand.New(rand.NewPCG(opts.Seed, 0)), held: map[playerKey]bool{}}
	p.locals = make([]world.Local, max(p.count, 0)+1)
	for _, system := range w.Game().Systems {
		action := system.Action()
		sendsAction := func(b world.Binding) bool { return b.Action == action || b.Release == action }
		if action != "" && !slices.ContainsFunc(w.Game().Bindings, sendsAction) {
			p.taps = append(p.taps, action)
		}
	}
	return p
}

// next is the inputs of the next tick. The last of several players leaves for a while, late in the run.
func (p *players) next(ctx context.Context) ([]world.Input, error) {
	tick := p.w.Tick()
	leavesAt, returnsAt := p.ticks*7/10+1, p.ticks*8/10+2
	var inputs []world.Input
	for player := 1; player <= p.count; player++ {
		takesABreak := player == p.count && player > 1
		switch {
		case tick == 0 || takesABreak && tick == returnsAt:
			inputs = append(inputs, world.Input{Kind: world.Join, Player: player, Data: fmt.Sprint("player", player)})
		case takesABreak && tick == leavesAt:
			inputs = append(inputs, world.Input{Kind: world.Leave, Player: player})
		case !takesABreak || tick < leavesAt || tick > returnsAt:
			played, err := p.play(ctx, player)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, played...)
		}
	}
	return inputs, nil
}

// play is one player's inputs for the next tick.
func (p *players) play(ctx context.Context, player int) ([]world.Input, error) {
	game := p.w.Game()
	width, height := max(game.Width, game.MapWidth), max(game.Height, game.MapHeight)
	at := world.Input{Player: player, X: float64(p.random.IntN(width)), Y: float64(p.random.IntN(height))}
	var inputs []world.Input
	if game.Pointer && p.random.IntN(actsOneIn) == 0 {
		inputs = append(inputs, withAction(at, world.Point, ""))
	}
	if len(game.Bots) == 0 {
		played, err := p.byHand(ctx, at)
		return append(inputs, played...), err
	}
	played, err := p.botInputs(ctx, player)
	return append(inputs, played...), err
}

// byHand takes random presses through the game's UI, and adds what its frame systems send.
func (p *players) byHand(ctx context.Context, at world.Input) (inputs []world.Input, err error) {
	l, game := &p.locals[at.Player], p.w.Game()
	l.Player = at.Player
	for _, in := range p.randomPress(at) {
		l.Point(in.X, in.Y, l.Shows(p.w))
		effects, err := l.Give(ctx, p.w, in)
		inputs, p.uiFailure = append(inputs, sentBy(at.Player, effects)...), cmp.Or(p.uiFailure, err)
	}
	if len(game.Frame) == 0 {
		return inputs, nil
	}
	effects, err := l.Frame(ctx, p.w, clock.Seconds(1, game.Hz))
	return append(inputs, sentBy(at.Player, effects)...), err
}

// sentBy fills in the player, as a session would.
func sentBy(player int, effects world.Effects) []world.Input {
	for i := range effects.Inputs {
		effects.Inputs[i].Player = player
	}
	return effects.Inputs
}

func (p *players) botInputs(ctx context.Context, player int) (inputs []world.Input, err error) {
	err = p.w.View(ctx, func(v *world.View) (err error) {
		v.Player = player
		inputs, err = v.BotInputs()
		for _, in := range inputs {
			if invalid := replica.CheckInput(in); invalid != nil {
				return fmt.Errorf("a bot's input: %w", invalid)
			}
		}
		return err
	})
	return inputs, err
}

// randomPress now and then presses a key, lets one go, or sends an action that has no key. at gives the player and the position.
func (p *players) randomPress(at world.Input) []world.Input {
	bindings := p.w.Game().Bindings
	choices := len(bindings) + len(p.taps)
	if choices == 0 || p.random.IntN(actsOneIn) != 0 {
		return nil
	}
	choice := p.random.IntN(choices)
	if choice >= len(bindings) {
		return []world.Input{withAction(at, world.Tap, p.taps[choice-len(bindings)])}
	}
	binding := bindings[choice]
	key := playerKey{player: at.Player, binding: choice}
	p.held[key] = !p.held[key]
	if p.held[key] {
		return []world.Input{withAction(at, world.Press, binding.Action)}
	}
	inputs := []world.Input{withAction(at, world.Release, binding.Action)}
	if binding.Release != "" {
		inputs = append(inputs, withAction(at, world.Tap, binding.Release))
	}
	return inputs
}

func withAction(in world.Input, kind world.InputKind, action string) world.Input {
	in.Kind = kind
	in.Action = action
	return in
}

// step runs a tick and returns the inputs that it took: it goes without those that a host would.
// A join, leave or release that fails is a fault in the game, though a host gets past it.
func (p *players) step(ctx context.Context, inputs []world.Input, run func([]world.Input) error) ([]world.Input, error) {
	failure := run(inputs)
	if failure == nil {
		return inputs, nil
	}
	verdict, err := triage.Sort(ctx, triage.Case{World: p.w, Inputs: inputs, Failure: failure})
	if err != nil {
		return nil, err
	}
	p.rejection = cmp.Or(p.rejection, failure)
	without := verdict.Postponed
	for _, r := range verdict.Rejections {
		if triage.IsStructural(inputs[r.Place]) {
			return nil, r.Reason
		}
		without = append(without, r.Place)
	}
	var taken []world.Input
	for place, in := range inputs {
		if !slices.Contains(without, place) || triage.IsStructural(in) {
			taken = append(taken, in)
		}
	}
	return taken, run(taken)
}
