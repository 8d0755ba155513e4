package replication

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/lockstep/internal/triage"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// noRoom says why a player, or with 0 a spectator, cannot come in.
func (s *sequencer) noRoom(player int, now time.Time) string {
	if player == 0 {
		spectators := 0
		for _, p := range s.peers {
			if p.player == 0 {
				spectators++
			}
		}
		if spectators >= maxSpectators {
			return fmt.Sprintf("the session is full: it takes %d spectators", maxSpectators)
		}
		return ""
	}
	taken := 0
	for i, seat := range s.State.Seats {
		if i+1 != player && (seat.Connected || s.isHeld(i+1, now)) {
			taken++
		}
	}
	if taken >= s.host.MaxPlayers {
		return fmt.Sprintf("the session is full: its limit of players is %d, but there may be room to spectate", s.host.MaxPlayers)
	}
	if player > proto.MaxSeats {
		const text = `the session has given out all its %d seats: spectate, and the host can give you an empty one with "seat"`
		return fmt.Sprintf(text, proto.MaxSeats)
	}
	if len(s.State.Waiting) >= maxWaitingWithJoins {
		return "the session is full until its next tick, for which too many joins wait"
	}
	return ""
}

// freeName makes the name that a peer asks for safe to show, and unlike that of any other seat or peer.
func freeName(state *proto.State, asked string, p *peer, others []*peer) string {
	const suffixBytes = 8
	asked = strings.TrimSpace(safetext.Cut(safetext.Text(asked), proto.MaxNameBytes-suffixBytes))
	if seat := state.Seat(p.player); seat != nil {
		asked = cmp.Or(asked, seat.Name)
	}
	if p.player != 0 {
		asked = cmp.Or(asked, fmt.Sprint("player", p.player))
	}
	asked = cmp.Or(asked, "spectator")
	taken := map[string]bool{}
	for i, seat := range state.Seats {
		if i+1 != p.player && seat.Key != noKey && strings.HasPrefix(seat.Name, asked) {
			taken[seat.Name] = true
		}
	}
	for _, other := range others {
		if replaced := other.key == p.key && other.player == p.player; !replaced {
			taken[other.name] = true
		}
	}
	name := asked
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", asked, n)
	}
	return name
}

// isHeld reports whether a seat still takes room for a player who was lost.
func (s *sequencer) isHeld(player int, now time.Time) bool {
	return now.Before(s.heldFor[player]) && !s.State.Seat(player).Connected
}

// heldSeats counts those that take room though their peers are not here.
func (s *sequencer) heldSeats(now time.Time) int {
	count := len(s.expected)
	for player := range s.heldFor {
		if s.isHeld(player, now) {
			count++
		}
	}
	return count
}

// everyone is the admitted peers and the host.
func (s *sequencer) everyone() []*peer { return append(slices.Clone(s.peers), s.self) }

// refusalOfJoin says why the game would fail the tick of a join, if some players leave before it.
func refusalOfJoin(r *replica.Replica, player int, name string, leaving ...int) error {
	waiting := slices.Clone(r.Inputs())
	for _, leaver := range leaving {
		waiting = append(waiting, world.Input{Kind: world.Leave, Player: leaver})
	}
	return triage.Refusal(context.Background(), r.World, waiting, world.Input{Kind: world.Join, Player: player, Data: name})
}

// expectPlayers gives the others who count as there some time to reach a host that has just begun.
func (s *sequencer) expectPlayers(now time.Time) {
	for i, seat := range s.State.Seats {
		if seat.Connected && i+1 != s.player {
			s.expected[i+1] = now.Add(dropAfter)
		}
	}
}

// watchExpected logs the leave of each player of an earlier epoch or term that has not returned in time.
func (s *sequencer) watchExpected(now time.Time) {
	reason := "it did not return after the change of host"
	if s.host.KeepSeats {
		reason = "it did not return after the host restarted"
	}
	for _, player := range slices.Sorted(maps.Keys(s.expected)) {
		if now.After(s.expected[player]) {
			s.giveUpOn(player, reason, now)
		}
	}
	maps.DeleteFunc(s.heldFor, func(_ int, until time.Time) bool { return now.After(until) })
}

func (s *sequencer) giveUpOn(player int, reason string, now time.Time) {
	delete(s.expected, player)
	s.heldFor[player] = now.Add(seatHeld)
	s.log(&proto.Leave{Player: player, Reason: reason}, now)
	s.dropWish(player, now)
}
