package world_test

import (
	"errors"
	"fmt"
	"slices"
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
	w, untried := fromFile(t, file), fromFile(t, file)
	w.History().Keep(1 << 20)
	for _, next := range [][]world.Input{{press}, nil, {press}} {
		mustRun(t, w.Try(background, 1, press))
		mustRun(t, w.Try(background, 1))
		errorHas(t, w.Try(background, 1, world.Input{Action: "add", X: -1}, press).Faults[0], `system "on add"`, "CHECK")
		errorHas(t, w.Try(background, 1, world.Input{Action: "dangle"}).Err, "FOREIGN KEY") // which only a commit would find
		testkit.Equal(t, "tick", w.Tick(), untried.Tick())
		testkit.Equal(t, "hash", w.Hash(), untried.Hash())
		testkit.Equal(t, "hash from scratch", restored(t, w).Hash(), untried.Hash())
		testkit.Equal(t, "the history has the next tick", w.History().TableHashes(w.Tick()+1) != nil, false)
		must(t, w.Step(background, next...))
		must(t, untried.Step(background, next...))
		testkit.Equal(t, "hash of the next tick", w.Hash(), untried.Hash())
	}
}

func mustRun(t *testing.T, trial world.Trial) {
	t.Helper()
	must(t, trial.Err)
	testkit.Equal(t, "faults", faultPlaces(trial), "[]")
}

func faultPlaces(trial world.Trial) string {
	places := []int{}
	for _, fault := range trial.Faults {
		place, _ := fault.Input()
		places = append(places, place)
	}
	return fmt.Sprint(places)
}

// blamed is the place of the input that an error of Step names, or -1.
func blamed(err error) int {
	fault, _ := errors.AsType[*world.Error](err)
	place, _ := fault.Input()
	return place
}

func TestOneTrialFindsEveryInputThatFailsUntilOneEndsTheTransaction(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE TABLE t(v UNIQUE CHECK (v >= 0));
		-- @on add
		INSERT INTO t VALUES (:x); CREATE TABLE IF NOT EXISTS made(v); INSERT INTO t VALUES (:y);
		-- @on wreck
		INSERT OR ROLLBACK INTO t VALUES (-1)`)
	add := func(x, y float64) world.Input { return world.Input{Action: "add", X: x, Y: y} }
	before := w.Hash()
	// The second takes what the first had taken before it failed.
	trial := w.Try(background, 1, add(1, -1), add(1, 2), add(3, 2), world.Input{Action: "wreck"}, add(4, 5), add(-1, 0))
	testkit.Equal(t, "faults", faultPlaces(trial), "[0 2 3]")
	errorHas(t, trial.Faults[0], "tick 1", "CHECK")
	errorHas(t, trial.Faults[1], "tick 1", "UNIQUE")
	testkit.Equal(t, "hash", restored(t, w).Hash(), before)
}

func TestATrialDrawsTheRandomNumbersOfTheFinalTick(t *testing.T) {
	w := fromFile(t, "-- @setup\nCREATE TABLE t(v CHECK (v % 2 = 0));\n-- @on toss\nINSERT INTO t VALUES (random())")
	tosses := slices.Repeat([]world.Input{{Action: "toss"}}, 6)
	failures := 0
	for range 20 {
		faults := len(w.Try(background, 1, tosses...).Faults)
		must(t, w.Step(background, tosses[faults:]...))
		failures += faults
	}
	testkit.Equal(t, "some fail and some do not", failures > 0 && failures < 120, true)
}

const counting = "-- @on count\nWITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :x) SELECT max(i) FROM n"

func TestALimitIsBlamedOnlyOnAnInputThatBreaksItAlone(t *testing.T) {
	w, err := load(counting, world.Limits{TickSteps: 1_600_000, TickTime: time.Hour})
	must(t, err)
	defer w.Close()
	light, heavy := world.Input{Action: "count", X: 1000}, world.Input{Action: "count", X: 50_000}
	endless := world.Input{Action: "count", X: 1e18}
	load := w.Try(background, 1, heavy).Load
	testkit.Equal(t, "a heavy input takes over half", load > 0.5 && load < 1, true)

	together := w.Step(background, heavy, heavy, light)
	testkit.Equal(t, "too much together", errors.Is(together, world.ErrRunaway), true)
	testkit.Equal(t, "blamed", blamed(together), -1)
	testkit.Equal(t, "blamed", blamed(w.Step(background, heavy, endless, light)), 1)

	mustRun(t, w.Try(background, 1.0/16, light))
	errorHas(t, w.Try(background, 1.0/16, heavy).Faults[0], "more than 100000 SQL steps")
}

func TestAHandlerThatReadsOtherInputsIsNotBlamed(t *testing.T) {
	w := fromFile(t, "-- @setup\nCREATE TABLE t(v CHECK (v >= 0));\n-- @on add\nINSERT INTO t SELECT min(x) FROM input")
	testkit.Equal(t, "blamed", blamed(w.Step(background, world.Input{Action: "add"}, world.Input{Action: "add", X: -1})), -1)
}

func TestATickThatRunsOutOfTimeAfterWritingAnRTreeIsRolledBack(t *testing.T) {
	const file = `-- @setup
		CREATE VIRTUAL TABLE box USING rtree(id, x0, x1, y0, y1);
		INSERT INTO box VALUES (1, 0, 1, 0, 1);
		-- @on slow
		UPDATE box SET x1 = x1 + 1 WHERE id = 1;
		WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c) SELECT count(*) FROM c`
	w, err := load(file, world.Limits{TickSteps: 1e15, TickTime: 300 * time.Millisecond})
	must(t, err)
	defer w.Close()
	before := w.Hash()
	err = w.Step(background, world.Input{Action: "slow"})
	errorHas(t, err, "still running after 300ms")
	testkit.Equal(t, "blamed", blamed(err), 0)
	testkit.Equal(t, "hash of a snapshot", restored(t, w).Hash(), before)
	must(t, w.Step(background))
}

func TestRejectTurnsDownItsOwnInputWithAReason(t *testing.T) {
	w := fromFile(t, `-- @setup
CREATE TABLE sold(n);
-- @on buy
INSERT INTO sold VALUES (:x); SELECT reject(iif(:x > 1, 'too dear', NULL))`)
	trial := w.Try(background, 1, world.Input{Action: "buy", X: 1}, world.Input{Action: "buy", X: 2})
	testkit.Equal(t, "faults", len(trial.Faults), 1)
	testkit.Equal(t, "the reason", trial.Faults[0].Err.Error(), "too dear")
	must(t, w.Step(background, world.Input{Action: "buy", X: 1}))
	expect(t, w, "SELECT count(*) FROM sold", "1")
}
