package lockstep_test

import (
	"flag"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

var full = flag.Bool("full", false, "run the targets at their full length and size")

func sized[V int | time.Duration](quick, whole V) V {
	if *full {
		return whole
	}
	return quick
}

func (r *rig) crowd(count int, link netsim.Quality) []*peer {
	return r.crowdWith(world.Game{}, count, link)
}

func (r *rig) crowdWith(game world.Game, count int, link netsim.Quality) []*peer {
	peers := make([]*peer, count)
	var joining sync.WaitGroup
	for i := range peers {
		joining.Go(func() { peers[i] = r.joinWith(game, link, lockstep.Options{}) })
	}
	joining.Wait()
	return peers
}

// click has every peer send about ten inputs a second, out of step with the ticks.
func click(peers []*peer, d time.Duration) {
	for start, n := time.Now(), 0; time.Since(start) < d; n++ {
		must(peers[0].t, peers[n%len(peers)].Send(world.Input{Action: "click", X: float64(n) / 3, Y: float64(n) / 7}))
		time.Sleep(99_700 * time.Microsecond / time.Duration(len(peers)))
	}
}

func percentile(applied []event.Applied, percent int) time.Duration {
	delays := make([]time.Duration, len(applied))
	for i, e := range applied {
		delays[i] = e.Delay
	}
	slices.Sort(delays)
	return delays[len(delays)*percent/100]
}

func TestTargetDelayOnACleanLink(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{})
		peers := r.crowd(1, netsimQuality(100, 0))
		click(peers, 20*time.Second)
		atMost(r.T, "median delay", percentile(all[event.Applied](peers[0]), 50), 100*time.Millisecond+2*tick)
	})
}

func TestTargetDelayAt100msAnd5PercentLoss(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{})
		peers := r.crowd(1, netsimQuality(100, 5))
		click(peers, sized(3*time.Minute, 10*time.Minute))
		status := peers[0].Status()
		atMost(r.T, "99th percentile of delay", percentile(all[event.Applied](peers[0]), 99), 100*time.Millisecond+6*tick)
		atMost(r.T, "percent of ticks late", 100*float64(status.LateTicks)/float64(status.Tick), 1)
		atLeast(r.T, "loss shown", status.Peers[0].Loss, 0.01)
	})
}

func TestTargetFullRateAt250msAnd20PercentLoss(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		peers := r.crowd(1, netsimQuality(250, 20))
		ada, length := peers[0], sized(2*time.Minute, 10*time.Minute)
		before := ada.Status().Tick
		click(peers, length)
		applied := all[event.Applied](ada)
		atLeast(r.T, "ticks a second", float64(ada.Status().Tick-before)/length.Seconds(), 59.5)
		// The buffer swings with the losses, so a delay that does not grow is one that stays under its cap.
		const roundTrip, bufferCap = 250 * time.Millisecond, 150 * time.Millisecond
		for quarter := range slices.Chunk(applied, len(applied)/4+1) {
			atMost(r.T, "median delay in a quarter of the time", percentile(quarter, 50), roundTrip+bufferCap+3*tick)
		}
		r.Logf("99th percentile of delay: %v", percentile(applied, 99))
		testkit.Equal(r, "disconnects", len(all[event.Reconnected](ada))+len(all[event.Left](host)), 0)
	})
}

func TestTargetBandwidthWithFourPlayers(t *testing.T) {
	play(t, func(r *rig) {
		r.start(parse(tallySource+"-- @setup\nCREATE TABLE big AS SELECT randomblob(500000)"), lockstep.Options{})
		peers := r.crowd(4, netsimQuality(100, 0))
		const seconds = 10
		upBefore, downBefore := peers[0].link.Traffic()
		click(peers, seconds*time.Second)
		up, down := peers[0].link.Traffic()
		atMost(r.T, "bytes a second up", (up-upBefore)/seconds, 10_000)
		atMost(r.T, "bytes a second down", (down-downBefore)/seconds, 10_000)
	})
}
