package replication

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
)

func (f *follower) status(now time.Time) event.Status {
	status := f.describe(f.pulse, f.roster, now)
	status.Phase, status.Host, status.CanTakeOver = f.phase(), f.hostName, f.canTakeOver && !f.done
	status.Buffered, status.LateTicks = f.inbox.Ticks(), f.playout.Late()
	status.HostSilent = now.Sub(f.heardAt) > silentAfter
	status.HostBusy = f.pulse.Busy && !status.HostSilent
	if status.HostSilent {
		status.ActualSpeed = 0
	}
	if f.link != nil {
		stats := f.link.Stats()
		status.RoundTrip, status.Route = stats.RoundTrip, event.Direct
		if stats.Relayed {
			status.Route = event.Relayed
		}
	}
	return status
}

// catchingUp lets two ticks wait in a slow game.
func (f *follower) catchingUp() bool {
	const caughtUpWithin = 500 * time.Millisecond // well above what a client buffers on purpose
	return time.Duration(f.inbox.Ticks()-2)*clock.Period(f.World.Game().Hz, f.State.Clock.Speed) > caughtUpWithin
}

func (f *follower) phase() event.Phase {
	switch {
	case f.done:
		return event.Over
	case f.linkState != welcomed && f.Replica == nil:
		return event.Connecting
	case f.linkState != welcomed:
		return event.Reconnecting
	case f.dispute != nil:
		return event.Repairing
	case f.syncState != inStep:
		return event.Syncing
	}
	return event.Playing
}
