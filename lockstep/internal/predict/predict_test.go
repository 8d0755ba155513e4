package predict_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/world"
)

const period = 10 * time.Millisecond

// at is when a tick runs.
func at(tick float64) time.Time { return time.Unix(0, 0).Add(time.Duration(tick * float64(period))) }

func outlook(tick int64, delay time.Duration) predict.Outlook {
	return predict.Outlook{Tick: tick, Period: period, NextAt: at(float64(tick + 1)), Delay: delay, Last: tick + 30}
}

func plan(p *predict.Planner, o predict.Outlook) predict.Plan {
	now := at(float64(o.Tick))
	return p.Plan(o, now, now)
}

func TestInputsGoInTheTicksThatTheLogOrTheirDeadlinesSay(t *testing.T) {
	var p predict.Planner
	testkit.Equal(t, "the tick", plan(&p, outlook(100, 5*period)).Tick, 105)
	sent := func(action string, tick float64) predict.Sent {
		return predict.Sent{Input: world.Input{Action: action}, At: at(tick)}
	}
	describe := func(own ...predict.Sent) string {
		ticks, slippedTo := p.Inputs(predict.Forecast{Logged: [][]world.Input{{{Action: "logged"}}, {{Action: "waiting"}}}, Own: own})
		actions := make([][]string, len(ticks))
		for i, inputs := range ticks {
			for _, in := range inputs {
				actions[i] = append(actions[i], in.Action)
			}
		}
		return fmt.Sprint(actions, " ", slippedTo)
	}
	testkit.Equal(t, "in time", describe(sent("a", 96.5), sent("b", 99.5), sent("c", 100.5)), "[[logged] [waiting a] [] [] [b]] 0")
	testkit.Equal(t, "late", describe(sent("a", 90)), "[[logged] [waiting a] [] [] []] 102")
}

func TestThePlanStandsStillRatherThanGoBack(t *testing.T) {
	for name, change := range map[string]func(*predict.Outlook){
		"the timing is unknown": func(o *predict.Outlook) { o.NextAt = time.Time{} },
		"the delay has fallen":  func(o *predict.Outlook) { o.Delay = period },
	} {
		var p predict.Planner
		testkit.Equal(t, "at first", plan(&p, outlook(100, 25*period)).Tick, 125)
		for tick := int64(101); tick < 125; tick++ {
			o := outlook(tick, 25*period)
			change(&o)
			testkit.Equal(t, "once "+name, plan(&p, o).Tick, 125)
		}
	}
}

func TestThePlanIsOffForAnEarlierWorldWithNoTimingAndForASmallDelay(t *testing.T) {
	var p predict.Planner
	plan(&p, outlook(100, 5*period))
	testkit.Equal(t, "for an earlier world", plan(&p, predict.Outlook{Tick: 50, Period: period}).IsOn(), false)
	var on []bool
	for _, delay := range []time.Duration{4, 6, 4, 2} {
		on = append(on, plan(&p, outlook(50, delay*time.Millisecond)).IsOn())
	}
	testkit.Equal(t, "for delays around half a tick", fmt.Sprint(on), "[false true true false]")
}

func TestOneStallCutsNothingAndAFailureCutsForASecond(t *testing.T) {
	var p predict.Planner
	tick := int64(0)
	reachAfter := func(outcome predict.Outcome) int64 {
		p.Learn(outlook(tick, 5*period), outcome, at(float64(tick)))
		tick++
		return plan(&p, outlook(tick, 5*period)).Tick - tick
	}
	testkit.Equal(t, "after a stall", reachAfter(predict.Outcome{Reach: 5, Took: 40 * time.Millisecond}), 5)
	reach := reachAfter(predict.Outcome{Reach: 2, Failed: true})
	for range 99 {
		testkit.Equal(t, "after a failure", reach, 2)
		reach = reachAfter(predict.Outcome{Reach: reach})
	}
	for range 20 {
		reach = reachAfter(predict.Outcome{Reach: reach})
	}
	testkit.Equal(t, "at last", reach, 5)
}
