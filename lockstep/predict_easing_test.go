package lockstep_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/world"
)

func TestACorrectionIsEasedAndALeapIsNot(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource), lockstep.Options{})
		rival := r.join("rival", nearby)
		p, s := r.predicting(lockstep.Options{})
		movesOf := func(leap float64) (moves []float64, worst float64) {
			first := len(s.all()) - 1
			rival.give("leap", leap, "")
			for range 60 {
				time.Sleep(tick)
				worst = max(worst, p.Status().Prediction.Error)
			}
			moves = strides(s.all()[first:], func(f seenFrame) float64 { return f.runner(1) })
			return slices.DeleteFunc(moves, func(move float64) bool { return math.Abs(move) < 1 }), worst
		}
		moves, worst := movesOf(100)
		testkit.Equal(r, "the error", worst, 100)
		atLeast(r.T, "frames for a correction", len(moves), 3)
		atMost(r.T, "frames for a correction", len(moves), 8)
		atMost(r.T, "the longest stride", slices.Max(moves), 60)
		testkit.Equal(r, "where it ends", s.latest().runner(1), 100)
		testkit.Equal(r, "the error at last", p.Status().Prediction.Error, 0)

		moves, _ = movesOf(900)
		testkit.Equal(r, "the strides of a leap", fmt.Sprint(moves), "[900]")
	})
}

func TestAShotThatWasPredictedUnderAnotherIDDoesNotFly(t *testing.T) {
	for name, drawing := range map[string]time.Duration{"drawn twice": 0, "too dear to draw twice": 4 * time.Millisecond} {
		t.Run(name, func(t *testing.T) {
			play(t, func(r *rig) {
				game := parse(rangeSource)
				game.Draw = append(game.Draw, world.DrawGo(func(*world.View) ([]world.Shape, error) { time.Sleep(drawing); return nil, nil }))
				r.start(game, lockstep.Options{})
				rival := r.join("rival", nearby)
				p, s := r.predicting(lockstep.Options{})
				ids := map[int64]bool{}
				for _, f := range s.during(time.Second, func() {
					p.give("fire", 100, "")
					rival.give("fire", 200, "") // near enough to be eased, were it the same thing
				}) {
					for _, shot := range f.layer(shotLayer) {
						testkit.Equal(r, fmt.Sprint("a shot at ", shot.X), shot.X == 100 || shot.X == 200, true)
						ids[shot.ID] = ids[shot.ID] || shot.X == 100
					}
				}
				testkit.Equal(r, "the ids that its own shot has had", fmt.Sprint(ids), "map[1:true 2:true]")
			})
		})
	}
}

func TestAMineThatIsLateAndSoLosesItsIDDoesNotFly(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(strings.Replace(rangeSource, "y = y + 2", "y = y", 1)), lockstep.Options{})
		rival := r.join("rival", nearby)
		p, s := r.predicting(lockstep.Options{})
		for _, f := range s.during(time.Second, func() {
			p.link.Set(netsimQuality(300, 0))
			p.give("fire", 100, "")
			time.Sleep(5 * time.Millisecond)
			p.link.Set(faraway)
			time.Sleep(125 * time.Millisecond)
			rival.give("fire", 300, "")
		}) {
			for _, mine := range f.layer(shotLayer) {
				testkit.Equal(r, fmt.Sprint("a mine at ", mine.X), mine.X == 100 || mine.X == 300, true)
			}
		}
		testkit.Equal(r, "the mines, in order", p.ask("SELECT group_concat(x) FROM shot"), "300.0,100.0")
	})
}

func TestAShapeAtInfinityLeavesTheErrorANumber(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource+"SELECT 'circle' AS shape, 1 AS id, 1e999 AS x;"), lockstep.Options{})
		p, _ := r.predicting(lockstep.Options{})
		for range 30 {
			time.Sleep(tick)
			testkit.Equal(r, "the error, which JSON must be able to hold", p.Status().Prediction.Error, 0)
		}
	})
}
