package lockstep_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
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
		moves := strides(s.over(5*time.Second), func(f seenFrame) float64 { return f.layer(clockLayer)[0].X })
		atLeast(r.T, "the shortest stride, of 10", slices.Min(moves), 8)
		atMost(r.T, "the longest", slices.Max(moves), 12)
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
		r.start(parse(rangeSource), lockstep.Options{})
		p, s := r.predicting(lockstep.Options{})
		for _, f := range s.during(time.Second, func() { p.give("fire", 50, "") }) {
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
	play(t, func(r *rig) {
		r.start(parse(rangeSource), lockstep.Options{})
		p, s := r.predicting(lockstep.Options{})
		frames := s.during(2*time.Second, func() { p.link.Set(cut) })
		last := frames[len(frames)-1]
		stopped := slices.IndexFunc(frames, func(f seenFrame) bool { return f.Tick == last.Tick })
		atMost(r.T, "it went on for", frames[stopped].at.Sub(frames[0].at), 350*time.Millisecond) // 100 ms of ticks were on their way
		atLeast(r.T, "the shortest stride", slices.Min(strides(frames, seenFrame.moment)), 0)
		p.link.Set(faraway)
		p.until("caught up", func(status event.Status) bool { return status.Tick > r.host.Status().Tick-20 })
		time.Sleep(4 * time.Second)
		atLeast(r.T, "reach", p.reach(s), 10)
		atMost(r.T, "reach", p.reach(s), 16)
	})
}

func TestTheReachShortensWhenTicksAreDearAndGrowsBack(t *testing.T) {
	play(t, func(r *rig) {
		var cost, predicted atomic.Int64
		game := func(work func(*world.Ctx) error) world.Game {
			g := parse(rangeSource)
			g.Systems = append(g.Systems, world.Go("work", work))
			return g
		}
		r.start(game(func(*world.Ctx) error { return nil }), lockstep.Options{})
		p := r.joinWith(game(func(*world.Ctx) error {
			time.Sleep(time.Duration(cost.Load()))
			predicted.Add(cost.Load())
			return nil
		}), faraway, lockstep.Options{})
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

func TestAnInputThatWillBeRejectedIsPredictedInSilence(t *testing.T) {
	inputs := map[string]world.Input{
		"in its handler": {Action: "fire", Y: -1}, "in a system": {Action: "poison"}, "as a runaway": {Action: "spin"},
	}
	for name, in := range inputs {
		t.Run(name, func(t *testing.T) {
			play(t, func(r *rig) {
				r.start(parse(rangeSource), lockstep.Options{Limits: world.Limits{TickSteps: 1e6}})
				p, s := r.predicting(lockstep.Options{})
				frames := s.during(time.Second, func() { must(r, p.Send(in)) })
				testkit.Equal(r, "rejected", next[event.Rejected](p).Action, in.Action)
				testkit.Equal(r, "errors", fmt.Sprint(all[event.Error](p)), "[]")
				for _, f := range frames {
					must(r, f.Err)
				}
				if in.Action != "spin" {
					atLeast(r.T, "the shortest stride", slices.Min(strides(frames, seenFrame.moment)), 0.9)
				}
				time.Sleep(3 * time.Second)
				atLeast(r.T, "reach afterwards", p.reach(s), 10)
				r.agree(p)
			})
		})
	}
}

func TestADrawingThatFailsOnlyInAPredictionGoesUntold(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(rangeSource+`SELECT 'blob' AS shape FROM shot WHERE x = 13;
			-- @system race
			SELECT abs(-9223372036854775807 - 1) FROM shot, Runner WHERE shot.x = 13 AND Runner.x > 0;`), lockstep.Options{})
		rival := r.join("rival", netsim.Quality{})
		p, s := r.predicting(lockstep.Options{})
		frames := s.during(time.Second, func() {
			p.give("fire", 13, "")
			rival.give("leap", 1, "") // which gets there first
		})
		next[event.Rejected](p)
		testkit.Equal(r, "errors", fmt.Sprint(all[event.Error](p)), "[]")
		for _, f := range frames {
			must(r, f.Err)
		}
	})
}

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

