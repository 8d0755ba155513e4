package replay

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const (
	recordedTicks = 1500
	patience      = 20 * time.Second
)

func TestMain(m *testing.M) { testkit.Main(m) }

// countingGame counts its ticks in a table, and calls a function on each.
func countingGame(each func(*world.Ctx) error) world.Game {
	return world.Game{
		Name: "count", Hz: 200,
		Setup:   "CREATE TABLE counter(n); INSERT INTO counter VALUES (0)",
		Systems: []world.System{world.Go("each", each), world.SQL("count", "UPDATE counter SET n = n + 1")},
	}
}

func doNothing(*world.Ctx) error { return nil }

func recordGame(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "game.tick")
	opts := lockstep.Options{Name: "ada", Record: path, Speed: 64, Ticks: recordedTicks}
	session, err := lockstep.Host(t.Context(), countingGame(doNothing), opts)
	testkit.Must(t, err)
	testkit.Must(t, session.Wait(t.Context()))
	return path
}

// start plays a recording with the given game. Stop returns what Close does.
func start(t *testing.T, game world.Game) (r *Replay, stop func() error) {
	return startFile(t, recordGame(t), game)
}

func startFile(t *testing.T, path string, game world.Game) (r *Replay, stop func() error) {
	r, err := Open(t.Context(), path, []world.Game{game}, world.Limits{})
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	stop = sync.OnceValue(func() error {
		cancel()
		running.Wait()
		return r.Close()
	})
	t.Cleanup(func() { _ = stop() })
	return r, stop
}

func waitForPauseAt(t *testing.T, r *Replay, tick int64) {
	t.Helper()
	poll := time.NewTicker(time.Millisecond)
	defer poll.Stop()
	for deadline := time.Now().Add(patience); ; <-poll.C {
		status := r.Status()
		if status.Tick == tick && status.Paused && status.Phase == event.Playing {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for a pause at tick %d: %+v", tick, status)
		}
	}
}

func TestStepsAddUpAndStayWithinTheRecording(t *testing.T) {
	r, stop := start(t, countingGame(doNothing))
	r.PauseAt(2 * recordedTicks)
	for range 3 {
		testkit.Must(t, r.Step(-1))
	}
	testkit.Equal(t, "the timeline", r.Timeline(), Timeline{Last: recordedTicks, Position: recordedTicks - 3, EndTime: 7.5})
	waitForPauseAt(t, r, recordedTicks-3)
	testkit.Must(t, r.View(t.Context(), func(v *world.View) error {
		counts, err := world.Select[int64](v, "SELECT n FROM counter")
		testkit.Equal(t, "the count", fmt.Sprint(counts), "[1497]")
		return err
	}))

	testkit.Must(t, r.Step(-2*recordedTicks))
	testkit.Must(t, r.Step(-1))
	waitForPauseAt(t, r, 0)
	testkit.Must(t, stop())
}

func TestAFaultIsRememberedAfterASeekHasLeftIt(t *testing.T) {
	r, stop := start(t, countingGame(func(ctx *world.Ctx) error {
		if ctx.Tick() == 50 {
			return ctx.Exec("INSERT INTO counter VALUES (1)")
		}
		return nil
	}))
	waitForPauseAt(t, r, 50)
	testkit.Has(t, r.Status().Failure, "tick 50 gives another hash")
	r.PauseAt(recordedTicks)
	waitForPauseAt(t, r, recordedTicks)
	testkit.Equal(t, "the failure after the seek", r.Status().Failure, "")
	testkit.Equal(t, "the fault is remembered", errors.Is(stop(), lockstep.ErrDesync), true)
}

func TestAStepBackStartsFromABookmark(t *testing.T) {
	var ran atomic.Int64
	game := countingGame(func(*world.Ctx) error {
		ran.Add(1)
		return nil
	})
	file, err := record.Open(recordGame(t), world.Limits{})
	testkit.Must(t, err)
	defer file.Close()
	player, err := file.Seek(t.Context(), game, 500)
	testkit.Must(t, err)
	defer player.Close()
	var marks bookmarks
	marks.consider(player, bookmarkEvery)

	for _, c := range []struct{ target, ticksRun int64 }{
		{target: 520, ticksRun: 20},
		{target: 519, ticksRun: 19},
		{target: 500, ticksRun: 0},
		{target: 499, ticksRun: 499},
		{target: 510, ticksRun: 10},
		{target: 610, ticksRun: 10},
	} {
		ran.Store(0)
		testkit.Must(t, marks.jumpToward(t.Context(), file, player, c.target, false))
		for player.State.Tick < c.target {
			_, err := player.Next(t.Context())
			testkit.Must(t, err)
		}
		testkit.Equal(t, fmt.Sprint("ticks run to reach ", c.target), ran.Load(), c.ticksRun)
	}
}

func TestPlayingLeavesBookmarksSoThatAStepBackIsShort(t *testing.T) {
	path := recordGame(t)
	synctest.Test(t, func(t *testing.T) {
		const tickCost = bookmarkEvery / 10
		var ran atomic.Int64
		r, _ := startFile(t, path, countingGame(func(*world.Ctx) error {
			ran.Add(1)
			time.Sleep(tickCost)
			return nil
		}))
		r.PauseAt(205)
		waitForPauseAt(t, r, 205)
		ran.Store(0)
		testkit.Must(t, r.Step(-1))
		waitForPauseAt(t, r, 204)
		testkit.Equal(t, "ticks run for a step back", ran.Load(), 4)
	})
}

func TestAStepCrossesAGapEitherWay(t *testing.T) {
	game := countingGame(doNothing)
	w, err := world.New(t.Context(), game, world.Options{})
	testkit.Must(t, err)
	defer w.Close()
	peer := replica.New(w)
	peer.State.Clock.Speed = 1
	path := filepath.Join(t.TempDir(), "gap.tick")
	recorder, err := record.NewRecorder(path, func(err error) { t.Error(err) })
	testkit.Must(t, err)
	for range 3 { // ticks 0, 5 and 10 alone
		recorder.Snapshot(peer.Checkpoint(), false)
		for range 5 {
			testkit.Must(t, peer.Apply(t.Context(), &proto.Tick{}, replica.Decide))
		}
	}
	recorder.Close()

	r, _ := startFile(t, path, game)
	r.PauseAt(10)
	testkit.Must(t, r.Step(-1))
	waitForPauseAt(t, r, 5)
	testkit.Must(t, r.Step(1))
	waitForPauseAt(t, r, 10)
}
