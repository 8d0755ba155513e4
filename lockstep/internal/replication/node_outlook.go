package replication

// What a node can say of the ticks to come, for prediction.

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/proto"
)

// Outlook is zero unless this peer plays, and the clock runs on at 1x or less. The node must have its replica.
func (n *Node) Outlook(now time.Time) predict.Outlook {
	l := &n.local
	agreed := l.State.Clock
	if l.done || l.ownSeat() == nil || agreed.Stops || agreed.NoMajority || agreed.Awaited > 0 || agreed.Speed > 1 {
		return predict.Outlook{}
	}
	return n.role.outlook(predict.Outlook{Tick: l.State.Tick, Period: clock.Period(l.World.Game().Hz, agreed.Speed)}, now)
}

func (f *follower) outlook(o predict.Outlook, _ time.Time) predict.Outlook {
	wait, known := f.playout.Wait()
	if f.linkState != welcomed || f.syncState != inStep || f.catchingUp() || !known {
		return o
	}
	o.NextAt = f.playout.DueAt(f.inbox.Ticks())
	roundTrip := min(f.link.Stats().RoundTrip, maxPredictedTrip)
	o.Delay = roundTrip + wait
	o.Last = o.Tick + f.inbox.Ticks() + 1 + int64((roundTrip+predictThroughSilence)/o.Period)
	return o
}

func (s *sequencer) outlook(o predict.Outlook, now time.Time) predict.Outlook {
	wait, running := s.clock.UntilNext()
	if !running || s.ending() || !s.mayTick(now) {
		return o
	}
	o.NextAt, o.Delay = s.polledAt.Add(wait), s.fairDelay
	o.Last = o.Tick + 1 + int64((o.Delay+predictThroughSilence)/o.Period)
	return o
}

// Forecast reads the log that has arrived, and adds this peer's inputs that it lacks. Call it only while there is an outlook.
func (n *Node) Forecast() predict.Forecast {
	l := &n.local
	var forecast predict.Forecast
	ahead := replica.CloneState(l.State)
	if f, following := n.role.(*follower); following && f.syncState == inStep {
		for entry := range f.inbox.All() {
			if _, isTick := entry.(*proto.Tick); isTick {
				forecast.Logged = append(forecast.Logged, replica.AppendInputs(nil, ahead.Waiting))
			}
			if ahead.Apply(entry) != nil {
				break // the follower will say so
			}
		}
	}
	forecast.Logged = append(forecast.Logged, replica.AppendInputs(nil, ahead.Waiting))
	seat := ahead.Seat(l.player)
	if seat.Run != l.cfg.Run {
		return forecast
	}
	for _, p := range l.outbox.After(seat.Mark) {
		if in := replica.Input(l.player, p.Input); p.Control == proto.NoControl && in.Validate() == nil {
			forecast.Own = append(forecast.Own, predict.Sent{Input: in, At: p.SentAt})
		}
	}
	return forecast
}
