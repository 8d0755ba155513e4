package checker

import (
	"context"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// Timings is where a tick's time goes, as means per tick.
type Timings struct {
	TicksPerSecond float64       `json:"ticks_per_second"`
	Tick           time.Duration `json:"tick_ns"`
	Hash           time.Duration `json:"hash_ns"`
	Systems        []event.Cost  `json:"systems"`
	// MaxSpeed is the rate as a multiple of the game's own.
	MaxSpeed float64 `json:"max_speed"`
	Ticks    int64   `json:"ticks"`
}

// Kind implements event.Event.
func (Timings) Kind() string { return "bench" }

// Bench times a game with bots playing. The bots' own time does not count.
func Bench(ctx context.Context, game world.Game, opts Options) (Timings, error) {
	w, err := world.New(ctx, game, world.Options{Seed: opts.Seed, Limits: opts.Limits})
	if err != nil {
		return Timings{}, err
	}
	defer w.Close()
	opts = opts.withDefaults(w.Game())
	players := newPlayers(w, opts)
	setupHashing := w.Costs().Hashing
	var total time.Duration
	for w.Tick() < opts.Ticks {
		inputs, err := players.next(ctx)
		if err != nil {
			return Timings{}, err
		}
		start := time.Now()
		_, err = players.step(ctx, inputs, func(inputs []world.Input) error { return w.Step(ctx, inputs...) })
		total += time.Since(start)
		if err != nil {
			return Timings{}, err
		}
		opts.Progress(w.Tick(), opts.Ticks)
	}
	ticks := time.Duration(opts.Ticks)
	rate := float64(opts.Ticks) / max(total, 1).Seconds()
	costs := w.Costs()
	t := Timings{
		TicksPerSecond: rate,
		Tick:           total / ticks,
		Hash:           (costs.Hashing - setupHashing) / ticks,
		Systems:        []event.Cost{},
		MaxSpeed:       rate / float64(w.Game().Hz),
		Ticks:          opts.Ticks,
	}
	for i, system := range game.Systems {
		t.Systems = append(t.Systems, event.Cost{Name: system.Name(), Time: costs.Systems[i] / ticks})
	}
	return t, nil
}

// Table is the timings for people.
func (t Timings) Table() (rows [][]string, summary string) {
	rows = [][]string{{"part", "µs a tick", "share"}}
	add := func(name string, took time.Duration) {
		percent := 100 * float64(took) / float64(max(t.Tick, 1))
		rows = append(rows, []string{name, fmt.Sprintf("%9.1f", took.Seconds()*1e6), fmt.Sprintf("%4.0f%%", percent)})
	}
	rest := t.Tick - t.Hash
	for _, system := range t.Systems {
		add(system.Name, system.Time)
		rest -= system.Time
	}
	add("(hash)", t.Hash)
	add("(inputs, commit)", max(rest, 0))
	add("(whole tick)", t.Tick)
	return rows, fmt.Sprintf("%.0f ticks a second over %d ticks: enough for %.1fx on this machine", t.TicksPerSecond, t.Ticks, t.MaxSpeed)
}
