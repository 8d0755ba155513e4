package quota

import (
	"fmt"
	"maps"
	"time"
)

const (
	// The sender of a runaway is held back for firstHold, then holdGrowth times as long.
	firstHold  = 2 * time.Second
	holdGrowth = 4
	// MaxRunaways is how many get a player dropped.
	MaxRunaways = 3
	// Its runaways are forgotten when it has sent none for runawayWindow.
	runawayWindow = 10 * time.Minute
	// One player's other failing inputs may take failureBurst at once, and then one part in failureShare of the time.
	failureBurst = 2 * time.Second
	failureShare = 8
)

// Conduct is what players' failing inputs have lately cost the host, by player. Those that cost nothing are not in it.
type Conduct map[int]*standing

type standing struct {
	// runaways counts those since the player last went runawayWindow without one.
	runaways  int
	ranAwayAt time.Time
	// paidAt is when the time spent on its other failing inputs will have been earned back.
	paidAt time.Time
	// wasOverdrawn is set once those have used up its time.
	wasOverdrawn bool
	// joinRanAway is set if its last runaway was its join.
	joinRanAway bool
}

func (c Conduct) of(player int) *standing {
	if c[player] == nil {
		c[player] = &standing{}
	}
	return c[player]
}

func (s *standing) hold() time.Duration {
	hold := firstHold
	for range min(s.runaways, MaxRunaways) - 1 {
		hold *= holdGrowth
	}
	return hold
}

// NoteRunaway holds a player back. It returns for how long, and how many runaways now count against the player.
func (c Conduct) NoteRunaway(player int, wasJoin bool, now time.Time) (hold time.Duration, runaways int) {
	s := c.of(player)
	if now.Sub(s.ranAwayAt) > runawayWindow {
		s.runaways = 0
	}
	s.runaways++
	s.ranAwayAt, s.joinRanAway = now, wasJoin
	return s.hold(), s.runaways
}

// HeldBack says why a player may send no input now.
func (c Conduct) HeldBack(player int, now time.Time) error {
	if s := c[player]; s != nil && now.Before(s.ranAwayAt.Add(s.hold())) {
		return fmt.Errorf("held back for %v, since an input of yours ran away", s.hold())
	}
	return nil
}

// RefusalOfJoin says why a player may not join now.
func (c Conduct) RefusalOfJoin(player int, now time.Time) error {
	if s := c[player]; s != nil && s.joinRanAway {
		return c.HeldBack(player, now)
	}
	return nil
}

// TimeLeft is how long the host may now spend on a player's failing inputs.
func (c Conduct) TimeLeft(player int, now time.Time) time.Duration {
	if s := c[player]; s != nil && s.paidAt.After(now) {
		return failureBurst - s.paidAt.Sub(now)/failureShare
	}
	return failureBurst
}

// IsOverdrawn reports whether a player has no time left, so that all its inputs are postponed.
func (c Conduct) IsOverdrawn(player int, now time.Time) bool { return c.TimeLeft(player, now) < 0 }

// Charge notes the time that a player's failing inputs took. It reports whether that has overdrawn the player for the first time.
func (c Conduct) Charge(player int, spent time.Duration, now time.Time) (newlyOverdrawn bool) {
	s := c.of(player)
	if s.paidAt.Before(now) {
		s.paidAt = now
	}
	s.paidAt = s.paidAt.Add(spent * failureShare)
	newlyOverdrawn = c.IsOverdrawn(player, now) && !s.wasOverdrawn
	s.wasOverdrawn = s.wasOverdrawn || newlyOverdrawn
	return newlyOverdrawn
}

// Move has a player's conduct follow it to another seat.
func (c Conduct) Move(from, to int) { *c.of(to) = *c.of(from) }

// Forget drops what no longer counts.
func (c Conduct) Forget(now time.Time) {
	maps.DeleteFunc(c, func(_ int, s *standing) bool { return now.After(s.paidAt) && now.Sub(s.ranAwayAt) > runawayWindow })
}
