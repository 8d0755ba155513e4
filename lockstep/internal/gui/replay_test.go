package gui

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

const recordedTicks = 1500

// countingGame adds a Go system to the diary.
func countingGame(each func(*world.Ctx) error) world.Game {
	game := diaryGame
	game.Systems = append([]world.System{world.Go("count", each)}, game.Systems...)
	return game
}

func recordGame(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "game.tick")
	game := countingGame(func(*world.Ctx) error { return nil })
	session, err := lockstep.Host(t.Context(), game, lockstep.Options{Name: "ada", Record: path, Speed: 64, Ticks: recordedTicks})
	testkit.Must(t, err)
	testkit.Must(t, session.Wait(t.Context()))
	return path
}

// replayRig passes what closing the replay returns to closed, when the test ends.
func replayRig(t *testing.T, game world.Game, closed func(error)) *rig {
	recording, err := replay.Open(t.Context(), recordGame(t), []world.Game{game}, world.Limits{})
	testkit.Must(t, err)
	t.Cleanup(func() { closed(recording.Close()) })
	r := newRig(t, recording)
	r.startReplay(r.ctx)
	return r
}

func (r *rig) untilTick(tick int64) {
	r.t.Helper()
	s := &r.scene
	r.until("tick "+format.Int(tick), func() bool { return s.Frame.Tick == tick && s.Status.Tick == tick && s.Status.Paused })
}

func TestAReplaySaysThatAnAssetIsDamaged(t *testing.T) {
	game, err := gamefile.LoadFS(fstest.MapFS{
		"g.sql":    {Data: []byte("-- @image ship ship.png\n-- @setup\nCREATE TABLE n(v);")},
		"ship.png": {Data: testkit.NoisePNG(1, 8)},
	}, "g.sql")
	testkit.Must(t, err)
	path := filepath.Join(t.TempDir(), "game.tick")
	session, err := lockstep.Host(t.Context(), game, lockstep.Options{Record: path, Ticks: 1})
	testkit.Must(t, err)
	testkit.Must(t, session.Wait(t.Context()))
	recorded, err := os.ReadFile(path)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(path, bytes.ReplaceAll(recorded, []byte("IHDR"), []byte("ihdr")), 0o600))

	recording, err := replay.Open(t.Context(), path, nil, world.Limits{})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, recording.Close()) })
	r := newRig(t, recording)
	r.startReplay(r.ctx)
	r.untilShown(`"ship.png" is damaged`)
}

func TestAReplayPlaysStepsAndScrubs(t *testing.T) {
	r := replayRig(t, countingGame(func(*world.Ctx) error { return nil }), func(err error) { testkit.Must(t, err) })
	file, err := record.Open(r.scene.Replay.Path(), world.Limits{})
	testkit.Must(t, err)
	defer file.Close()
	hashes, err := file.Hashes()
	testkit.Must(t, err)
	arrive := func(tick int64) {
		t.Helper()
		r.untilTick(tick)
		testkit.Equal(t, "the hash", r.scene.Status.Hash, event.Hash(hashes[tick]))
	}
	r.tap(ebiten.KeyDigit4)
	arrive(recordedTicks)
	r.untilShown("End of the recording")
	r.tap(ebiten.KeyPeriod, ebiten.KeyComma, ebiten.KeyArrowLeft)
	arrive(recordedTicks - 2)
	r.tap(ebiten.KeyHome, ebiten.KeyComma, ebiten.KeyPeriod)
	arrive(1)

	r.in.Pointer = canvas.Pt(400, r.window.H-bars.ClockRowHeight-10)
	r.in.Down = []ebiten.Key{input.MouseLeft}
	r.tap(input.MouseLeft)
	arrive(r.scene.Replay.Timeline().Position)
	testkit.Equal(t, "about a third of the way", r.scene.Status.Tick/100, 4)
	r.in.Pointer = canvas.Pt(9000, 0)
	r.in.Down = nil
	arrive(recordedTicks)

	r.tap(ebiten.KeyDigit1, ebiten.KeySpace)
	r.until("it to start again", func() bool { return r.scene.Status.Tick < recordedTicks && !r.scene.Status.Paused })
}

func TestAReplayStopsWhereItDiffers(t *testing.T) {
	game := countingGame(func(ctx *world.Ctx) error {
		if ctx.Tick() == 50 {
			return ctx.Exec("INSERT INTO unrelated VALUES (1)")
		}
		return nil
	})
	r := replayRig(t, game, func(err error) { testkit.Equal(t, "the fault is remembered", errors.Is(err, lockstep.ErrDesync), true) })
	r.untilShown("The recording stops here", "tick 50 gives another hash", "unverified")
	r.tap(ebiten.KeyComma)
	r.untilTick(49)
	testkit.Equal(t, "the failure after a step back", r.scene.Status.Failure, "")
	r.tap(ebiten.KeyEnd)
	r.untilTick(recordedTicks)
}

func TestABadRecordingIsAnErrorBeforeAnyWindow(t *testing.T) {
	junk := filepath.Join(t.TempDir(), "junk")
	testkit.Must(t, os.WriteFile(junk, []byte("not a recording"), 0o600))
	for path, want := range map[string]error{junk: lockstep.ErrBadRecording, recordGame(t): lockstep.ErrOtherRules} {
		if err := Replay(t.Context(), path, nil, Options{}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
