package world_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestATriedTickLeavesNoTrace(t *testing.T) {
	const file = `-- @setup
		CREATE TABLE t(id INTEGER PRIMARY KEY, v CHECK (v >= 0)); CREATE TABLE later(id REFERENCES t DEFERRABLE INITIALLY DEFERRED);
		-- @on add
		INSERT INTO entity(name) VALUES (random()); INSERT INTO t(v) VALUES (:x); CREATE TABLE IF NOT EXISTS made(v);
		-- @on dangle
		INSERT INTO later VALUES (99)`
	press := world.Input{Kind: world.Press, Player: 1, Action: "add", X: 1}
	for name, try := range map[string]func(*world.World, context.Context, ...world.Input) error{
		"Try": (*world.World).Try, "TryBriefly": (*world.World).TryBriefly,
	} {
		t.Run(name, func(t *testing.T) {
			w, untried := fromFile(t, file), fromFile(t, file)
			w.History().Keep(1 << 20)
			for _, next := range [][]world.Input{{press}, nil, {press}} {
				must(t, try(w, background, press))
				must(t, try(w, background))
				errorHas(t, try(w, background, world.Input{Action: "add", X: -1}), `system "on add"`, "CHECK")
				errorHas(t, try(w, background, world.Input{Action: "dangle"}), "FOREIGN KEY") // which only a commit would find
				testkit.Equal(t, "tick", w.Tick(), untried.Tick())
				testkit.Equal(t, "hash", w.Hash(), untried.Hash())
				testkit.Equal(t, "hash from scratch", restored(t, w).Hash(), untried.Hash())
				testkit.Equal(t, "the history has the next tick", w.History().TableHashes(w.Tick()+1) != nil, false)

				must(t, w.Step(background, next...))
				must(t, untried.Step(background, next...))
				testkit.Equal(t, "hash of the next tick", w.Hash(), untried.Hash())
			}
		})
	}
}

func TestABriefTryAllowsLittleMoreThanTheLastTickTook(t *testing.T) {
	const file = "-- @on count\nWITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :x) SELECT max(i) FROM n"
	w, err := load(file, world.Limits{TickSteps: 1_600_000, TickTime: time.Hour})
	must(t, err)
	defer w.Close()
	light, heavy := world.Input{Action: "count", X: 1000}, world.Input{Action: "count", X: 20_000}
	must(t, w.TryBriefly(background, light))
	err = w.TryBriefly(background, heavy)
	errorHas(t, err, "more than 100000 SQL steps")
	testkit.Equal(t, "is a limit", errors.Is(err, world.ErrLimit), true)

	must(t, w.Step(background, heavy))
	must(t, w.TryBriefly(background, heavy))
	steps(t, w, 1)
	errorHas(t, w.TryBriefly(background, heavy), "more than 100000 SQL steps")
	must(t, w.Try(background, heavy))
}
