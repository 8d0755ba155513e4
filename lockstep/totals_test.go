package lockstep_test

import (
	"database/sql"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func TestTotalsCountTicksByTheirTimeAndEachSystemsShare(t *testing.T) {
	play(t, func(r *rig) {
		var cost atomic.Int64
		host := r.start(slowed(func() time.Duration { return time.Duration(cost.Load()) }), lockstep.Options{Paused: true})
		next[event.Paused](host)
		for took, ticks := range map[time.Duration]int64{3 * time.Millisecond: 5, 70 * time.Millisecond: 2} {
			cost.Store(int64(took))
			must(r, host.Step(ticks))
			next[event.Paused](host)
		}
		totals := host.Totals()
		testkit.Equal(r, "ticks", totals.Ticks, 7)
		testkit.Equal(r, "their time", totals.TickTime, 155*time.Millisecond)
		for bound, want := range map[time.Duration]int64{2: 0, 4: 5, 50: 5, 100: 7, 5000: 7} {
			testkit.Equal(r, "ticks within "+(bound*time.Millisecond).String(), totals.TicksWithin[bound*time.Millisecond], want)
		}
		testkit.Equal(r, "has the system's time", slices.Contains(totals.Systems, event.Cost{Name: "work", Time: totals.TickTime}), true)
	})
}

func TestTotalsKeepTheBytesOfAPeerThatHasLeft(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		time.Sleep(10 * time.Second)
		must(r, ada.Close())
		time.Sleep(5 * time.Second)
		up, down := ada.link.Traffic()
		totals := host.Totals()
		atMost(r.T, "bytes sent, less those on the wire", max(totals.BytesSent-down, down-totals.BytesSent), down/20)
		atMost(r.T, "bytes received, less those on the wire", max(totals.BytesReceived-up, up-totals.BytesReceived), up/10)
	})
}

func TestTheRecordersLagGrowsWhileItsFileIsLockedAndThenFalls(t *testing.T) {
	play(t, func(r *rig) {
		path := filepath.Join(r.dir, "night.tick")
		host := r.start(tally(), lockstep.Options{Record: path})
		worstLag := func() (worst time.Duration) {
			for range 100 {
				time.Sleep(30 * time.Millisecond)
				worst = max(worst, host.Totals().RecorderLag)
			}
			return worst
		}
		usual := worstLag()
		atLeast(r.T, "usual lag", usual, 300*time.Millisecond)
		atMost(r.T, "usual lag", usual, 400*time.Millisecond)

		db, err := sql.Open("sqlite3", path+"?_txlock=exclusive")
		must(r, err)
		defer db.Close()
		lock, err := db.Begin()
		must(r, err)
		atLeast(r.T, "lag while locked", worstLag(), 2900*time.Millisecond)
		must(r, lock.Rollback())

		must(r, host.Pause())
		time.Sleep(2 * time.Second)
		testkit.Equal(r, "lag with nothing to write", host.Totals().RecorderLag, 0)
	})
}

func TestAHostCountsAsHungOnlyAfterFarLongerThanATickMayTakeAndNeverWhilePaused(t *testing.T) {
	play(t, func(r *rig) {
		var hang atomic.Int64
		game := slowed(func() time.Duration { return time.Duration(hang.Swap(0)) })
		host := r.start(game, lockstep.Options{Paused: true, Limits: world.Limits{TickTime: time.Second}})
		time.Sleep(2 * time.Minute)
		testkit.Equal(r, "hung while paused", host.Status().Hung, false)
		hang.Store(int64(time.Minute))
		must(r, host.Resume())
		took := host.until("hung", func(s event.Status) bool { return s.Hung })
		testkit.Equal(r, "time until it counts as hung", took.Round(time.Second), 30*time.Second)
		testkit.Has(r, next[event.Error](host).Message, "has hung", "30s after tick 0")
		host.Totals() // which must not wait for the tick
		testkit.Equal(r, "still hung", host.Status().Hung, true)
		host.until("back", func(s event.Status) bool { return !s.Hung })
	})
}

func TestALostPlayersSeatShowsAsHeldForAsLongAsItKeepsOthersOut(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{MaxPlayers: 1})
		r.join("ada", nearby).link.Set(cut)
		next[event.Left](host)
		testkit.Equal(r, "held seats", host.Status().HeldSeats, 1)
		_, err := r.tryJoin(world.Game{}, host.Invite(), nearby, lockstep.Options{})
		errorHas(r, err, "full")
		host.until("free", func(s event.Status) bool { return s.HeldSeats == 0 })
		r.join("bob", nearby)
	})
}
