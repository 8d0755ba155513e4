package lockstep_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func TestAStateFolderKeepsTheClockAsItWasAndNotAsTheOptionsSay(t *testing.T) {
	play(t, func(r *rig) {
		opts := lockstep.Options{State: filepath.Join(r.dir, "state"), Wait: 1, Paused: true, Speed: 2, Seed: 5}
		invite := r.start(tally(), opts).Invite()
		restart := func() string {
			time.Sleep(time.Second)
			must(r, r.host.Close())
			ended := next[event.Ended](r.host)
			ready := next[event.Ready](r.start(tally(), opts))
			testkit.Equal(r, "the world", event.Ended{Tick: ready.Tick, Hash: ready.Hash}, ended)
			testkit.Equal(r, "the invite", r.host.Invite(), invite)
			s := r.host.Status()
			return fmt.Sprintf("awaits %d, paused %v, speed %v", s.Awaited, s.Paused, s.Speed)
		}
		testkit.Equal(r, "in the lobby", restart(), "awaits 1, paused true, speed 2")
		ada := r.join("ada", nearby)
		must(r, errors.Join(ada.Resume(), ada.SetSpeed(4)))
		testkit.Equal(r, "in play", restart(), "awaits 0, paused false, speed 4")
		atLeast(r.T, "the speed with nobody there", r.speedOver(time.Second), 3.9)
		must(r, r.host.Pause())
		testkit.Equal(r, "paused", restart(), "awaits 0, paused true, speed 4")
	})
}

func TestAResumeSeedsAnEmptyStateFolderAndNeverRewindsIt(t *testing.T) {
	play(t, func(r *rig) {
		night := filepath.Join(r.dir, "night.tick")
		must(r, r.start(tally(), lockstep.Options{Record: night, Ticks: 50}).Wait(background))
		opts := lockstep.Options{State: filepath.Join(r.dir, "state"), Resume: night, At: new(int64(20)), Record: night}
		host := r.start(world.Game{}, opts)
		testkit.Equal(r, "the first start", next[event.Ready](host).Tick, 20)
		must(r, host.Step(5))
		host.until("stepped", func(s event.Status) bool { return s.Tick == 25 })
		must(r, host.Close())

		host = r.start(world.Game{}, opts)
		testkit.Equal(r, "the second start", next[event.Ready](host).Tick, 25)
		testkit.Has(r, fmt.Sprint(all[event.Notice](host)), "night.tick is not read", "night-3.tick")
		check.Replay(r.T, tally(), filepath.Join(r.dir, "night-2.tick"))
	})
}

func TestAStateFolderStopsShortOfATickThatDoesNotReproduce(t *testing.T) {
	play(t, func(r *rig) {
		changingFrom := func(from int64) world.Game {
			game := tally()
			game.Systems = append(game.Systems, world.Go("change", func(c *world.Ctx) error {
				return c.Exec("UPDATE dot SET n = 1 WHERE ? >= ?", c.Tick(), from)
			}))
			return game
		}
		r.start(changingFrom(1000), lockstep.Options{State: r.dir})
		time.Sleep(2 * time.Second)
		killed := r.copyOf(r.dir)
		must(r, r.host.Close())

		_, err := lockstep.Host(background, changingFrom(30), lockstep.Options{Resume: filepath.Join(killed, "state-000001.tick")})
		errorHas(r, err, "tick 30 gives another hash", "--at 29")
		host := r.start(changingFrom(30), lockstep.Options{State: killed})
		testkit.Equal(r, "the tick", next[event.Ready](host).Tick, 29)
		testkit.Has(r, next[event.Error](host).Message, "tick 30", "is lost")
	})
}

func TestEachAutosaveIsANewGameThatCanBeGoneOnFrom(t *testing.T) {
	opts := lockstep.Options{Autosave: t.TempDir(), Paused: true}
	saving := make(chan event.Saving, 1)
	opts.OnEvent = func(e event.Event) {
		if e, ok := e.(event.Saving); ok {
			saving <- e
		}
	}
	first, err := lockstep.Host(background, tally(), opts)
	must(t, err)
	defer first.Close()
	firstDir := (<-saving).Dir
	opts.Paused, opts.Ticks = false, 3
	second, err := lockstep.Host(background, tally(), opts)
	must(t, err)
	must(t, second.Wait(background))
	secondDir := (<-saving).Dir
	testkit.Equal(t, "they share a folder", firstDir == secondDir, false)

	again, err := lockstep.Host(background, world.Game{}, lockstep.Options{State: secondDir, Ticks: 3})
	must(t, err)
	testkit.Equal(t, "the tick to go on from", again.Status().Tick, 3)
	must(t, again.Close())
}

func TestAHostThatCannotAutosaveSaysSoAndPlays(t *testing.T) {
	play(t, func(r *rig) {
		file := filepath.Join(r.dir, "file")
		must(r, os.WriteFile(file, nil, 0o600))
		host := r.start(tally(), lockstep.Options{Autosave: file})
		testkit.Has(r, next[event.Error](host).Message, "not being saved", file)
		host.until("playing", func(s event.Status) bool { return s.Tick > 10 })
	})
}
