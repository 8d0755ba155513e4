package lockstep_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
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

func TestAnInputThatWillBeRejectedIsPredictedInSilence(t *testing.T) {
	inputs := map[string]world.Input{
		"in its handler": {Action: "fire", Y: -1}, "in a system": {Action: "poison"}, "as a runaway": {Action: "spin"},
		"with a ROLLBACK": {Action: "undo"},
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
				atLeast(r.T, "the shortest stride", slices.Min(strides(frames, seenFrame.moment)), 0.9)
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
