package replication

import (
	"fmt"
	"maps"
	"time"
)

// conduct is what players' failing inputs have lately cost the host, by player. Those that cost nothing are not in it.
type conduct map[int]*standing

type standing struct {
	// runaways counts those since the player last went runawayWindow without one.
	runaways  int
	ranAwayAt time.Time
	// paidAt is when the time spent on its other failing inputs will have been earned back.
	paidAt time.Time
	// told is set once the host has said that its inputs are postponed.
	told bool
	// joinRanAway is set if its last runaway was its join.
	joinRanAway bool
}

func (c conduct) of(player int) *standing {
	if c[player] == nil {
		c[player] = &standing{}
	}
	return c[player]
}

func (s *standing) hold() time.Duration {
	hold := firstHold
	for range min(s.runaways, maxRunaways) - 1 {
		hold *= holdGrowth
	}
	return hold
}

// noteRunaway holds a player back.
func (c conduct) noteRunaway(player int, now time.Time) *standing {
	s := c.of(player)
	if now.Sub(s.ranAwayAt) > runawayWindow {
		s.runaways = 0
	}
	s.runaways++
	s.ranAwayAt = now
	return s
}

// heldBack says why a player may send no input now.
func (c conduct) heldBack(player int, now time.Time) error {
	if s := c[player]; s != nil && now.Before(s.ranAwayAt.Add(s.hold())) {
		return fmt.Errorf("held back for %v, since an input of yours ran away", s.hold())
	}
	return nil
}

// refusalOfJoin says why a player may not join now.
func (c conduct) refusalOfJoin(player int, now time.Time) error {
	if s := c[player]; s != nil && s.joinRanAway {
		return c.heldBack(player, now)
	}
	return nil
}

// timeLeft is how long the host may now spend on a player's failing inputs. Below 0, all its inputs are postponed.
func (c conduct) timeLeft(player int, now time.Time) time.Duration {
	if s := c[player]; s != nil && s.paidAt.After(now) {
		return failureBurst - s.paidAt.Sub(now)/failureShare
	}
	return failureBurst
}

func (c conduct) charge(player int, spent time.Duration, now time.Time) {
	s := c.of(player)
	if s.paidAt.Before(now) {
		s.paidAt = now
	}
	s.paidAt = s.paidAt.Add(spent * failureShare)
}

// forget drops what no longer counts.
func (c conduct) forget(now time.Time) {
	maps.DeleteFunc(c, func(_ int, s *standing) bool { return now.After(s.paidAt) && now.Sub(s.ranAwayAt) > runawayWindow })
}