// noisy is the range with sounds, and a frame system that would notice a predicted world.
func noisy() world.Game {
	game := parse(rangeSource + `
-- @local
CREATE TABLE local.seen(id PRIMARY KEY);
-- @frame
SELECT print('seen', id, x) FROM shot WHERE id NOT IN local.seen;
INSERT OR IGNORE INTO local.seen SELECT id FROM shot;
-- @audio
SELECT 'bang' AS sound, x, y FROM shot WHERE y = 2;`)
	game.Assets = []asset.Asset{asset.Sound("bang", "bang.wav")}
	game.Files = fstest.MapFS{"bang.wav": {Data: testkit.WAV(8000, 80, math.Sin)}}
	return game
}

// Every peer of one session must have the same history, whether it predicts or not.
func TestPredictionChangesNoHashEventPrintOrSound(t *testing.T) {
	for seed := range uint64(sized(3, 30)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			play(t, func(r *rig) {
				random := rand.New(rand.NewPCG(seed, 0))
				r.start(noisy(), lockstep.Options{Seed: seed, Wait: 2})
				link := netsimQuality(50+random.IntN(300), random.IntN(6))
				files := [2]string{filepath.Join(r.dir, "with.tick"), filepath.Join(r.dir, "without.tick")}
				with := r.joinWith(noisy(), link, lockstep.Options{Debug: true, Record: files[0]})
				without := r.joinWith(noisy(), link, lockstep.Options{Debug: true, Record: files[1], NoPredict: true})
				screens := map[*peer]*screen{with: with.watch(offBeat), without: without.watch(offBeat)}
				time.Sleep(time.Second)
				actions := []string{"fire", "fire", "leap", "run", "poison"}
				const count = 80
				for range count {
					in := world.Input{Kind: world.InputKind(random.IntN(3)), Action: actions[random.IntN(len(actions))]}
					in.X, in.Y = float64(random.IntN(500)), float64(-random.IntN(4)/3)
					must(r, with.Send(in))
					must(r, without.Send(in))
					time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond)
				}
				atLeast(r.T, "reach", with.reach(screens[with]), 1)
				time.Sleep(3 * time.Second)
				r.agree(with, without)

				histories := map[*peer][]string{}
				for p, s := range screens {
					testkit.Equal(r, "inputs settled", len(all[event.Applied](p))+len(all[event.Rejected](p)), count)
					histories[p] = historyOf(p, s)
				}
				for i, want := range histories[without] {
					testkit.Equal(r, "what it was told", histories[with][i], want)
				}
				testkit.Has(r, fmt.Sprint(histories[with]), "fired", "seen", "bang", "CHECK")
				for _, p := range []*peer{with, without} {
					testkit.Equal(r, "desyncs", len(all[event.Desync](p)), 0)
					must(r, p.Close())
				}
				check.Replay(r, noisy(), files[0])
				testkit.Equal(r, "the same recorded hashes", maps.Equal(recordedHashes(r, files[0]), recordedHashes(r, files[1])), true)
			})
		})
	}
}

func recordedHashes(r *rig, path string) map[int64]uint64 {
	file, err := record.Open(path, world.Limits{})
	must(r, err)
	defer file.Close()
	hashes, err := file.Hashes()
	must(r, err)
	return hashes
}

// historyOf words the prints of systems and of frames, the sounds, the rejections and the errors.
func historyOf(p *peer, s *screen) []string {
	var ofTicks, ofFrames, sounds, rejected []string
	for _, line := range all[event.Print](p) {
		if line.System == "@frame" { // its tick is that of a frame
			ofFrames = append(ofFrames, line.Text)
		} else {
			ofTicks = append(ofTicks, fmt.Sprint(line))
		}
	}
	for _, f := range s.all() {
		for _, sound := range f.Sounds {
			sounds = append(sounds, fmt.Sprint(sound))
		}
	}
	for _, e := range all[event.Rejected](p) {
		rejected = append(rejected, e.Action+": "+e.Reason)
	}
	slices.Sort(rejected) // which of a tick's inputs is judged first may differ
	return []string{fmt.Sprint(ofTicks), fmt.Sprint(ofFrames), fmt.Sprint(sounds), fmt.Sprint(rejected), fmt.Sprint(all[event.Error](p))}
}
