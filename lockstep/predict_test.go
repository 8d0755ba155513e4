package lockstep_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

// rangeSource has a runner for each player, on a line of its own, and shots that start where their input says.
const rangeSource = `-- @game range
-- @predict
-- @setup
CREATE VIRTUAL TABLE Runner USING component(player INTEGER, x REAL);
CREATE TABLE shot(id INTEGER PRIMARY KEY AUTOINCREMENT, x REAL, y REAL CHECK (y >= 0));
INSERT INTO entity(name) SELECT 'runner' FROM generate_series(1, 4);
INSERT INTO Runner SELECT id, id, 0 FROM entity;
CREATE TABLE stamp(tick);
-- @on stamp
INSERT INTO stamp SELECT tick FROM time;
-- @on fire
INSERT INTO shot(x, y) VALUES (:x, :y);
SELECT print('fired', :player, :x, random());
-- @on leap
UPDATE Runner SET x = x + :x WHERE player = :player;
-- @on undo
INSERT OR ROLLBACK INTO shot(y) VALUES (-1);
-- @on spin
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n;
-- @system run
UPDATE Runner SET x = x + 5 WHERE player IN (SELECT player_id FROM held WHERE action = 'run');
-- @system fly
UPDATE shot SET y = y + 2;
DELETE FROM shot WHERE y > 200;
-- @system fragile
SELECT abs(-9223372036854775807 - 1) FROM input WHERE action = 'poison';
-- @draw
SELECT 'rect' AS shape, entity_id AS id, x, 100 * player AS y FROM Runner;
SELECT 'circle' AS shape, id, x, y FROM shot;
SELECT 'line' AS shape, 1 AS id, 10 * tick AS x FROM time;
SELECT 'text' AS shape, action AS text FROM local.pending;
SELECT 'text' AS shape, tick AS x FROM stamp;
`

// The layers of that drawing.
const (
	runnerLayer = iota
	shotLayer
	clockLayer
	pendingLayer
	stampLayer
)

func (f seenFrame) runner(player int) float64 {
	return f.find(func(s world.Shape) bool { return s.Layer == runnerLayer && s.ID == int64(player) }).X
}

func (f seenFrame) layer(layer int) []world.Shape {
	return slices.DeleteFunc(slices.Clone(f.Shapes), func(s world.Shape) bool { return s.Layer != layer })
}

// moment is the time that the frame's shapes show, in ticks.
func (f seenFrame) moment() float64 { return f.layer(clockLayer)[0].X / 10 }

// predicting joins at 200 ms, and returns once the picture is ahead.
func (r *rig) predicting(opts lockstep.Options) (*peer, *screen) {
	p := r.joinWith(r.host.Game(), faraway, opts)
	s := p.watch(offBeat)
	time.Sleep(time.Second)
	return p, s
}

func (p *peer) press(action string) {
	must(p.t, p.Send(world.Input{Kind: world.Press, Action: action}))
}

// reach is measured against the real world, and not taken from the status.
func (p *peer) reach(s *screen) int64 { return s.latest().Tick - p.Status().Tick }

// stamp sends an input, and returns the tick that the first frame to show it gives it, and how long that took.
func (p *peer) stamp(s *screen) (int64, time.Duration) {
	start := time.Now()
	frames := s.during(403*time.Millisecond, func() { p.give("stamp", 0, "") })
	earlier := len(frames[0].layer(stampLayer))
	first := frames[slices.IndexFunc(frames, func(f seenFrame) bool { return len(f.layer(stampLayer)) > earlier })]
	return int64(first.layer(stampLayer)[earlier].X), first.at.Sub(start)
}

// strides lists how far something has moved from each frame to the next.
func strides(frames []seenFrame, place func(seenFrame) float64) (moves []float64) {
	for i := 1; i < len(frames); i++ {
		moves = append(moves, place(frames[i])-place(frames[i-1]))
	}
	return moves
}

func TestThePictureIsARoundTripAheadAndEvenThroughLoss(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource), lockstep.Options{})
		p, s := r.predicting(lockstep.Options{})
		atLeast(r.T, "reach", p.Status().Prediction.Reach, 12)
		atMost(r.T, "reach", p.Status().Prediction.Reach, 14) // with the buffer, and a frame
		p.link.Set(netsimQuality(200, 2))
		moves := strides(s.over(5*time.Second), seenFrame.moment)
		atLeast(r.T, "the shortest stride", slices.Min(moves), 0.8)
		atMost(r.T, "the longest", slices.Max(moves), 1.2)
	})
}

func TestPredictedMotionKeepsToTheTimeAtAnyRateOfFrames(t *testing.T) {
	for _, c := range []struct {
		hz            int
		frame, jitter time.Duration
	}{
		{hz: 60, frame: 16 * time.Millisecond, jitter: 2 * time.Millisecond}, {hz: 60, frame: 20 * time.Millisecond},
		{hz: 60, frame: time.Second / 144}, {hz: 144, frame: offBeat}, {hz: 10, frame: offBeat},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(parse(fmt.Sprintf("-- @hz %d\n%s", c.hz, rangeSource)), lockstep.Options{})
				random := rand.New(rand.NewPCG(1, 0))
				s := r.join("ada", faraway).watchUnevenly(func() time.Duration { return c.frame + time.Duration(random.Int64N(int64(c.jitter)+1)) })
				time.Sleep(time.Second)
				start := time.Now()
				drift := strides(s.over(2*time.Second), func(f seenFrame) float64 { return f.moment()/float64(c.hz) - f.at.Sub(start).Seconds() })
				worst := time.Duration(max(slices.Max(drift), -slices.Min(drift)) * float64(time.Second))
				atMost(r.T, "the most that a frame's motion is off by", worst, c.jitter+time.Millisecond)
			})
		})
	}
}

