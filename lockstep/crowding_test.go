package lockstep_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// Sessions whose ordinary ticks come near a low limit on time.

var lowLimit = lockstep.Options{Limits: world.Limits{TickTime: 100 * time.Millisecond}}

// toiling is tally with a system that fails on "nope", and takes as much virtual time as cost says.
func toiling(cost func([]world.Input) time.Duration) world.Game {
	game := tally()
	game.Systems = append(game.Systems, world.Go("toil", func(c *world.Ctx) error {
		for _, in := range c.Inputs() {
			if in.Action == "nope" {
				return errors.New("nope")
			}
		}
		time.Sleep(cost(c.Inputs()))
		return nil
	}))
	return game
}

// milliseconds costs some for each tick, and the x of each input.
func milliseconds(base float64) func([]world.Input) time.Duration {
	return func(inputs []world.Input) time.Duration {
		total := base
		for _, in := range inputs {
			total += in.X
		}
		return time.Duration(total * float64(time.Millisecond))
	}
}

func (r *rig) joinToiling() *peer {
	return r.joinWith(toiling(func([]world.Input) time.Duration { return 0 }), nearby, lockstep.Options{})
}

func (p *peer) lastDelay() time.Duration {
	applied := all[event.Applied](p)
	return applied[len(applied)-1].Delay
}

func TestAStallOfTheHostIsBlamedOnNoInput(t *testing.T) {
	play(t, func(r *rig) {
		var stall atomic.Int64
		host := r.start(toiling(func(inputs []world.Input) time.Duration {
			if len(inputs) == 0 {
				return 0
			}
			return time.Duration(stall.Swap(0))
		}), lowLimit)
		ada := r.joinToiling()
		for range 3 {
			stall.Store(int64(250 * time.Millisecond))
			ada.say("free")
			time.Sleep(time.Second)
		}
		testkit.Equal(r, "applied, and notices", fmt.Sprint(len(all[event.Applied](ada)), all[event.Notice](host)), "3 []")
	})
}

func TestAPlayerCatchesUpAfterABurstThoughEveryTickIsSlow(t *testing.T) {
	play(t, func(r *rig) {
		r.start(toiling(milliseconds(26)), lowLimit)
		ada := r.joinToiling()
		for range 10 {
			must(r, ada.Send(world.Input{Action: "toil", X: 40}))
		}
		for range 600 {
			ada.say("free")
			time.Sleep(time.Second / 60)
		}
		atMost(r.T, "her delay", ada.lastDelay(), 200*time.Millisecond)
	})
}

// The good inputs take 58% of the time, so they pile up whenever a tick is run again.
func TestABusySessionRecoversFromAPlayerWhoseEveryInputFails(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(toiling(milliseconds(0)), lowLimit)
		eve := r.joinToiling()
		others := []*peer{r.joinToiling(), r.joinToiling(), r.joinToiling()}
		for range 40 * 60 {
			for _, p := range others {
				must(r, p.Send(world.Input{Action: "toil", X: 3.2}))
			}
			must(r, eve.Send(world.Input{Action: "nope"}))
			time.Sleep(time.Second / 60)
		}
		atMost(r.T, "the others' delay", others[0].lastDelay(), 500*time.Millisecond)
		testkit.Equal(r, "their rejections, and errors", len(all[event.Rejected](others[0]))+len(all[event.Error](host)), 0)
	})
}
