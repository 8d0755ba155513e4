package lockstep_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/world"
)

// metered joins with ticks that take a time, which a host's do not, and adds up all that they take.
func (r *rig) metered(source string, cost, spent *atomic.Int64) *peer {
	game := func(work func(*world.Ctx) error) world.Game {
		g := parse(source)
		g.Systems = append(g.Systems, world.Go("work", work))
		return g
	}
	r.start(game(func(*world.Ctx) error { return nil }), lockstep.Options{})
	return r.joinWith(game(func(*world.Ctx) error {
		time.Sleep(time.Duration(cost.Load()))
		spent.Add(cost.Load())
		return nil
	}), faraway, lockstep.Options{})
}

func TestPredictionTakesAtMostHalfOfTheTimeHoweverOftenAPictureIsWanted(t *testing.T) {
	play(t, func(r *rig) {
		var cost, spent atomic.Int64
		cost.Store(int64(500 * time.Microsecond))
		p := r.metered(rangeSource+"-- @local\nCREATE TABLE local.n(n);\n-- @ui zoom\nINSERT INTO local.n VALUES (1);", &cost, &spent)
		p.watch(time.Second / 240)
		time.Sleep(time.Second)
		spent.Store(0)
		for range 200 {
			p.give("zoom", 0, "")
			time.Sleep(5 * time.Millisecond)
		}
		predicting := time.Duration(spent.Load() - 60*cost.Load())
		atLeast(r.T, "of a second, prediction took", predicting, 300*time.Millisecond)
		atMost(r.T, "of a second, prediction took", predicting, 510*time.Millisecond) // it may end within a picture
	})
}

func TestTicksThatTurnDearAllAtOnceAreGivenUpOn(t *testing.T) {
	play(t, func(r *rig) {
		var cost, spent atomic.Int64
		p := r.metered(rangeSource, &cost, &spent)
		p.watch(offBeat)
		time.Sleep(time.Second)
		cost.Store(int64(15 * time.Millisecond))
		for range 20 {
			start := time.Now()
			p.ask("SELECT 1")
			atMost(r.T, "a call waits", time.Since(start), 100*time.Millisecond)
			time.Sleep(tick)
		}
	})
}

func TestTheReachShortensWhenTicksAreDearAndGrowsBack(t *testing.T) {
	play(t, func(r *rig) {
		var cost, predicted atomic.Int64
		p := r.metered(rangeSource, &cost, &predicted)
		s := p.watch(offBeat)
		const span = 3 * time.Second
		for _, c := range []struct {
			cost        time.Duration
			least, most int64
		}{
			{cost: 500 * time.Microsecond, least: 12, most: 14}, {cost: 2 * time.Millisecond, least: 3, most: 3},
			{cost: 12 * time.Millisecond}, {least: 12, most: 14},
		} {
			cost.Store(int64(c.cost))
			time.Sleep(span)
			predicted.Store(0)
			before := p.Status().Tick
			frames := s.over(span)
			status := p.Status()
			atLeast(r.T, fmt.Sprint("reach at ", c.cost), status.Prediction.Reach, c.least)
			atMost(r.T, fmt.Sprint("reach at ", c.cost), status.Prediction.Reach, c.most)
			testkit.Equal(r, "shortened", status.Prediction.Shortened, c.most < 12)
			atMost(r.T, "time spent on prediction", time.Duration(predicted.Load())-time.Duration(status.Tick-before)*c.cost, span/2)
			atMost(r.T, "ticks behind the host", r.host.Status().Tick-status.Tick, 9)
			atLeast(r.T, "the shortest stride", slices.Min(strides(frames, seenFrame.moment)), 0)
			atMost(r.T, "the longest stride", slices.Max(strides(frames, seenFrame.moment)), 2.01)
		}
	})
}

func TestOneDearTickASecondSoonStopsDisturbingThePicture(t *testing.T) {
	play(t, func(r *rig) {
		game := func(cost time.Duration) world.Game {
			g := parse(rangeSource)
			g.Systems = append(g.Systems, world.Go("think", func(*world.Ctx) error { time.Sleep(cost); return nil }).Every(60))
			return g
		}
		r.start(game(0), lockstep.Options{})
		s := r.joinWith(game(20*time.Millisecond), faraway, lockstep.Options{}).watch(offBeat)
		time.Sleep(28 * time.Second)
		moves := strides(s.over(15*time.Second), seenFrame.moment)
		still := slices.DeleteFunc(moves, func(move float64) bool { return move > 0.1 })
		atMost(r.T, "frames that stand still, in 15 dear ticks", len(still), 2*15)
	})
}