func TestThePictureDoesNotGoBackAtAControlAndEndsOnTheRealWorld(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource), lockstep.Options{Ticks: 240})
		p, s := r.predicting(lockstep.Options{})
		for _, speed := range []float64{1, 0.8, 1} {
			moves := strides(s.during(700*time.Millisecond, func() { must(r, p.SetSpeed(speed)) }), seenFrame.moment)
			atLeast(r.T, "the shortest stride", slices.Min(moves), 0)
		}
		must(r, p.Wait(background))
		time.Sleep(time.Second)
		testkit.Equal(r, "the last picture", s.latest().moment(), 240)
		testkit.Equal(r, "its status", p.Status().Prediction, event.Prediction{})
	})
}

func TestAnOwnInputIsPredictedInTheTickThatItGets(t *testing.T) {
	for _, speed := range []float64{1, 0.25} {
		t.Run(fmt.Sprint(speed, "x"), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(parse(rangeSource), lockstep.Options{Speed: speed})
				p, s := r.predicting(lockstep.Options{})
				exact := 0
				for range 20 {
					predicted, _ := p.stamp(s)
					off := predicted - next[event.Applied](p).Tick
					atMost(r.T, "ticks off", max(off, -off), 1)
					if off == 0 {
						exact++
					}
				}
				atLeast(r.T, "exact, of 20", exact, 17)
			})
		})
	}
}

func TestWhatIsPredictedIsNoLongerDrawnAsPending(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource+"SELECT 'rect' AS shape WHERE :pending > (SELECT count(*) FROM local.pending);"), lockstep.Options{})
		p, s := r.predicting(lockstep.Options{})
		for _, f := range s.during(time.Second, func() { p.give("fire", 50, "") }) {
			testkit.Equal(r, "signs of a count that differs from the table", len(f.layer(stampLayer+1)), 0)
			testkit.Equal(r, "a shot and its order at once", len(f.layer(shotLayer))+len(f.layer(pendingLayer)) > 1, false)
		}
		p.give("fire", 50, "")
		time.Sleep(4 * tick)
		testkit.Equal(r, "shots drawn", len(s.latest().layer(shotLayer)), 2)
		testkit.Equal(r, "what a view sees", p.ask("SELECT count(*), (SELECT count(*) FROM local.pending) FROM shot"), "1 1")
	})
}

func TestOnlyAPlayerAtUpTo1xPredicts(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource), lockstep.Options{})
		p, s := r.predicting(lockstep.Options{})
		isOff := func(why string, p *peer, s *screen) {
			time.Sleep(time.Second)
			atMost(r.T, "reach "+why, p.reach(s), 0)
			testkit.Equal(r, "the status "+why, p.Status().Prediction, event.Prediction{})
		}
		isOn := func(why string) {
			time.Sleep(time.Second)
			atLeast(r.T, "reach "+why, p.reach(s), 10)
		}
		p.press("run")
		time.Sleep(300 * time.Millisecond)
		must(r, p.Pause())
		isOff("in a pause", p, s)
		testkit.Equal(r, "the paused picture", fmt.Sprint(s.latest().runner(1)), p.ask("SELECT x FROM Runner WHERE player = 1"))
		must(r, p.Resume())
		isOn("after it")
		must(r, p.SetSpeed(2))
		isOff("at 2x", p, s)
		must(r, p.SetSpeed(1))
		isOn("back at 1x")

		spectator, seen := r.predicting(lockstep.Options{Spectate: true})
		isOff("of a spectator", spectator, seen)
		declining, seen := r.predicting(lockstep.Options{NoPredict: true})
		isOff("with NoPredict", declining, seen)
		near := r.join("near", netsim.Quality{RoundTrip: time.Millisecond})
		isOff("next to the host", near, near.watch(offBeat))
	})
}

func TestAReloadTurnsPredictionOnAndOff(t *testing.T) {
	play(t, func(r *rig) {
		plain := parse(rangeSource[:len("-- @game range\n")] + rangeSource[len("-- @game range\n-- @predict\n"):])
		testkit.Equal(r, "the rules", plain.Identity(), parse(rangeSource).Identity())
		r.start(plain, lockstep.Options{})
		p, s := r.predicting(lockstep.Options{})
		atMost(r.T, "reach without @predict", p.reach(s), 0)
		must(r, r.host.Reload(background, parse(rangeSource)))
		time.Sleep(time.Second)
		atLeast(r.T, "reach with it", p.reach(s), 10)
		must(r, r.host.Reload(background, plain))
		time.Sleep(time.Second)
		atMost(r.T, "reach without it again", p.reach(s), 0)
	})
}

func TestThePictureStopsSoonAfterTheLinkIsLostAndGoesOnWithIt(t *testing.T) {
	for _, outage := range []time.Duration{1500 * time.Millisecond, 7 * time.Second} { // the longer takes a new link
		t.Run(outage.String(), func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(parse(rangeSource), lockstep.Options{})
				p, s := r.predicting(lockstep.Options{})
				frames := s.during(outage, func() { p.link.Set(cut) })
				last := frames[len(frames)-1]
				stopped := slices.IndexFunc(frames, func(f seenFrame) bool { return f.Tick == last.Tick })
				atMost(r.T, "it went on for", frames[stopped].at.Sub(frames[0].at), 350*time.Millisecond) // 100 ms of ticks were on their way
				frames = slices.Concat(frames, s.during(8*time.Second, func() { p.link.Set(faraway) }))
				atLeast(r.T, "the shortest stride", slices.Min(strides(frames, func(f seenFrame) float64 { return float64(f.Tick) })), 0)
				atLeast(r.T, "reach", p.reach(s), 10)
				atMost(r.T, "reach", p.reach(s), 16)
			})
		})
	}
}
