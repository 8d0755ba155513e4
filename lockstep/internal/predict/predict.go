// Package predict decides which tick a peer draws ahead of its log, and with which inputs. It runs nothing itself.
//
// Each tick has a deadline: the last moment at which this peer can send an input for it. A peer that shows each tick
// from its deadline on sees its own inputs as a host does, in the very next tick.
package predict

import (
	"time"

	"github.com/tickbase/tickbase/world"
)

// Outlook is how a peer stands to its host's clock. The zero Outlook is that of a peer which is not to predict.
type Outlook struct {
	// Tick is the last that has run here, and Period the real time from one to the next.
	Tick   int64
	Period time.Duration
	// NextAt is when the next will run here. Its deadline is Delay before that.
	// It is zero while that is not known, as after a control or without a link, and then the rest does not count.
	NextAt time.Time
	Delay  time.Duration
	// Last is the furthest tick that there is reason to expect.
	Last int64
}

// Forecast is all that is known of the inputs to come.
type Forecast struct {
	// Logged has those of each tick that has arrived and, last, those that wait for the tick after.
	Logged [][]world.Input
	// Own are this peer's that the log lacks, in order.
	Own []Sent
}

// Sent is an input on its way.
type Sent struct {
	world.Input
	At time.Time
}

// Plan is the tick to show. The zero Plan is to predict nothing.
type Plan struct {
	Tick int64
	// Began is when that tick is first due to show.
	Began time.Time
	// Waits is set if no later tick can show until the log goes on.
	Waits bool
	// Shortened is set if a later tick would be shown, if ticks were cheaper.
	Shortened bool
}

// IsOn is false for the zero Plan.
func (p Plan) IsOn() bool { return p != Plan{} }

// Planner makes one peer's plans. The zero Planner is ready for use.
type Planner struct {
	deadlines deadlines
	budget    budget
	// last was made when the real tick was lastReal.
	last     Plan
	lastReal int64
}

// Plan says what to show at a time. RanAt is when the last real tick ran.
func (p *Planner) Plan(o Outlook, ranAt, showAt time.Time) Plan {
	switch {
	case o.Period > 0 && o.NextAt.IsZero() && p.lastReal <= o.Tick && o.Tick < p.last.Tick:
		p.last.Waits = true // going back would only have to be made up for
	case !o.NextAt.IsZero() && p.isWorthwhile(o):
		p.last = p.advance(o, ranAt, showAt)
	default:
		p.last = Plan{}
	}
	p.lastReal = o.Tick
	return p.last
}

// isWorthwhile is false for a delay that is only a small part of a tick. It has two thresholds, so that it does not flutter.
func (p *Planner) isWorthwhile(o Outlook) bool {
	if p.last.IsOn() {
		return o.Delay > o.Period/4
	}
	return o.Delay > o.Period/2
}

func (p *Planner) advance(o Outlook, ranAt, showAt time.Time) Plan {
	p.deadlines.follow(o, showAt)
	wanted := min(p.deadlines.passedAt(showAt), o.Last)
	affordable := o.Tick + p.budget.reach()
	plan := Plan{Tick: max(min(wanted, affordable), o.Tick), Shortened: wanted > affordable}
	plan.Began = p.deadlines.of(plan.Tick)
	if plan.Tick == affordable && ranAt.After(plan.Began) { // it has had to wait for that real tick
		plan.Began = ranAt
	}
	if plan.Tick <= p.last.Tick && p.last.Tick <= o.Last { // rather stand still than go back
		plan.Tick, plan.Began = p.last.Tick, p.last.Began
	}
	plan.Waits = plan.Tick >= min(o.Last, affordable)
	return plan
}

// Inputs lists those of each tick after the real one, up to the last plan's. Other players are taken to do nothing new.
// Own inputs that have missed their likely ticks go in the first that is still open. SlippedTo is that tick, or 0 if there are none.
func (p *Planner) Inputs(f Forecast) (ticks [][]world.Input, slippedTo int64) {
	first := p.lastReal + 1
	firstOpen := p.lastReal + int64(len(f.Logged))
	ticks = make([][]world.Input, p.last.Tick-p.lastReal)
	copy(ticks, f.Logged)
	for _, sent := range f.Own {
		tick := p.deadlines.passedAt(sent.At) + 1
		if tick < firstOpen {
			tick, slippedTo = firstOpen, firstOpen
		}
		if tick <= p.last.Tick {
			ticks[tick-first] = append(ticks[tick-first], sent.Input)
		}
	}
	return ticks, slippedTo
}

// Outcome is what came of a plan.
type Outcome struct {
	// Reach counts the ticks that were run ahead and drawn. Failed is set if that is fewer than planned.
	Reach  int64
	Failed bool
	// Took is all the time that it took, and Drawing the part of that which went to drawing.
	Took, Drawing time.Duration
	// Dearest is the time of its longest tick, and RealTick that of the last real one.
	Dearest, RealTick time.Duration
}

// Learn lets later plans allow for an outcome.
func (p *Planner) Learn(o Outlook, outcome Outcome, now time.Time) {
	p.budget.learn(outcome, o.Period, now)
	if outcome.Failed {
		p.last.Tick = o.Tick + outcome.Reach
	}
}
