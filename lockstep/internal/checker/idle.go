package checker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world"
)

// activity notes which systems change a row. A check of a game that never leaves its lobby says little, and should say so.
type activity struct {
	w *world.World
	// before holds the tables as the running system found them.
	before world.TableHashes
	// changedOn is the last tick on which each system changed one.
	changedOn map[string]int64
}

func watchActivity(w *world.World) *activity {
	a := &activity{w: w, changedOn: map[string]int64{}}
	w.Probe.AfterInputs = func() { a.before = w.TableHashes() }
	return a
}

func (a *activity) afterSystem(system string) {
	after := a.w.TableHashes()
	// The time is written anew for a system with an interval.
	if slices.ContainsFunc(a.before.Differing(after), func(table string) bool { return table != "time" }) {
		a.changedOn[system] = a.w.Tick() + 1
	}
	a.before = after
}

// verdict lists the idle systems, and says whether they are worth a warning. A few that wait for a rare event are not:
// it takes most of them, or a world that stood still for the second half of the run.
func (a *activity) verdict() (idle []string, worthWarning bool) {
	systems, latest := 0, int64(0)
	for _, system := range a.w.Game().Systems {
		changedOn := a.changedOn[system.Name()]
		if changedOn == 0 && system.Action() != "" { // it may only be that no bot sends its action
			continue
		}
		systems++
		latest = max(latest, changedOn)
		if changedOn == 0 {
			idle = append(idle, system.Name())
		}
	}
	return idle, len(idle) > 0 && (2*len(idle) > systems || latest <= a.w.Tick()/2)
}

func (a *activity) warnings() []string {
	idle, worthWarning := a.verdict()
	if !worthWarning {
		return nil
	}
	const text = "these systems changed no row in %d ticks, so the result says little of them: %s; " +
		"if the game waits for something, give it a @bot that does that, more --players or more --ticks"
	return []string{fmt.Sprintf(text, a.w.Tick(), strings.Join(idle, ", "))}
}

// findIdle plays a game only to see its activity, and stops once no system is idle.
func findIdle(ctx context.Context, game world.Game, opts Options) ([]string, error) {
	w, err := world.New(ctx, game, world.Options{Seed: opts.Seed, Limits: opts.Limits})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	players, seen := newPlayers(w, opts), watchActivity(w)
	for w.Tick() < opts.Ticks {
		inputs, err := players.next(ctx)
		if err == nil {
			_, err = players.step(ctx, inputs, func(inputs []world.Input) error { return traced(ctx, w, inputs, seen.afterSystem) })
		}
		if idle, _ := seen.verdict(); err != nil || len(idle) == 0 {
			return nil, err
		}
	}
	return seen.warnings(), nil
}
