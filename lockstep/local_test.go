package lockstep_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
)

const refresh = time.Second / 60

// markerSource draws, after tally's dots, a mark where the player has clicked and a line for each input that is on its way.
const markerSource = tallySource + `
-- @map 4000 4000
-- @local
CREATE TABLE local.mark(x); INSERT INTO mark VALUES (0);
-- @ui mark
UPDATE mark SET x = :x;
-- @ui order
INSERT INTO local.send(action, data) SELECT 'say', 'to ' || x FROM mark;
-- @ui clock
INSERT INTO local.control VALUES (:data, :x);
-- @ui right
-- @frame
UPDATE local.camera SET x = x + 600 * :dt WHERE 'right' IN local.down;
-- @draw
SELECT 'rect' AS shape, x, :player AS y FROM mark;
SELECT 'text' AS shape, data AS text FROM local.pending;
`

// shown words the shapes of a frame that come from local.
func shown(frame *lockstep.Frame) string {
	var words []string
	for _, s := range frame.Shapes {
		switch s.Kind {
		case world.Rect:
			words = append(words, fmt.Sprintf("mark %v for %v", s.X, s.Y))
		case world.Text:
			words = append(words, s.Text)
		}
	}
	return strings.Join(words, ", ")
}

// watch asks for frames as a window would, and returns the last.
func watch(source interface{ Frame(*lockstep.Frame) }, frames int) *lockstep.Frame {
	var frame lockstep.Frame
	for range frames {
		time.Sleep(refresh)
		source.Frame(&frame)
	}
	return &frame
}

func (p *peer) give(action string, x float64, data string) {
	must(p.t, p.Send(world.Input{Action: action, X: x, Data: data}))
}

func TestTargetAUIActionShowsInTheNextFrameWhateverTheRoundTrip(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(markerSource), lockstep.Options{})
		for i, roundTrip := range []time.Duration{20 * time.Millisecond, 200 * time.Millisecond, time.Second} {
			p := r.join(fmt.Sprint("p", i), netsim.Quality{RoundTrip: roundTrip})
			watch(p, 3)
			slowest := 0
			for x := 1; x <= 50; x++ {
				p.give("mark", float64(x), "")
				p.Frame(new(lockstep.Frame)) // of the refresh in which the key was read
				frames := 1
				for frames < 100 && !strings.HasPrefix(shown(watch(p, 1)), fmt.Sprint("mark ", x, " ")) {
					frames++
				}
				slowest = max(slowest, frames)
			}
			atMost(r.T, fmt.Sprint("frames until a UI action shows, at a round trip of ", roundTrip), slowest, 1)
			testkit.Equal(r, "inputs that were sent", len(all[event.Applied](p)), 0)
		}
	})
}

func TestWhilePausedAPlayerScrollsSelectsAndOrdersAndNoHashChanges(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(markerSource), lockstep.Options{})
		ada, bob := r.join("ada", faraway), r.join("bob", nearby)
		paused := r.agree(ada, bob)
		start := watch(ada, 2).View
		must(r, ada.Send(world.Input{Kind: world.Press, Action: "right"}))
		watch(ada, 30)
		must(r, ada.Send(world.Input{Kind: world.Release, Action: "right"}))
		watch(ada, 2)
		ada.give("mark", 7, "")
		testkit.Equal(r, "ada's picture", shown(watch(ada, 1)), "mark 7 for 1")
		ada.give("order", 0, "")
		frame := watch(ada, 60)
		atLeast(r.T, "scrolled", frame.View.X-start.X, 290)
		atMost(r.T, "scrolled", frame.View.X-start.X, 310)
		testkit.Equal(r, "ada's picture", shown(frame), "mark 7 for 1, to 7.0")
		testkit.Equal(r, "bob's picture", shown(watch(bob, 2)), "mark 0 for 2")
		testkit.Equal(r, "the hash", r.agree(ada, bob).Hash, paused.Hash)

		ada.give("clock", 3, "step")
		next[event.Applied](ada)
		bob.until("three ticks on", func(s event.Status) bool { return s.Paused && s.Tick == paused.Tick+3 })
		testkit.Equal(r, "the order", bob.ask("SELECT player, data FROM said"), "1 to 7.0")
		testkit.Equal(r, "ada's picture", shown(watch(ada, 2)), "mark 7 for 1")
		ada.give("clock", 4, "speed")
		ada.give("clock", 0, "resume")
		bob.until("running at 4x", func(s event.Status) bool { return !s.Paused && s.Speed == 4 })
	})
}

func TestLocalOutlivesARepairAndAReload(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(parse(markerSource), lockstep.Options{})
		ada := r.joinWith(world.Game{}, nearby, lockstep.Options{})
		ada.give("mark", 7, "")
		must(r, ada.Corrupt(background, "UPDATE dot SET n = 9"))
		next[event.Resynced](ada)
		testkit.Equal(r, "after a repair", shown(watch(ada, 2)), "mark 7 for 1")

		must(r, host.Reload(background, parse(strings.Replace(markerSource, "rand(id)", "2", 1))))
		next[event.Reloaded](ada)
		testkit.Equal(r, "after an upgrade", shown(watch(ada, 2)), "mark 7 for 1")

		must(r, host.Reload(background, parse(strings.Replace(markerSource, "mark VALUES (0)", "mark VALUES (5)", 1))))
		next[event.Reloaded](ada)
		testkit.Equal(r, "after a change to @local", shown(watch(ada, 2)), "mark 5 for 1")
	})
}

