package checker

// Running a game's own tests.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// testSeed is that of every test's world.
const testSeed = 1

// Tested is the outcome of one test.
type Tested struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Message is why it failed.
	Message string `json:"message"`
}

// Kind implements event.Event.
func (Tested) Kind() string { return "tested" }

// Lines is the outcome for people.
func (t Tested) Lines() []string {
	if t.OK {
		return []string{"ok      " + t.Name}
	}
	return []string{"FAILED  " + t.Name, "  " + t.Message}
}

// Test runs one of a game's tests. An error is a game that does not load.
func Test(ctx context.Context, game world.Game, test world.Test, opts Options) (Tested, error) {
	w, err := world.New(ctx, game, world.Options{Seed: testSeed, Limits: opts.Limits})
	if err != nil {
		return Tested{}, err
	}
	defer w.Close()
	r := &testRun{w: w, opts: opts.WithDefaults(w.Game()), locals: make([]world.Local, highestPlayer(test)+1)}
	for player := range r.locals {
		r.locals[player].Player = player
	}
	r.opts.passOnPrints(w)
	prepareToObserve(w)
	if err := r.run(ctx, test); err != nil {
		return Tested{Name: test.Name, Message: err.Error() + r.hint()}, ctx.Err()
	}
	return Tested{Name: test.Name, OK: true}, nil
}

type testRun struct {
	w    *world.World
	opts Options
	// waiting are the inputs of the next tick.
	waiting []world.Input
	// rejected counts the inputs that were, and lastRejected words the last of them.
	rejected     int
	lastRejected string
	// locals are by player, from 0 for a spectator.
	locals []world.Local
}

func (r *testRun) run(ctx context.Context, test world.Test) error {
	for player := range highestPlayer(test) {
		r.waiting = append(r.waiting, world.Input{Kind: world.Join, Player: player + 1, Data: fmt.Sprint("player", player+1)})
	}
	if len(r.waiting) > 0 {
		if err := r.tick(ctx); err != nil {
			return err
		}
	}
	for _, step := range test.Steps {
		if err := r.take(ctx, step); err != nil {
			return err
		}
	}
	return checkShape(test)
}

// checkShape refuses a test that could pass only because a line was forgotten.
func checkShape(test world.Test) error {
	if !slices.ContainsFunc(test.Steps, func(step world.TestStep) bool { return step.Expect != "" || step.Run > 0 }) {
		return errors.New(`it checks nothing: put a line "-- @expect" above its queries`)
	}
	if test.Steps[len(test.Steps)-1].Input != nil {
		return errors.New(`its last input never runs: put a line "-- @run 1" after it`)
	}
	return nil
}

// hint tells of inputs that have had no effect, which is why many a test fails.
func (r *testRun) hint() (text string) {
	if r.rejected > 0 {
		text = fmt.Sprintf("; rejected inputs: %d, the last being %s", r.rejected, r.lastRejected)
	}
	if len(r.waiting) > 0 {
		text += fmt.Sprintf("; inputs that still wait for a @run: %d", len(r.waiting))
	}
	return text
}

func highestPlayer(test world.Test) (highest int) {
	for _, step := range test.Steps {
		highest = max(highest, step.Player)
		if step.Input != nil {
			highest = max(highest, step.Input.Player)
		}
	}
	return highest
}

func (r *testRun) take(ctx context.Context, step world.TestStep) (err error) {
	switch {
	case step.Input != nil:
		err = r.give(ctx, *step.Input)
		if then, bound := r.w.Game().AfterRelease(*step.Input); bound && err == nil {
			err = r.give(ctx, then)
		}
	case step.Expect != "":
		err = r.local(step.Player).Expect(ctx, r.w, step.Expect)
		if err != nil && step.Player == 0 && r.w.Game().Local != "" {
			err = fmt.Errorf(`%w; to read a player's local, write "-- @expect PLAYER"`, err)
		}
	case step.Do != "":
		err = r.w.ExecTest(ctx, step.Do)
		r.opts.passOnPrints(r.w)
		prepareToObserve(r.w) // the tick before is now this world
	}
	for n := int64(0); n < step.Run && err == nil; n++ {
		err = r.tick(ctx)
		if err == nil {
			err = r.frame(ctx)
		}
	}
	return err
}

