package replication

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/replication/quota"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// What a host does about the inputs that made a tick fail.

// sortOut has triage judge a tick that began at start and failed, and carries out the verdict.
// It returns the time afterwards. An error means that no input is the cause.
func (s *sequencer) sortOut(ctx context.Context, failure error, start time.Time) (time.Time, error) {
	var places []int // where each input of the tick is among the waiting
	for place, w := range s.State.Waiting {
		if !w.Postponed {
			places = append(places, place)
		}
	}
	inputs := slices.Clone(s.Inputs())
	limit := s.limits.TickTime
	verdict, err := triage.Sort(ctx, triage.Case{World: s.World, Inputs: inputs, Failure: failure, Time: &triage.TimeLimits{
		Now: s.cfg.Clock, Tick: limit, Start: start, Deadline: start.Add(searchTicks * limit),
		Allowance: func(player int) time.Duration { return s.conduct.TimeLeft(player, start) },
	}})
	now := s.cfg.Clock()
	if ctx.Err() != nil {
		return now, err
	}
	s.chargeFor(verdict, now)
	if verdict.Crowded {
		s.ration.Impose()
	}
	waiting := slices.Clone(s.State.Waiting)
	postponed, reasons := map[int]bool{}, map[int]string{}
	for _, index := range verdict.Postponed {
		postponed[places[index]] = true
	}
	var refusedJoins []triage.Rejection
	for _, r := range verdict.Rejections {
		reasons[places[r.Place]] = forOthers(r.Reason, s.World)
		if inputs[r.Place].Kind == world.Join && s.isLastJoin(places[r.Place]) {
			refusedJoins = append(refusedJoins, r)
		}
	}
	s.postpone(func(place int) bool { return postponed[place] }, now)
	s.withdraw(reasons, now)
	for _, r := range refusedJoins {
		s.turnAway(inputs[r.Place].Player, r.Reason, now)
	}
	for _, r := range verdict.Rejections {
		s.answerFor(waiting[places[r.Place]], r, now)
	}
	return now, err
}

// chargeFor has each sender pay for the time that its inputs took.
func (s *sequencer) chargeFor(verdict triage.Verdict, now time.Time) {
	for _, player := range slices.Sorted(maps.Keys(verdict.Spent)) {
		newlyOverdrawn := s.conduct.Charge(player, verdict.Spent[player], now)
		if newlyOverdrawn {
			s.notice("the inputs of %s are being postponed, since so many of them fail", s.State.Seat(player).Name)
		}
	}
}

// isLastJoin reports whether a waiting join is that of whoever has the seat now.
func (s *sequencer) isLastJoin(place int) bool {
	player := s.State.Waiting[place].Player
	return !slices.ContainsFunc(s.State.Waiting[place+1:], func(w proto.Waiting) bool { return w.Player == player && !replica.IsAct(w) })
}

// turnAway takes back the seat of a player whose join has failed its tick.
func (s *sequencer) turnAway(player int, reason error, now time.Time) {
	text := unwelcome(reason, s.World)
	if p := s.peerOf(player); p != nil {
		s.drop(p, proto.Unwelcome, text, now)
		return
	}
	if player == s.self.player {
		s.takeAllDelayed(s.self, now)
		s.logRefusals(s.self, now)
		s.withdrawActsOf(player, text, now)
		s.self.player, s.player = 0, 0
		s.emit(event.Error{Message: text + "; this peer goes on hosting, without a seat"})
	}
	delete(s.expected, player)
	s.log(&proto.Leave{Player: player, Reason: text}, now)
	s.dropWish(player, now)
}

func unwelcome(reason error, w *world.World) string {
	return "the game does not let this player in: " + forOthers(reason, w)
}

// answerFor does what a rejection calls for, besides telling its sender.
func (s *sequencer) answerFor(w proto.Waiting, r triage.Rejection, now time.Time) {
	seat := s.State.Seat(w.Player)
	if r.Ground != triage.Follows && (w.Input.Kind == proto.InputLeave || w.Input.Kind == proto.InputRelease) {
		s.emit(event.Error{Message: fmt.Sprintf("the world did not see %s leave or let go of a key: %v", seat.Name, r.Reason)})
	}
	if r.Ground != triage.RanAway || seat.Key == noKey { // its sender has moved to another seat
		return
	}
	hold, runaways := s.conduct.NoteRunaway(w.Player, w.Input.Kind == proto.InputJoin, now)
	if p := s.peerOf(w.Player); p != nil && runaways >= quota.MaxRunaways {
		const text = "dropped after %d inputs that ran away, the last with: %s"
		s.drop(p, proto.RanAway, fmt.Sprintf(text, runaways, forOthers(r.Reason, s.World)), now)
		return
	}
	s.notice("%s is held back for %v, since its input ran away: %v", seat.Name, hold, r.Reason)
}

// withdrawActsOf rejects all that a player has sent and no tick has run, but for its releases.
func (s *sequencer) withdrawActsOf(player int, reason string, now time.Time) {
	reasons := map[int]string{}
	for place, w := range s.State.Waiting {
		if w.Player == player && replica.IsAct(w) && w.Input.Kind != proto.InputRelease {
			reasons[place] = reason
		}
	}
	s.withdraw(reasons, now)
}