// replayFrames gives a replay the public type of frame.
type replayFrames struct{ *replay.Replay }

func (r replayFrames) Frame(f *lockstep.Frame) { r.Replay.Frame((*present.Frame)(f)) }

func TestASpectatorAndAReplayHaveTheirOwnStateAndSendNothing(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "game.tick")
		host := r.start(parse(markerSource), lockstep.Options{Record: path})
		eve := r.joinWith(world.Game{}, nearby, lockstep.Options{Spectate: true})
		eve.give("mark", 7, "")
		eve.give("order", 0, "")
		eve.give("clock", 0, "pause")
		testkit.Equal(r, "the spectator's picture", shown(watch(eve, 120)), "mark 7 for 0")
		testkit.Equal(r, "paused", host.Status().Paused, false)
		testkit.Equal(r, "complaints", len(all[event.Rejected](eve))+len(all[event.Error](eve)), 0)
		errorHas(r, eve.Send(world.Input{Action: "say"}), "without a seat")
		must(r, host.Close())

		film, err := replay.Open(r.Context(), path, nil, world.Limits{})
		must(r, err)
		film.WatchAs(3)
		var running sync.WaitGroup
		running.Go(func() { film.Run(r.Context()) })
		r.Cleanup(func() {
			running.Wait()
			must(r, film.Close())
		})
		must(r, film.Send(world.Input{Action: "mark", X: 8}))
		watch(replayFrames{film}, 60)
		must(r, film.Send(world.Input{Action: "clock", Data: "pause"}))
		watch(replayFrames{film}, 2)
		testkit.Equal(r, "paused by the game", film.Status().Paused, true)
		film.PauseAt(5)
		frame := watch(replayFrames{film}, 2)
		testkit.Equal(r, "after a seek", fmt.Sprint(frame.Tick, ": ", shown(frame)), "5: mark 8 for 3")
	})
}

func TestAFailingOrRunawayFrameSystemOnTheHostSoonCostsTheOthersNothing(t *testing.T) {
	for want, run := range map[string]func(*world.LocalCtx) error{
		"panic": func(*world.LocalCtx) error { panic("lost") },
		"still running after 250ms": func(c *world.LocalCtx) error {
			for c.Exec("SELECT 1") == nil {
				time.Sleep(time.Millisecond)
			}
			return nil
		},
	} {
		t.Run(want, func(t *testing.T) {
			play(t, func(r *rig) {
				game := parse(markerSource)
				game.Frame = append(game.Frame, world.FrameGo(run))
				host := r.start(game, lockstep.Options{})
				ada := r.joinWith(parse(markerSource), nearby, lockstep.Options{})
				before := ada.Status().Tick
				watch(host, 60*60) // in which a runaway stalls the host three times
				atLeast(r.T, "share of ticks", float64(ada.Status().Tick-before)/3600, 0.97)
				var clicking sync.WaitGroup
				clicking.Go(func() { click([]*peer{ada}, time.Minute) })
				frame := watch(host, 60*60)
				clicking.Wait()
				atMost(r.T, "99th percentile of delay in the second minute", percentile(all[event.Applied](ada), 99), 60*time.Millisecond)
				errorHas(r, frame.Err, "@frame", want)
				testkit.Equal(r, "the host's picture", shown(frame), "mark 0 for 0")
				testkit.Equal(r, "errors on the host, and elsewhere", fmt.Sprint(len(all[event.Error](host)), len(all[event.Error](ada))), "1 0")
				r.agree(ada)
			})
		})
	}
}

func TestAGameNamesItsControlAndAHostMayOverrideThat(t *testing.T) {
	for override, wantPaused := range map[bool]bool{false: false, true: true} {
		t.Run(fmt.Sprint(override), func(t *testing.T) {
			play(t, func(r *rig) {
				host := r.start(parse("-- @control host\n"+tallySource), lockstep.Options{OverrideControl: override})
				must(r, r.join("ada", nearby).Pause())
				time.Sleep(time.Second)
				testkit.Equal(r, "paused by a player", host.Status().Paused, wantPaused)
			})
		})
	}
}

func TestAClientWhoseDrawingStallsIsNotTakenForOneThatTicksSlowly(t *testing.T) {
	play(t, func(r *rig) {
		game := parse("-- @hz 20\n" + tallySource)
		r.start(game, lockstep.Options{})
		drawings := 0
		game.Draw = append(game.Draw, world.DrawGo(func(*world.View) ([]world.Shape, error) {
			drawings++
			if drawings%100 == 0 {
				time.Sleep(3 * time.Second)
			}
			time.Sleep(12 * time.Millisecond)
			return nil, nil
		}))
		ada := r.joinWith(game, nearby, lockstep.Options{})
		watch(ada, 60*60)
		testkit.Equal(r, "snapshots after the first", len(all[event.Resynced](ada)), 0)
		r.agree(ada)
	})
}