// local is a player's own state, brought up to date.
func (r *testRun) local(player int) *world.Local {
	l := &r.locals[max(player, 0)]
	l.Pending = nil
	for _, in := range r.waiting {
		if in.Player == player && in.Kind <= world.Press {
			l.Pending = append(l.Pending, in)
		}
	}
	return l
}

// give is as a key: the pointer is where the input is.
func (r *testRun) give(ctx context.Context, in world.Input) error {
	l := r.local(in.Player)
	if !in.NoX && !in.NoY {
		l.Point(in.X, in.Y, l.Shows(r.w))
	}
	effects, err := l.Give(ctx, r.w, in)
	r.carryOut(in.Player, effects)
	return err
}

// frame runs the frame systems of each player, as if one frame came with each tick.
func (r *testRun) frame(ctx context.Context) error {
	game := r.w.Game()
	for player := min(1, len(r.locals)-1); player < len(r.locals) && len(game.Frame) > 0; player++ {
		effects, err := r.local(player).Frame(ctx, r.w, clock.Seconds(1, game.Hz))
		if err != nil {
			return err
		}
		if player > 0 {
			r.carryOut(player, effects)
		}
	}
	return nil
}

// carryOut lets a control show in :paused and :speed, though only a test's own steps run ticks.
func (r *testRun) carryOut(player int, effects world.Effects) {
	r.waiting = append(r.waiting, sentBy(player, effects)...)
	for _, line := range effects.Prints {
		r.opts.Print(event.Print(line))
	}
	for _, c := range effects.Controls {
		command := replica.Control(c)
		for i := range r.locals {
			if command.Control == proto.Speed {
				r.locals[i].Speed = command.Speed
			} else {
				r.locals[i].Paused = command.Control != proto.Resume
			}
		}
	}
}

// tick goes without the inputs that a host would reject or postpone.
func (r *testRun) tick(ctx context.Context) error {
	inputs := r.waiting
	r.waiting = nil
	if failure := r.w.Step(ctx, inputs...); failure != nil {
		taken, err := r.sortOut(ctx, inputs, failure)
		if err == nil {
			err = r.w.Step(ctx, taken...)
		}
		if err != nil {
			return err
		}
	}
	return r.opts.observe(ctx, r.w)
}

func (r *testRun) sortOut(ctx context.Context, inputs []world.Input, failure error) (taken []world.Input, err error) {
	verdict, err := triage.Sort(ctx, triage.Case{World: r.w, Inputs: inputs, Failure: failure})
	if err != nil {
		return nil, err
	}
	for place, in := range inputs {
		i := slices.IndexFunc(verdict.Rejections, func(r triage.Rejection) bool { return r.Place == place })
		switch {
		case i >= 0 && in.Kind == world.Join:
			return nil, fmt.Errorf("player %d cannot join: %w", in.Player, verdict.Rejections[i].Reason)
		case i >= 0:
			r.reject(in, causeOf(verdict.Rejections[i].Reason))
		case slices.Contains(verdict.Postponed, place):
			r.waiting = append(r.waiting, in)
		default:
			taken = append(taken, in)
		}
	}
	return taken, nil
}

// reject shows an input in every player's local.rejected.
func (r *testRun) reject(in world.Input, message string) {
	r.rejected++
	r.lastRejected = fmt.Sprintf("%q: %s", in.Action, message)
	for i := range r.locals {
		r.locals[i].Reject(in, message)
	}
}

// causeOf leaves out the line and the tick, on which no test should depend.
func causeOf(err error) string {
	if fault, ok := errors.AsType[*world.Error](err); ok {
		return fault.Err.Error()
	}
	return err.Error()
}
